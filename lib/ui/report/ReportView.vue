<script setup lang="ts">
import { computed, type WritableComputedRef } from 'vue';
import type { ReportFigures } from '../../model/api/views/report';
import { useContext } from '../app/context';
import { useAction } from '../client/action';
import type { Query } from '../client/api';
import { download } from '../client/download';
import { useLive } from '../client/live';
import EmptyState from '../parts/EmptyState.vue';
import Icon from '../parts/Icon.vue';
import LoadState from '../parts/LoadState.vue';
import Notice from '../parts/Notice.vue';
import type { Phrase } from '../words/words';
import DayChart, { type Series } from './DayChart.vue';
import FigureTable from './FigureTable.vue';
import { daysOf, dayText, periodOf, PERIODS, shareText } from './periods';

const MOST_CAUSES = 10;
const STANDINGS: [name: Phrase, colour: string, of: (figures: ReportFigures) => number][] = [
  ['report.automatic', 'green', ({ automatic }) => automatic],
  ['report.attended', 'green pale', ({ completed, automatic }) => completed - automatic],
  ['state.underWay', 'blue', ({ underWay }) => underWay],
  ['state.clarification', 'orange', ({ clarification }) => clarification],
  ['counted.failed', 'red', ({ failed }) => failed],
  ['counted.skipped', 'grey', ({ skipped }) => skipped],
];

const { api, place, routes, t, number, duration } = useContext();
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
const query = (): Query => ({ ...daysOf(place.filters), route: place.filters.route, timeZone });
const live = useLive(() => api.get('report', query()), { dependsOn: () => place.filters, interval: 10_000 });
const report = live.data;

const route = computed({ get: () => place.filters.route ?? '', set: (id) => place.filter({ route: id }) });
const otherRoutes = computed(() =>
  route.value && !routes().some(({ id }) => id === route.value) ? [route.value] : [],
);
const period = computed({
  get: () => periodOf(place.filters),
  set: (value) =>
    place.filter({ period: value, ...(value === 'custom' ? daysOf(place.filters) : { from: '', to: '' }) }),
});
const bound = (name: 'from' | 'to'): WritableComputedRef<string> =>
  computed({ get: () => place.filters[name] ?? '', set: (value) => place.filter({ [name]: value }) });
const from = bound('from');
const to = bound('to');

const standingsOf = (total: ReportFigures): Series[] =>
  STANDINGS.map(([name, colour, of]) => ({
    name: t(name),
    colour,
    total: number(of(total)),
    height: of,
    text: (day) => number(of(day)),
  }));

const timesOf = (total: ReportFigures): Series[] => [
  {
    name: t('report.median'),
    colour: 'blue',
    total: duration(total.median),
    height: ({ median }) => median ?? 0,
    text: ({ median }) => duration(median),
  },
  {
    name: t('report.p95'),
    colour: 'blue pale',
    total: duration(total.p95),
    height: ({ median, p95 }) => (p95 ?? 0) - (median ?? 0),
    text: ({ p95 }) => duration(p95),
  },
];

const ofRoutes = computed(() =>
  (report.value?.routes ?? []).map(({ route: id, routeName: name, total: figures }) => ({ id, name, figures })),
);
const ofDays = computed(() =>
  (report.value?.days ?? [])
    .filter(({ records }) => records > 0)
    .map((figures) => ({ id: figures.date, name: dayText(figures.date), figures }))
    .reverse(),
);

const { run, busy, error } = useAction();
async function exportReport(): Promise<void> {
  const name = [t('view.report'), report.value?.from, report.value?.to].join(' ');
  download(`${name}.xlsx`, await api.file('report.xlsx', query()));
}
</script>

<template>
  <div class="stack report">
    <div class="row report-filters">
      <select v-model="period" :aria-label="t('period')">
        <option v-for="each in PERIODS" :key="each" :value="each">{{ t(`period.${each}`) }}</option>
        <option value="custom">{{ t('period.custom') }}</option>
      </select>
      <select v-model="route" :aria-label="t('route')">
        <option value="">{{ t('filter.allRoutes') }}</option>
        <option v-for="{ id, name } in routes()" :key="id" :value="id">{{ name }}</option>
        <option v-for="id in otherRoutes" :key="id" :value="id">{{ id }}</option>
      </select>
      <template v-if="period === 'custom'">
        <label class="row">{{ t('period.from') }}<input v-model.lazy="from" type="date" /></label>
        <label class="row">{{ t('period.to') }}<input v-model.lazy="to" type="date" /></label>
      </template>
      <button class="quiet" :aria-label="t('history.export')" :aria-busy="busy" @click="run(exportReport)">
        <Icon name="download" /><span class="roomy">{{ t('history.export') }}</span>
      </button>
    </div>
    <Notice v-if="error" colour="red">{{ error }}</Notice>
    <LoadState :live="live" />
    <template v-if="report?.routes.length">
      <dl class="card headlines">
        <div>
          <dt>{{ t('report.records') }}</dt>
          <dd>{{ number(report.total.records) }}</dd>
        </div>
        <div>
          <dt>{{ t('state.completed') }}</dt>
          <dd>
            {{ number(report.total.completed) }}
            <span class="muted small">({{ shareText(report.total.completed, report.total.records) }})</span>
          </dd>
        </div>
        <div>
          <dt>{{ t('report.automatic') }}</dt>
          <dd>
            {{ number(report.total.automatic) }}
            <span class="muted small">({{ shareText(report.total.automatic, report.total.records) }})</span>
          </dd>
        </div>
        <div>
          <dt>{{ t('report.cases') }}</dt>
          <dd>{{ number(report.total.cases) }}</dd>
        </div>
      </dl>
      <DayChart :title="t('report.perDay')" :days="report.days" :series="standingsOf(report.total)" :format="number" />
      <DayChart
        v-if="report.total.completed"
        :title="t('report.time')"
        :days="report.days"
        :series="timesOf(report.total)"
        :format="duration"
      />
      <FigureTable :title="t('report.routes')" :heading="t('route')" :rows="ofRoutes" />
      <section v-if="report.causes[0]" class="card">
        <header>
          <h2>{{ t('report.causes') }}</h2>
        </header>
        <ol class="report-causes">
          <li v-for="(cause, index) in report.causes.slice(0, MOST_CAUSES)" :key="index">
            <span>
              {{ cause.message }}
              <span class="muted small">{{ [cause.routeName, cause.node].filter(Boolean).join(' · ') }}</span>
            </span>
            <strong>{{ number(cause.cases) }}</strong>
            <span class="share orange" :style="{ width: `${(100 * cause.cases) / report.causes[0].cases}%` }" />
          </li>
          <li v-if="report.causes.length > MOST_CAUSES" class="muted">
            {{ t('report.moreCauses', { count: report.causes.length - MOST_CAUSES }) }}
          </li>
        </ol>
      </section>
      <FigureTable :title="t('report.days')" :heading="t('report.day')" :rows="ofDays" />
      <p class="muted small">{{ t('report.note', { timeZone: report.timeZone }) }}</p>
    </template>
    <section v-else-if="report" class="card">
      <EmptyState icon="chart" :title="t('report.empty')" :text="t('report.empty.text')" />
    </section>
  </div>
</template>
