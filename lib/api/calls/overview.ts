import type { SessionView, SummaryView } from '../../model/views';
import { noCounts, STATUSES } from '../../model/work';
import { allows, EVERYONE, PERMISSIONS, read } from '../access';
import { call } from '../call';
import { metricsText } from '../metrics';
import { COUNT, FLAG, listOf, oneOf, orNull, shape, TEXT } from '../schema';
import { isWorthListing } from '../views/execution';
import { COUNTS, ROUTE_NAME } from '../views/schemas';

export const overviewCalls = [
  call({
    method: 'GET',
    path: 'session',
    summary: 'Say who is calling, and what they may do',
    access: EVERYONE,
    answer: shape({ user: orNull(TEXT), login: FLAG, permissions: listOf(oneOf(PERMISSIONS)) }),
    handle: (_input, { caller }): SessionView => ({ ...caller, permissions: [...caller.permissions] }),
  }),
  call({
    method: 'GET',
    path: 'summary',
    summary: 'Count operations and open cases, each for those who may read them, and name the routes',
    access: read('history', 'clarification', 'execution'),
    answer: shape({ routes: listOf(ROUTE_NAME) }, { operations: COUNTS, openCases: COUNT }),
    async handle(_input, { services, caller }): Promise<SummaryView> {
      const routes = await services.engine.read('allRoutes');
      const operations = noCounts();
      for (const { counts } of routes) for (const status of STATUSES) operations[status] += counts[status];
      return {
        ...(allows(caller, read('history')) && { operations }),
        ...(allows(caller, read('clarification')) && { openCases: operations.clarification }),
        routes: routes
          .filter((route) => isWorthListing(route, services) || Object.values(route.counts).some(Boolean))
          .map(({ id, name, kind }) => ({ id, name, kind }))
          .sort((a, b) => a.name.localeCompare(b.name)),
      };
    },
  }),
  call({
    method: 'GET',
    path: 'metrics',
    summary: 'Serve metrics for Prometheus',
    access: read('history'),
    answer: { download: { type: 'text/plain; version=0.0.4; charset=utf-8' } },
    async handle(_input, { services: { engine } }) {
      return metricsText(await engine.read('allRoutes'), await engine.read('oldestWaiting'), Date.now());
    },
  }),
];
