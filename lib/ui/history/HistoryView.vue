<script setup lang="ts">
import { computed, useTemplateRef } from 'vue';
import type { OperationView } from '../../model/views';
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
import { useReading } from '../parts/reading';
import { queryOf } from './filters';
import HistoryFilters from './HistoryFilters.vue';
import OperationChart from './OperationChart.vue';
import OperationTable from './OperationTable.vue';

const { api, place, can, t } = useContext();
const { isReading, pointed } = useReading(useTemplateRef('card'));
const list = useLiveList<OperationView>('operations', {
  filters: () => place.filters,
  query: () => queryOf(place.filters),
  hold: isReading,
});
const listing = list.data;
const isFiltered = computed(() => Object.keys(place.filters).length > 0);
const isEmpty = computed(() => listing.value?.items.length === 0);
/** The chart cannot be narrowed to a run or a key, and would then tell of other operations than the list. */
const hasChart = computed(() => !place.filters.run && !place.filters.key && !place.filters.q);

const { run, busy, error } = useAction();
const exportList = async (): Promise<void> =>
  download('operations.csv', await api.file('operations.csv', queryOf(place.filters)));
</script>

<template>
  <div class="stack">
    <HistoryFilters />
    <RunCard v-if="place.filters.run && can('dispatch.execution.read')" :id="place.filters.run" />
    <OperationChart v-else-if="hasChart && !isEmpty" />
    <Notice v-if="error" colour="red">{{ error }}</Notice>
    <section ref="card" class="card" @pointermove="pointed">
      <header>
        <h2>{{ t('history.list') }}</h2>
        <FilterChip v-if="place.filters.run" name="run" :label="t('run.name', { id: place.filters.run })" />
        <FilterChip v-if="place.filters.key" name="key" :label="place.filters.key" />
        <LiveSwitch :list="list" />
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
