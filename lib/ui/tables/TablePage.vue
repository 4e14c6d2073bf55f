<script setup lang="ts">
import { ref, shallowRef } from 'vue';
import type { EditView, EntryView, TableView } from '../../model/api/views/tables';
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import { download } from '../client/download';
import Icon from '../parts/Icon.vue';
import Modal from '../parts/Modal.vue';
import Notice from '../parts/Notice.vue';
import EntryDialog from './EntryDialog.vue';
import EntryList from './EntryList.vue';
import EntryTrail from './EntryTrail.vue';
import ImportDialog from './ImportDialog.vue';
import { pathOf } from './path';
import { summaryOf } from './summary';

const { table } = defineProps<{ table: TableView }>();
const { api, place, t } = useContext();
const { run, busy, error } = useAction();
const editing = shallowRef<{ entry?: EntryView }>();
/** The text with which the import's dialog opens. */
const importing = ref<string>();
const showsTrail = ref(false);
const outcome = shallowRef<EditView>();

async function exportAs(format: 'csv' | 'xlsx'): Promise<void> {
  download(`${table.name}.${format}`, await api.file(`${pathOf(table.name)}/entries.${format}`));
}

/** Several cells that are pasted anywhere on the page, also into the search, are meant as entries. */
function pasted(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain') ?? '';
  if (!table.mayEdit || !text.trim().includes('\t')) return;
  event.preventDefault();
  importing.value = text;
}
</script>

<template>
  <div class="stack tight table-page" tabindex="-1" @paste="pasted">
    <div class="row spread">
      <div class="row">
        <button class="link" @click="place.go('tables')"><Icon name="left" />{{ t('tables.all') }}</button>
        <h2>{{ table.name }}</h2>
        <span class="muted spelt">{{ t('table.size', { count: table.size }) }}</span>
      </div>
      <div class="row table-tools">
        <button class="quiet" @click="showsTrail = true"><Icon name="clock" />{{ t('table.trail') }}</button>
        <template v-if="table.size > 0">
          <button class="quiet" :aria-busy="busy" @click="run(() => exportAs('xlsx'))">
            <Icon name="download" />{{ t('table.export.xlsx') }}
          </button>
          <button class="quiet" :aria-busy="busy" @click="run(() => exportAs('csv'))">
            <Icon name="download" />{{ t('table.export.csv') }}
          </button>
        </template>
      </div>
    </div>
    <Notice v-if="error" colour="red">{{ error }}</Notice>
    <Notice v-if="outcome" colour="green">
      {{ summaryOf(outcome, t, 'done') }}
      <template #actions>
        <button class="quiet" :aria-label="t('dismiss')" @click="outcome = undefined"><Icon name="cross" /></button>
      </template>
    </Notice>
    <EntryList :table="table" @open="(entry) => (editing = { entry })">
      <template v-if="table.mayEdit">
        <button type="button" :title="t('import.open')" @click="importing = ''">
          <Icon name="upload" /><span class="spelt">{{ t('import.open') }}</span>
        </button>
        <button type="button" class="primary" :title="t('entry.add')" @click="editing = {}">
          <Icon name="plus" /><span class="spelt">{{ t('entry.add') }}</span>
        </button>
      </template>
    </EntryList>
  </div>
  <EntryDialog
    v-if="editing"
    :table="table"
    :entry="editing.entry"
    @saved="outcome = $event"
    @close="editing = undefined"
  />
  <ImportDialog
    v-if="importing !== undefined"
    :table="table"
    :pasted="importing"
    @saved="outcome = $event"
    @close="importing = undefined"
  />
  <Modal v-if="showsTrail" :title="t('table.trail.title', { table: table.name })" drawer @close="showsTrail = false">
    <div class="sheet-body stack"><EntryTrail :table="table.name" /></div>
  </Modal>
</template>
