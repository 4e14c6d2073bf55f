<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import { download } from '../client/download';
import { useLiveList } from '../client/live-list';
import RunCard from '../execution/RunCard.vue';
import EmptyState from '../parts/EmptyState.vue';
import FilterChip from '../parts/FilterChip.vue';
import Icon from '../parts/Icon.vue';
import LiveSwitch from '../parts/LiveSwitch.vue';
import LoadState from '../parts/LoadState.vue';
import Notice from '../parts/Notice.vue';
import Pager from '../parts/Pager.vue';
import { useListInUse } from '../parts/list-in-use';
import HistoryFilters from './HistoryFilters.vue';
import OperationChart from './OperationChart.vue';
import OperationTable from './OperationTable.vue';
import { useSearch } from './search';
import SearchNote from './SearchNote.vue';

const { api, place, can, t } = useContext();
const { isInUse, pointed } = useListInUse(useTemplateRef('card'));
const { mode, scans, query } = useSearch();
const list = useLiveList((page) => api.get('operations', page), {
  filters: () => [place.filters, scans.value],
  query,
  hold: () => !scans.value && isInUse(),
  repeat: () => !scans.value,
});
const listing = list.data;
const isFiltered = computed(() => Object.keys(place.filters).length > 0);
/** An empty result for the exact key is not final: the substring search follows. */
const isSearching = computed(() => mode.value === 'undecided' || (scans.value && !listing.value?.query.q));
const isEmpty = computed(() => listing.value?.items.length === 0 && !isSearching.value);
/** The chart cannot be narrowed to a run or a key, and would then not match the list. */
const hasChart = computed(() => !place.filters.run && !place.filters.key && !place.filters.q);

const { run, busy, error } = useAction();
const exportList = async (): Promise<void> => download('operations.csv', await api.file('operations.csv', query()));
</script>

<template>
  <div class="stack">
    <HistoryFilters />
    <SearchNote :mode="mode" />
    <RunCard v-if="place.filters.run && can('dispatch.execution.read')" :id="place.filters.run" />
    <OperationChart v-else-if="hasChart && !isEmpty" />
    <Notice v-if="error" colour="red">{{ error }}</Notice>
    <section ref="card" class="card" @pointermove="pointed">
      <header>
        <h2>{{ t('history.list') }}</h2>
        <FilterChip v-if="place.filters.run" name="run" :label="t('run.name', { id: place.filters.run })" />
        <FilterChip v-if="place.filters.key" name="key" :label="place.filters.key" />
        <div v-if="scans" class="row live">
          <button class="quiet" @click="list.restart"><Icon name="repeat" />{{ t('search.again') }}</button>
        </div>
        <LiveSwitch v-else :list="list" />
        <button
          class="quiet"
          :aria-label="t('history.export')"
          :aria-busy="busy"
          :disabled="isEmpty"
          @click="run(exportList)"
        >
          <Icon name="download" /><span class="roomy">{{ t('history.export') }}</span>
        </button>
      </header>
      <LoadState :live="list" />
      <OperationTable v-if="listing?.items.length" :operations="listing.items" :gone="listing.gone" />
      <EmptyState
        v-else-if="isEmpty && isFiltered"
        icon="search"
        :title="t('history.noMatch')"
        :text="t('filter.noMatch')"
      >
        <button @click="place.go(place.view)">{{ t('filter.clear') }}</button>
      </EmptyState>
      <EmptyState v-else-if="isEmpty" icon="clock" :title="t('history.empty')" :text="t('history.empty.text')" />
      <Pager :list="list" />
    </section>
  </div>
</template>
