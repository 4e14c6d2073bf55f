<script setup lang="ts">
import { computed } from 'vue';
import type { ChartView } from '../../model/api/views';
import { countWaiting, type Counts } from '../../model/work/operations';
import { useContext } from '../app/context';
import { useLive } from '../client/live';
import Bars from '../parts/Bars.vue';
import Moment from '../parts/Moment.vue';
import { queryOf } from './filters';

const { api, place, t, number, shortMoment } = useContext();
const SERIES = [
  { colour: 'green', name: 'state.completed', of: (counts: Counts) => counts.completed },
  { colour: 'blue', name: 'state.underWay', of: countWaiting },
  { colour: 'orange', name: 'state.clarification', of: (counts: Counts) => counts.clarification },
  { colour: 'red', name: 'counted.failed', of: (counts: Counts) => counts.failed },
  { colour: 'grey', name: 'counted.skipped', of: (counts: Counts) => counts.skipped },
] as const;

function load(): Promise<ChartView> {
  const { view, route, status, from, to } = queryOf(place.filters);
  return api.get('operations/chart', { view, route, status, from, to });
}

const { data } = useLive(load, { dependsOn: () => place.filters, interval: 3000 });
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const bars = computed(() =>
  (data.value?.buckets ?? []).map(({ at, counts }) => {
    const parts = SERIES.map((series) => ({ ...series, value: series.of(counts) })).filter(({ value }) => value);
    const title = [shortMoment(at), ...parts.map(({ name, value }) => `${t(name)}: ${number(value)}`)].join('\n');
    return { key: at, parts, title };
  }),
);
const totals = computed(() => SERIES.map(({ of }) => sum((data.value?.buckets ?? []).map(({ counts }) => of(counts)))));
</script>

<template>
  <figure class="chart card" :aria-label="t('chart.label')">
    <figcaption>
      <span v-for="(series, index) in SERIES" :key="series.name" class="total">
        <span class="muted small"><span class="dot" :class="series.colour" />{{ t(series.name) }}</span>
        <strong>{{ data ? number(totals[index] ?? 0) : '–' }}</strong>
      </span>
    </figcaption>
    <Bars :bars="bars" />
    <div class="row spread muted small axis">
      <template v-if="bars[0]"
        ><Moment :at="place.filters.from ?? bars[0].key" /><span>{{
          place.filters.to ? shortMoment(place.filters.to) : t('chart.now')
        }}</span></template
      >
    </div>
  </figure>
</template>
