<script setup lang="ts">
import { computed, ref } from 'vue';
import { isGranted } from '../../model/api/permissions';
import type { TableView } from '../../model/api/views/tables';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import EmptyState from '../parts/EmptyState.vue';
import FormDialog from '../parts/FormDialog.vue';
import Icon from '../parts/Icon.vue';
import LoadState from '../parts/LoadState.vue';
import Moment from '../parts/Moment.vue';
import TablePage from './TablePage.vue';

const { api, place, session, t } = useContext();
const live = useLive(() => api.get('tables'));
const tables = computed(() => live.data.value?.items);
/** A team has only the tables that its routes use. */
const mayCreate = computed(() => Boolean(session.value && isGranted(session.value, 'dispatch.tables.write', null)));
const newName = ref<string>();

/** A table exists from its first entry on, so one that is not listed is empty. */
const chosen = computed((): TableView | undefined => {
  const name = place.filters.table;
  if (!name || !tables.value) return undefined;
  const empty = { name, size: 0, changedAt: null, routes: [], mayEdit: mayCreate.value };
  return tables.value.find((table) => table.name === name) ?? empty;
});

const open = (table: string): void => place.go('tables', { table: table.trim() });
</script>

<template>
  <TablePage v-if="chosen" :key="chosen.name" :table="chosen" />
  <section v-else class="card">
    <header v-if="mayCreate && tables?.length">
      <h2 class="grow">{{ t('tables.count', { count: tables.length }) }}</h2>
      <button class="quiet" @click="newName = ''"><Icon name="plus" />{{ t('table.new') }}</button>
    </header>
    <LoadState :live="live" />
    <ul v-if="tables?.length" class="lines" :aria-label="t('view.tables')">
      <li v-for="table in tables" :key="table.name">
        <div class="row spread">
          <button class="link" @click="open(table.name)">
            <strong>{{ table.name }}</strong>
          </button>
          <span class="muted">{{ t('table.size', { count: table.size }) }}</span>
        </div>
        <p class="muted small row spread">
          <span>{{
            table.routes.length
              ? t('table.usedBy', { routes: table.routes.map(({ name }) => name).join(', ') })
              : t('table.unused')
          }}</span>
          <Moment v-if="table.changedAt" :at="table.changedAt" />
        </p>
      </li>
    </ul>
    <EmptyState v-else-if="tables" icon="table" :title="t('tables.empty')" :text="t('tables.empty.text')">
      <button v-if="mayCreate" @click="newName = ''"><Icon name="plus" />{{ t('table.new') }}</button>
    </EmptyState>
  </section>
  <FormDialog
    v-if="newName !== undefined"
    :title="t('table.new')"
    :confirm="t('table.new.confirm')"
    :incomplete="!newName.trim()"
    :submit="async () => open(newName ?? '')"
    @close="newName = undefined"
  >
    <label class="field">{{ t('table.name') }}<input v-model="newName" maxlength="100" autofocus /></label>
    <p class="muted">{{ t('table.new.text') }}</p>
  </FormDialog>
</template>
