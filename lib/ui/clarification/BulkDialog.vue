<script setup lang="ts">
import { ref } from 'vue';
import type { BulkView } from '../../model/views';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';
import NoteField from '../parts/NoteField.vue';
import type { BulkWish } from './bulk';
import CaseOutlook from './CaseOutlook.vue';
import FoundValue from './FoundValue.vue';

const { wish } = defineProps<{ wish: BulkWish }>();
const emit = defineEmits<{ started: [bulk: BulkView] }>();
const { api, t } = useContext();
const note = ref('');

async function submit(): Promise<void> {
  const body = { ...wish.cases, note: note.value || undefined };
  emit('started', await api.send('POST', `cases/${wish.action}`, body));
}
</script>

<template>
  <FormDialog
    :title="t(`bulk.${wish.action}.title`, { count: wish.count })"
    :confirm="t(`bulk.${wish.action}.title`, { count: wish.count })"
    :danger="wish.action === 'close'"
    :submit="submit"
  >
    <blockquote v-if="wish.cause">
      {{ wish.cause }}
      <FoundValue v-if="wish.nearMiss" :near-miss="wish.nearMiss" :count="wish.count" />
    </blockquote>
    <CaseOutlook v-if="wish.newest && wish.action === 'reprocess'" :id="wish.newest" :known="wish.cause" of-group />
    <p class="muted">{{ t(`bulk.${wish.action}.text`, { count: wish.count }) }}</p>
    <NoteField v-model="note" />
  </FormDialog>
</template>
