<script setup lang="ts">
import { ref } from 'vue';
import type { RouteView, RunView } from '../../model/api/views';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';
import { triggerInWords } from './schedule';

const { route } = defineProps<{ route: RouteView }>();
const emit = defineEmits<{ started: [run: RunView] }>();
const context = useContext();
const { api, t } = context;
const types = (['full', 'incremental'] as const).filter((each) => route.runTypes.includes(each));
const type = ref(types.find((each) => each === route.triggers[0]?.runType) ?? types[0]);
const trigger = ref(route.triggers.length > 1 ? route.triggers[0]?.id : undefined);
const force = ref(false);
/** As it was when the dialog opened. */
const lastRun = route.lastRun?.id ?? 0;

async function submit(): Promise<void> {
  const body = { type: type.value, force: force.value, trigger: trigger.value, lastRun };
  emit('started', await api.send('POST', `routes/${encodeURIComponent(route.id)}/runs`, body));
}
</script>

<template>
  <FormDialog :title="`${t('run.start')}: ${route.name}`" :confirm="t('run.start')" :submit="submit">
    <label v-if="route.triggers.length > 1" class="field">
      {{ t('run.trigger') }}
      <select v-model="trigger">
        <option v-for="each in route.triggers" :key="each.id" :value="each.id">
          {{ each.name || triggerInWords(each, context) }}
        </option>
      </select>
    </label>
    <div class="stack tight" role="radiogroup" :aria-label="t('run.type')">
      <label v-for="each in types" :key="each" class="choice boxed">
        <input v-model="type" type="radio" name="type" :value="each" :autofocus="each === type" />
        <strong>{{ t(`run.type.${each}`) }}</strong>
        <span class="muted">{{ t(`run.type.${each}.text`) }}</span>
      </label>
    </div>
    <label class="choice">
      <input v-model="force" type="checkbox" />
      <span>{{ t('run.force') }}</span>
      <span class="muted small">{{ t('run.force.text') }}</span>
    </label>
    <p v-if="!route.automation" class="muted">{{ t('run.despitePause') }}</p>
  </FormDialog>
</template>
