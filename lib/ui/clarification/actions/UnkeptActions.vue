<!-- A message that has not got through the nodes before its route cannot be sent from there, so its case is closed. -->
<script setup lang="ts">
import { ref } from 'vue';
import type { CaseDetailView } from '../../../model/api/views';
import { useContext } from '../../app/context';
import FormDialog from '../../parts/FormDialog.vue';
import NoteField from '../../parts/NoteField.vue';

const { detail } = defineProps<{ detail: CaseDetailView }>();
const { api, t } = useContext();
const note = ref('');
const isAsking = ref(false);

const close = (): Promise<unknown> => api.send('POST', `cases/${detail.id}/close`, { note: note.value || undefined });
</script>

<template>
  <section v-if="detail.status === 'open'" class="stack tight">
    <p class="muted">{{ t('unkept.text') }}</p>
    <div class="row">
      <button @click="isAsking = true">{{ t('case.close') }}</button>
    </div>
  </section>
  <FormDialog
    v-if="isAsking"
    danger
    :title="t('case.close.title')"
    :confirm="t('case.close')"
    :submit="close"
    @close="isAsking = false"
  >
    <NoteField v-model="note" />
  </FormDialog>
</template>
