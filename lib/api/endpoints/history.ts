import type { Static } from '@sinclair/typebox';
import { stringify } from 'csv-stringify/sync';
import { shape } from '../../model/json-schema';
import { problem, ProblemError } from '../../model/problem';
import type { ChartView, OperationView, Page } from '../../model/views';
import { noCounts } from '../../model/work';
import { read } from '../access';
import type { Context } from '../context';
import { downloadEndpoint, endpoint } from '../endpoint';
import { CHART_FILTER, matchingOperations, OPERATION_FILTER, type OperationFilter } from '../operation-search';
import { LARGEST_PAGE, PAGING, readPage, type Paging } from '../paging';
import { readPeriod } from '../period';
import { operationDetailView, operationView } from '../views/operations';
import { timeText, wordingOf } from '../views/wording';

const MINUTE = 60_000;
const DAY = 1440;
/** The widths that the chart's buckets can have, in minutes. */
const STEPS = [1, 5, 15, 30, 60, 180, 360, 720, DAY];
const MOST_BUCKETS = 75;

const CSV_FILE = { type: 'text/csv; charset=utf-8', filename: 'operations.csv' };
const COLUMNS: (keyof OperationView)[] = [
  'id',
  'createdAt',
  'routeName',
  'key',
  'status',
  'reason',
  'attempts',
  'ruleName',
  'run',
  'parent',
  'case',
  'updatedAt',
  'route',
  'rule',
];

async function list(input: OperationFilter & Paging, context: Context): Promise<Page<OperationView>> {
  const page = await readPage(input, (range) => matchingOperations(input, context, range));
  const wording = await wordingOf(context);
  return { ...page, items: page.items.map((operation) => operationView(operation, wording)) };
}

async function* exportCsv(filter: OperationFilter, context: Context): AsyncGenerator<string> {
  let before: number | undefined;
  do {
    const { items, next } = await list({ ...filter, limit: LARGEST_PAGE, before }, context);
    const first = before === undefined;
    // Without the byte order mark, Excel misreads UTF-8. Some spreadsheets also split at a semicolon or tab.
    yield stringify(items, {
      columns: COLUMNS,
      header: first,
      bom: first,
      escape_formulas: true,
      quoted_match: /[;\t\r\n]/,
      record_delimiter: 'windows',
    });
    before = next ?? undefined;
  } while (before !== undefined);
}

async function chart(
  { route, status, ...given }: Static<typeof CHART_FILTER>,
  { services }: Context,
): Promise<ChartView> {
  const period = readPeriod(given);
  const to = Math.floor((period.to ?? Math.max(Date.now(), period.from ?? 0)) / MINUTE);
  const from = period.from === undefined ? to - DAY + 1 : Math.floor(period.from / MINUTE);
  const least = (to - from + 1) / MOST_BUCKETS;
  const step = STEPS.find((minutes) => minutes >= least) ?? Math.ceil(least / DAY) * DAY;
  const start = Math.floor(from / step) * step;
  const buckets = Array.from({ length: Math.floor((to - start) / step) + 1 }, (_, index) => ({
    at: timeText((start + index * step) * MINUTE),
    counts: noCounts(),
  }));
  for (const tally of await services.engine.read('talliesInSteps', { route, status, from, to, step })) {
    const bucket = buckets[(tally.minute - start) / step];
    if (bucket) bucket.counts[tally.status] = tally.count;
  }
  return { stepSeconds: step * 60, buckets };
}

export const historyEndpoints = [
  endpoint('GET operations', {
    summary: 'List operations, newest first',
    access: read('history'),
    query: shape({ ...OPERATION_FILTER.properties, ...PAGING.properties }),
    handle: ({ query }, context) => list(query, context),
  }),
  downloadEndpoint('GET operations.csv', CSV_FILE, {
    summary: 'Export the filtered operations',
    access: read('history'),
    query: OPERATION_FILTER,
    handle: ({ query }, context) => exportCsv(query, context),
  }),
  endpoint('GET operations/chart', {
    summary: 'Count operations by time of arrival and status',
    access: read('history'),
    query: CHART_FILTER,
    handle: ({ query }, context) => chart(query, context),
  }),
  endpoint('GET operations/:id', {
    summary: 'Show an operation with its record and attempts',
    access: read('history'),
    async handle({ params: { id } }, context) {
      const story = await context.services.engine.read('operationStory', id);
      if (!story) throw new ProblemError(problem('data', 'operation-not-found', { id }));
      return operationDetailView(story, await wordingOf(context));
    },
  }),
];
