import { problem, ProblemError } from '../../model/problems/problem';
import { noCounts, STATUSES, type Counts } from '../../model/work/operations';
import { parkedOn } from '../../model/work/targets/parking';
import { isPaused, partsOfTarget } from '../../model/work/targets/shared-targets';
import { recordCounts, type RouteState } from '../../model/work/routes';
import { allows, allowsFor, EVERYONE, read } from '../access';
import { downloadEndpoint, endpoint } from '../endpoint';
import { connectionViews, storedTargets } from '../views/connections';
import { connectionMetrics, metricsText } from '../views/metrics';
import { isWorthListing, knownRoutes, stateOf } from '../views/route-states';

const PROMETHEUS_TEXT = { type: 'text/plain; version=0.0.4; charset=utf-8' };

function sumOf(all: Counts[]): Counts {
  const sum = noCounts();
  for (const counts of all) for (const status of STATUSES) sum[status] += counts[status];
  return sum;
}

export const overviewEndpoints = [
  endpoint('GET health', {
    summary: 'Answer 200 while the flows run and the store takes messages, or else 503',
    access: EVERYONE,
    handle(_input, { services }) {
      if (!services.takesMessages) throw new ProblemError(problem('system', 'unhealthy'));
      return { ok: true };
    },
  }),
  endpoint('GET session', {
    summary: 'Say who is calling, and what they may do',
    access: EVERYONE,
    handle: (_input, { caller }) => ({
      ...caller,
      permissions: [...caller.permissions],
      teams: caller.teams.map(({ name, permissions }) => ({ name, permissions: [...permissions] })),
    }),
  }),
  endpoint('GET summary', {
    summary: 'Count operations, records and open cases, each for those who may read them, and name the routes',
    access: read('history', 'clarification', 'execution'),
    async handle(_input, context) {
      const { services, caller } = context;
      const routes = await knownRoutes(services);
      const readable = (area: 'history' | 'clarification'): RouteState[] =>
        routes.filter(({ team = null }) => allowsFor(caller, read(area), team));
      const sum = (area: 'history' | 'clarification'): Counts => sumOf(readable(area).map(({ counts }) => counts));
      return {
        ...(allows(caller, read('history')) && {
          operations: sum('history'),
          records: sumOf(readable('history').map(recordCounts)),
        }),
        ...(allows(caller, read('clarification')) && { openCases: sum('clarification').clarification }),
        routes: routes
          .filter((route) => isWorthListing(route, services) || Object.values(route.counts).some(Boolean))
          .map(({ id, name, kind, team = null }) => ({ id, name, kind, team }))
          .sort((a, b) => a.name.localeCompare(b.name)),
      };
    },
  }),
  downloadEndpoint('GET metrics', PROMETHEUS_TEXT, {
    summary: 'Serve metrics for Prometheus',
    access: read('history'),
    async handle(_input, context) {
      const { services } = context;
      const [known, targets] = await Promise.all([knownRoutes(services), storedTargets(services)]);
      // Whoever has paused a connection knows of its outage, and no probe can end that meanwhile.
      const isDown = ({ target }: { target: string }): boolean =>
        Boolean(targets.get(target)?.outage) && !isPaused(targets.get(partsOfTarget(target).owner)?.pause, Date.now());
      const routes = known.map((route) => ({
        ...route,
        ...stateOf(route, services),
        isDown: route.target.outage !== null || parkedOn(route).some(isDown),
      }));
      const ofRoutes = metricsText(routes, await services.engine.read('oldestWaiting'), Date.now());
      return ofRoutes + connectionMetrics(await connectionViews(context));
    },
  }),
];
