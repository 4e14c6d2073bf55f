<!-- A call was confirmed without its reply, and a later one may have failed for the lack of it. -->
<script setup lang="ts">
import { computed, ref } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import FormDialog from '../../parts/FormDialog.vue';
import NoteField from '../../parts/NoteField.vue';
import ReplyField from '../question/ReplyField.vue';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { api, t } = useContext();
const isAsking = ref(false);
const reply = ref('');
const note = ref('');

const name = computed(
  () => detail.writes.findLast((write) => write.confirmedBy === 'person' && write.request && !write.reply)?.name,
);
const submit = (): Promise<unknown> =>
  api.send('POST', `cases/${detail.id}/confirm`, { reply: reply.value, note: note.value || undefined });
</script>

<template>
  <p v-if="detail.status === 'open' && name && !detail.call && detail.error.code !== 'approval'" class="muted small">
    {{ t('supply.missing', { name }) }} <button class="link" @click="isAsking = true">{{ t('supply') }}</button>
  </p>
  <FormDialog
    v-if="isAsking"
    :title="t('supply')"
    :confirm="t('supply.confirm')"
    :incomplete="!reply"
    :submit="submit"
    @close="isAsking = false"
  >
    <ReplyField v-model="reply" :label="t('supply.reply', { name: name ?? '' })" :target="t('question.target')" />
    <NoteField v-model="note" />
  </FormDialog>
</template>
