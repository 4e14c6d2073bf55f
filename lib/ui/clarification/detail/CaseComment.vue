<script setup lang="ts">
import { ref } from 'vue';
import { useContext } from '../../app/context';
import FormDialog from '../../parts/FormDialog.vue';

const { id } = defineProps<{ id: number }>();
const { api, t } = useContext();
const isOpen = ref(false);
const note = ref('');

async function send(): Promise<void> {
  await api.send('POST', `cases/${id}/comment`, { note: note.value });
  note.value = '';
}
</script>

<template>
  <p>
    <button @click="isOpen = true">{{ t('comment.add') }}</button>
  </p>
  <FormDialog
    v-if="isOpen"
    :title="t('comment.add')"
    :confirm="t('comment.save')"
    :incomplete="!note.trim()"
    :submit="send"
    @close="isOpen = false"
  >
    <label class="field">{{ t('comment') }}<textarea v-model="note" rows="4" maxlength="2000" autofocus /></label>
    <p class="muted small">{{ t('comment.text') }}</p>
  </FormDialog>
</template>
