import { Type } from '@sinclair/typebox';
import { about, NAME, shape } from '../../model/api/json-schema';
import { problem, ProblemError } from '../../model/problems/problem';
import { withBaseline } from '../../testing/baseline';
import { withConnections } from '../../testing/connections';
import { testOf } from '../../testing/recording/stored';
import { read } from '../access';
import { downloadEndpoint, endpoint } from '../endpoint';
import { CHART_FILTER, matchingOperations, OPERATION_FILTER } from '../filters/operation-search';
import { PAGING, readPage } from '../filters/paging';
import { chartOf } from '../views/chart';
import { operationDetailView, operationViews } from '../views/operations';
import { timelineView } from '../views/timeline';
import { exportCsv, exportWorkbook } from '../workbook/export';
import { MEDIA_TYPE } from '../workbook/parts';

const CSV_FILE = { type: 'text/csv; charset=utf-8', filename: 'operations.csv' };
const WORKBOOK_FILE = { type: `${MEDIA_TYPE}.sheet`, filename: 'operations.xlsx' };
const TIME_ZONE = Type.Optional(about('The zone of its times, such as Europe/Berlin. UTC unless given.', NAME));

const notFound = (id: number): ProblemError => new ProblemError(problem('data', 'operation-not-found', { id }));

export const historyEndpoints = [
  endpoint('GET operations', {
    summary: 'List operations, newest first',
    access: read('history'),
    query: shape({ ...OPERATION_FILTER.properties, ...PAGING.properties }),
    async handle({ query }, context) {
      const page = await readPage(query, (range) => matchingOperations(query, context, range));
      return { ...page, items: await operationViews(page.items, context) };
    },
  }),
  downloadEndpoint('GET operations.csv', CSV_FILE, {
    summary: 'Export the filtered operations',
    access: read('history'),
    query: OPERATION_FILTER,
    handle: ({ query }, context) => exportCsv(query, context),
  }),
  downloadEndpoint('GET operations.xlsx', WORKBOOK_FILE, {
    summary: 'Export the filtered records as a workbook, with the columns and words of the screen',
    access: read('history'),
    query: shape({ ...OPERATION_FILTER.properties, timeZone: TIME_ZONE }),
    handle: ({ query: { timeZone = 'UTC', ...filter } }, context) => exportWorkbook(filter, timeZone, context),
  }),
  endpoint('GET operations/chart', {
    summary: 'Count operations by time of arrival and status',
    access: read('history'),
    query: CHART_FILTER,
    handle: ({ query }, context) => chartOf(query, context),
  }),
  endpoint('GET files/:id', {
    summary: 'Count what has become of a file’s rows',
    access: read('history'),
    async handle({ params: { id } }, context) {
      const summary = await context.services.engine.read('fileSummary', id);
      if (!summary) throw new ProblemError(problem('data', 'file-not-found', { id }));
      return { id, ...summary };
    },
  }),
  endpoint('GET operations/:id', {
    summary: 'Show an operation with its record and attempts',
    access: read('history'),
    async handle({ params: { id } }, context) {
      const story = await context.services.engine.read('operationStory', id);
      if (!story) throw notFound(id);
      return operationDetailView(story, context);
    },
  }),
  endpoint('GET operations/:id/test', {
    summary: 'Make a test file of an operation’s record, with its requests, replies and ending',
    access: read('history'),
    async handle({ params: { id } }, { services, language }) {
      const test = await testOf(services.engine, id, language);
      const calls = withConnections(test.calls, services.fixedConnections());
      return withBaseline({ ...test, calls }, { ...services.sandboxSource(), language });
    },
  }),
  endpoint('GET operations/:id/timeline', {
    summary: 'Tell what happened to an operation’s record, across its dispatch, routes and cases',
    access: read('history'),
    async handle({ params: { id } }, context) {
      const history = await context.services.engine.read('recordHistory', id);
      if (!history) throw notFound(id);
      return timelineView(history, context);
    },
  }),
];
