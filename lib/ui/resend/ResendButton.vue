<script setup lang="ts">
import { computed, ref } from 'vue';
import type { OperationView } from '../../model/api/views';
import { isFinished } from '../../model/work/operations';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import FormDialog from '../parts/FormDialog.vue';
import Icon from '../parts/Icon.vue';
import NoteField from '../parts/NoteField.vue';

const { operation } = defineProps<{
  operation: Pick<OperationView, 'id' | 'route' | 'status' | 'key' | 'routeName'>;
}>();
const { api, place, can, t } = useContext();
const isAsking = ref(false);
const note = ref('');
const isCandidate = computed(() => can('dispatch.history.write', operation.route) && isFinished(operation.status));

/** One that another operation has replaced is not among the records, and cannot be resent. */
async function standsForRecord(): Promise<boolean> {
  if (!isCandidate.value) return false;
  const { items } = await api.get('operations', { view: 'records', before: operation.id + 1, limit: 1 });
  return items[0]?.id === operation.id;
}
const { data: isResendable } = useLive(standsForRecord, { dependsOn: () => isCandidate.value, interval: 5000 });

async function resend(): Promise<void> {
  const { id } = await api.send('POST', `operations/${operation.id}/resend`, { note: note.value || undefined });
  place.open('operation', id);
}
</script>

<template>
  <div v-if="isResendable || isAsking" class="row">
    <button @click="isAsking = true"><Icon name="repeat" />{{ t('resend') }}</button>
    <FormDialog
      v-if="isAsking"
      :title="t('resend.one')"
      :confirm="t('resend')"
      :submit="resend"
      @close="isAsking = false"
    >
      <blockquote>{{ [operation.key, operation.routeName].filter(Boolean).join(' · ') }}</blockquote>
      <p>{{ t('resend.text', { count: 1 }) }}</p>
      <NoteField v-model="note" />
    </FormDialog>
  </div>
</template>
