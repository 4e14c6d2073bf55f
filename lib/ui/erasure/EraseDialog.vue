<!-- Erases a person's records: first a preview, then the confirmation. -->
<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import type { ErasureResultView } from '../../model/api/views';
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import { useLive } from '../client/live';
import Modal from '../parts/Modal.vue';
import NoteField from '../parts/NoteField.vue';
import Notice from '../parts/Notice.vue';
import ErasedFiles from './ErasedFiles.vue';
import ErasureLeft from './ErasureLeft.vue';

const { initial } = defineProps<{ initial: string }>();
const emit = defineEmits<{ close: [] }>();
const { api, t } = useContext();
const { run, busy, error } = useAction();
const search = ref(initial);
const note = ref('');
const route = ref('');
const dropsKeys = ref(false);
/** The routes on which the value was found, by id. */
const routes = shallowRef(new Map<string, string>());
const result = shallowRef<ErasureResultView & { asked: { search: string; route?: string; keepKeys: boolean } }>();
const isDone = ref(false);
watch(search, () => {
  result.value = undefined;
  route.value = '';
  dropsKeys.value = false;
  routes.value = new Map();
});
const hasAny = computed(() => result.value !== undefined && result.value.operations + result.value.others > 0);
const isScrubbing = (): boolean => isDone.value && result.value?.files.scrubbing === true;
const latest = useLive(async () => (isScrubbing() ? (await api.get('erasures', { limit: 1 })).files : undefined), {
  dependsOn: isScrubbing,
  repeat: (files) => files?.scrubbing === true,
}).data;

async function preview(): Promise<void> {
  const asked = { search: search.value, route: route.value || undefined, keepKeys: !dropsKeys.value };
  result.value = undefined;
  const found = await api.send('POST', 'erase', { ...asked, dryRun: true });
  if (asked.search !== search.value || (asked.route ?? '') !== route.value || asked.keepKeys === dropsKeys.value)
    return;
  result.value = { ...found, asked };
  if (!asked.route) routes.value = new Map(found.records.map((each) => [each.route, each.routeName]));
}

async function erase(): Promise<void> {
  if (!result.value) return;
  const { asked, upTo } = result.value;
  const done = await api.send('POST', 'erase', { ...asked, upTo, note: note.value || undefined });
  result.value = { ...done, asked };
  isDone.value = true;
}
</script>

<template>
  <Modal :title="t('erase.title')" @close="emit('close')">
    <form class="sheet-body stack" @submit.prevent="isDone || run(preview)">
      <template v-if="!isDone">
        <label class="field">
          {{ t('erase.search') }}
          <input v-model="search" required autofocus spellcheck="false" autocapitalize="none" />
        </label>
        <p class="muted small">{{ t('erase.text') }}</p>
        <label v-if="routes.size > 1" class="field">
          {{ t('erase.route') }}
          <select v-model="route" @change="run(preview)">
            <option value="">{{ t('erase.anyRoute') }}</option>
            <option v-for="[id, name] in routes" :key="id" :value="id">{{ name }}</option>
          </select>
        </label>
      </template>
      <template v-if="result">
        <Notice :colour="isDone ? 'green' : hasAny ? 'red' : 'grey'">
          <template v-if="isDone || hasAny">
            <strong>{{ t(isDone ? 'erase.done' : 'erase.preview') }}</strong>
            {{ t('erase.operations', { count: result.operations }) }}, {{ t('erase.cases', { count: result.cases }) }}
            <template v-if="result.others">· {{ t('erase.others', { count: result.others }) }}</template>
          </template>
          <template v-else>{{ t('erase.nothing') }}</template>
        </Notice>
        <ul v-if="result.records.length" class="erased small" :aria-label="t('erase.records')">
          <li v-for="(each, index) in result.records" :key="index">
            <span class="muted">{{ each.routeName }}</span>
            {{
              [each.key, ...Object.values(each.fields), each.unread && t('erase.unread', { id: String(each.unread) })]
                .filter(Boolean)
                .join(' · ')
            }}
          </li>
        </ul>
        <ErasureLeft :result="result" />
        <label v-if="!isDone && (dropsKeys || result.keptKeys.length)" class="choice">
          <input v-model="dropsKeys" type="checkbox" @change="run(preview)" />
          <span>{{ t('erase.dropKeys') }}</span>
        </label>
        <ErasedFiles v-if="isDone" :files="latest ?? result.files" />
        <NoteField v-if="hasAny && !isDone" v-model="note" />
      </template>
      <div class="form-foot stack tight">
        <Notice v-if="error" colour="red">{{ error }}</Notice>
        <div class="row end">
          <button type="button" @click="emit('close')">{{ t(isDone ? 'done' : 'cancel') }}</button>
          <button v-if="!isDone && !hasAny" class="primary" :disabled="!search.trim()" :aria-busy="busy">
            {{ t('erase.show') }}
          </button>
          <button v-else-if="!isDone" key="erase" type="button" class="danger" :aria-busy="busy" @click="run(erase)">
            {{ t('erase.confirm') }}
          </button>
        </div>
      </div>
    </form>
  </Modal>
</template>
