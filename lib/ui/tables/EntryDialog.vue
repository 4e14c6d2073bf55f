<script setup lang="ts">
import { ref } from 'vue';
import type { EditView, EntryView, TableView } from '../../model/api/views/tables';
import { useContext } from '../app/context';
import FormDialog from '../parts/FormDialog.vue';
import Modal from '../parts/Modal.vue';
import NoteField from '../parts/NoteField.vue';
import EntryTrail from './EntryTrail.vue';
import { useEntrySaver } from './entry-saver';

/** Without an `entry`, it adds one. */
const { table, entry } = defineProps<{ table: TableView; entry?: EntryView }>();
const emit = defineEmits<{ close: []; saved: [outcome: EditView] }>();
const { t } = useContext();
const key = ref(entry?.key ?? '');
const value = ref(entry?.value ?? '');
const note = ref('');
const deletes = ref(false);
const save = useEntrySaver(() => table.name, entry?.revision ?? null);

async function submit(): Promise<void> {
  emit('saved', await save(key.value, deletes.value ? null : value.value, note.value));
}
</script>

<template>
  <FormDialog
    v-if="table.mayEdit"
    :title="entry ? entry.key : t('entry.add')"
    :confirm="t(deletes ? 'entry.delete' : 'entry.save')"
    :danger="deletes"
    :incomplete="!deletes && !(key.trim() && value.trim())"
    :submit="submit"
    @close="emit('close')"
  >
    <label v-if="!entry" class="field">
      {{ t('entry.key') }}<input v-model="key" autofocus autocapitalize="off" spellcheck="false" />
    </label>
    <label class="field">
      {{ t('entry.value') }}
      <textarea v-if="entry?.value.includes('\n')" v-model="value" rows="4" :disabled="deletes" autofocus />
      <input v-else v-model="value" :disabled="deletes" :autofocus="!!entry" autocapitalize="off" spellcheck="false" />
    </label>
    <p v-if="entry?.remembered" class="muted">{{ t('entry.remembered.text') }}</p>
    <NoteField v-model="note" />
    <template v-if="entry">
      <label class="choice"><input v-model="deletes" type="checkbox" />{{ t('entry.delete.choice') }}</label>
      <details>
        <summary>{{ t('table.trail') }}</summary>
        <EntryTrail :table="table.name" :entry="entry.key" />
      </details>
    </template>
  </FormDialog>
  <Modal v-else-if="entry" :title="entry.key" @close="emit('close')">
    <div class="sheet-body stack"><EntryTrail :table="table.name" :entry="entry.key" /></div>
  </Modal>
</template>
