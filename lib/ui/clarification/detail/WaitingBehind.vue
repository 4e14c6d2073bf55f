<!-- The records that an open case holds up, and the way to let them go first. -->
<script setup lang="ts">
import { computed, ref } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import DetailLink from '../../parts/DetailLink.vue';
import FormDialog from '../../parts/FormDialog.vue';
import Moment from '../../parts/Moment.vue';
import NoteField from '../../parts/NoteField.vue';
import Notice from '../../parts/Notice.vue';
import StateBadge from '../../parts/StateBadge.vue';
import { waitingBehindText } from './waiting-behind';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { api, can, t } = useContext();
const isAsking = ref(false);
const note = ref('');
/** The trail includes the cases before this one, so the warning outlasts a reprocess that fails. */
const warning = computed(() => {
  if (!detail.trail.some(({ action }) => action === 'deferred')) return undefined;
  if (detail.status === 'open') return detail.deferred ? 'defer.done' : 'defer.earlier';
  const wasSent = detail.status === 'reprocessing' || (detail.status === 'resolved' && detail.skipped === null);
  return wasSent ? 'defer.sent' : undefined;
});
const defer = (): Promise<unknown> => api.send('POST', `cases/${detail.id}/defer`, { note: note.value || undefined });
</script>

<template>
  <Notice v-if="warning" colour="orange">{{ t(warning) }}</Notice>
  <section v-if="detail.waitingBehind" class="stack tight">
    <h3>{{ waitingBehindText(detail, t) }}</h3>
    <ul class="card lines" :aria-label="waitingBehindText(detail, t)">
      <li v-for="{ operation, status, createdAt } in detail.behind" :key="operation" class="row">
        <DetailLink :id="operation" kind="operation" />
        <Moment class="grow muted" :at="createdAt" />
        <StateBadge :state="status" />
      </li>
    </ul>
    <div v-if="can('dispatch.clarification.write', detail.route)" class="row">
      <button @click="isAsking = true">{{ t('defer', { count: detail.waitingBehind }) }}</button>
    </div>
  </section>
  <FormDialog
    v-if="isAsking"
    :title="t('defer.title')"
    :confirm="t('defer.confirm')"
    :submit="defer"
    @close="isAsking = false"
  >
    <p>{{ t('defer.text') }}</p>
    <NoteField v-model="note" />
  </FormDialog>
</template>
