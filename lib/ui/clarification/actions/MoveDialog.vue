<script setup lang="ts">
import { ref } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import { useFetched } from '../../client/fetched';
import FormDialog from '../../parts/FormDialog.vue';
import LoadState from '../../parts/LoadState.vue';
import NoteField from '../../parts/NoteField.vue';
import Notice from '../../parts/Notice.vue';
import { recordText } from '../../parts/record-text';
import RouteField from '../../parts/RouteField.vue';
import RecordChanges from '../../record/RecordChanges.vue';

const { detail, edit, reprocess } = defineProps<{
  detail: CaseDetailView;
  /** The record with the changes that have not been sent yet. */
  edit: string | undefined;
  reprocess: (move: { route: string; payload?: string }) => Promise<void>;
}>();
const note = defineModel<string>('note', { required: true });
const { api, routes, t } = useContext();
const route = ref('');
const fitting = useFetched(async () => {
  const { items } = await api.ask(`cases/${detail.id}/routes`, { payload: edit });
  return routes().filter(({ id }) => items.includes(id));
});
</script>

<template>
  <FormDialog
    :title="t('move')"
    :confirm="t('move.confirm')"
    :incomplete="!route"
    :submit="() => reprocess({ route, payload: edit })"
  >
    <p class="muted">{{ t(edit === undefined ? 'case.move.text' : 'move.edited') }} {{ t('move.fitting') }}</p>
    <RecordChanges
      v-if="edit !== undefined"
      :before="recordText(detail.record)"
      :after="edit"
      :format="detail.record.format"
    />
    <LoadState :live="fitting" />
    <RouteField v-if="fitting.data.value?.length" v-model="route" :routes="fitting.data.value" />
    <Notice v-else-if="fitting.data.value" colour="orange">{{ t('move.none') }}</Notice>
    <NoteField v-model="note" />
  </FormDialog>
</template>
