<script setup lang="ts">
import { computed, ref } from 'vue';
import type { RouteView, RunView } from '../../model/api/views';
import { splitKeys } from '../../model/records/keys';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';

const { route } = defineProps<{ route: RouteView }>();
const emit = defineEmits<{ started: [run: RunView] }>();
const { api, t } = useContext();
const PREVIEW = 12;
const text = ref('');
const keys = computed(() => splitKeys(text.value));
/** As it was when the dialog opened. */
const lastRun = route.lastRun?.id ?? 0;

async function submit(): Promise<void> {
  const body = { type: 'keys', keys: text.value, lastRun };
  emit('started', await api.send('POST', `routes/${encodeURIComponent(route.id)}/runs`, body));
}
</script>

<template>
  <FormDialog
    :title="`${t('transfer')}: ${route.name}`"
    :confirm="keys.length ? t('transfer.confirm', { count: keys.length }) : t('transfer.none')"
    :incomplete="!keys.length"
    :submit="submit"
  >
    <label class="field">
      {{ t('transfer.keys') }}
      <textarea v-model="text" class="code" rows="6" spellcheck="false" autocapitalize="none" autofocus />
    </label>
    <p v-if="keys.length" class="row values">
      <code v-for="key in keys.slice(0, PREVIEW)" :key="key">{{ key }}</code>
      <span v-if="keys.length > PREVIEW" class="muted">{{ t('transfer.more', { count: keys.length - PREVIEW }) }}</span>
    </p>
    <p class="muted small">{{ t('transfer.hint') }}</p>
    <p v-if="!route.automation" class="muted">{{ t('run.despitePause') }}</p>
  </FormDialog>
</template>
