<script setup lang="ts">
import { ref } from 'vue';
import { useContext } from '../../app/context';
import FormDialog from '../../parts/FormDialog.vue';
import NoteField from '../../parts/NoteField.vue';
import CauseText from '../cause/CauseText.vue';
import FoundValue from '../cause/FoundValue.vue';
import CaseOutlook from '../detail/CaseOutlook.vue';
import type { BulkRequest } from './bulk';

const { request } = defineProps<{ request: BulkRequest }>();
const emit = defineEmits<{ started: [] }>();
const { api, startedBulk, t } = useContext();
const note = ref('');

async function submit(): Promise<void> {
  const body = { ...request.cases, upTo: request.upTo, note: note.value || undefined };
  startedBulk.value = await api.send('POST', `cases/${request.action}`, body);
  emit('started');
}
</script>

<template>
  <FormDialog
    :title="t(`bulk.${request.action}.title`, { count: request.count })"
    :confirm="t(`bulk.${request.action}.title`, { count: request.count })"
    :danger="request.action === 'close'"
    :submit="submit"
  >
    <blockquote v-if="request.cause">
      <CauseText :of="{ cause: request.cause, said: request.said ?? null }" />
      <FoundValue v-if="request.nearMiss" :near-miss="request.nearMiss" :count="request.count" />
      <p v-if="request.count > 1 && !request.nearMiss" class="muted small">{{ t('group.newest') }}</p>
    </blockquote>
    <CaseOutlook
      v-if="request.newest && request.action === 'reprocess'"
      :id="request.newest"
      :known="request.cause"
      of-group
    />
    <p class="muted">{{ t(`bulk.${request.action}.text`, { count: request.count }) }}</p>
    <NoteField v-model="note" />
  </FormDialog>
</template>
