<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import type { OperationView } from '../../model/api/views';
import { isFinished } from '../../model/work/operations';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import FormDialog from '../parts/FormDialog.vue';
import Icon from '../parts/Icon.vue';
import NoteField from '../parts/NoteField.vue';
import Notice from '../parts/Notice.vue';

/** With `resent`, the record has been sent again since the operation that the person has opened. */
const { operation, resent } = defineProps<{ operation: OperationView; resent?: { at: string; user?: string } }>();
const { api, place, can, t, shortMoment } = useContext();
/** The dialog keeps to what the person saw, so the server refuses it once anyone has sent that again. */
const seen = shallowRef<OperationView>();
const note = ref('');
const isCandidate = computed(() => can('dispatch.history.write', operation.route) && isFinished(operation.status));

/** One that another operation has replaced is not among the records, and cannot be resent. */
async function standsForRecord(): Promise<boolean> {
  if (!isCandidate.value) return false;
  const { items } = await api.get('operations', { view: 'records', before: operation.id + 1, limit: 1 });
  return items[0]?.id === operation.id;
}
const { data: isResendable } = useLive(standsForRecord, { dependsOn: () => isCandidate.value, interval: 5000 });

async function resend(seenId: number): Promise<void> {
  const { id } = await api.send('POST', `operations/${seenId}/resend`, { note: note.value || undefined });
  place.open('operation', id);
}
</script>

<template>
  <Notice v-if="resent" colour="grey">
    {{ t(resent.user ? 'resend.doneBy' : 'resend.done', { user: resent.user ?? '', time: shortMoment(resent.at) }) }}
    <template #actions>
      <button @click="place.open('operation', operation.id)">{{ t('resend.openLatest') }}</button>
    </template>
  </Notice>
  <div v-else-if="isResendable && isCandidate" class="row">
    <button @click="seen = operation"><Icon name="repeat" />{{ t('resend') }}</button>
  </div>
  <FormDialog
    v-if="seen"
    :title="t('resend.one')"
    :confirm="t('resend')"
    :submit="resend.bind(null, seen.id)"
    @close="seen = undefined"
  >
    <blockquote>{{ [seen.key, seen.routeName].filter(Boolean).join(' · ') }}</blockquote>
    <p>{{ t('resend.text', { count: 1 }) }}</p>
    <NoteField v-model="note" />
  </FormDialog>
</template>
