import { clearBacklog } from '../../engine/clarification';
import { problem, ProblemError } from '../../model/problem';
import type { RouteState } from '../../model/routes';
import type { RouteView } from '../../model/views';
import { full, read } from '../access';
import { actorOf } from '../actor';
import { call, type Context } from '../call';
import { about, COUNT, FLAG, listOf, NAME, NOTE, shape } from '../schema';
import { isWorthListing, routeViews } from '../views/execution';
import { ROUTE_STATE } from '../views/schemas';

interface Clearing {
  id: string;
  to?: string;
  note?: string | null;
}

async function findRoute(id: string, { services }: Context): Promise<RouteState> {
  const route = (await services.engine.read('allRoutes')).find((known) => known.id === id);
  if (!route) throw new ProblemError(problem('data', 'route-not-found', { id }));
  return route;
}

const show = async (id: string, context: Context): Promise<RouteView | undefined> =>
  (await routeViews([await findRoute(id, context)], context))[0];

async function clear({ id, to, note }: Clearing, context: Context): Promise<{ count: number }> {
  await findRoute(id, context);
  return { count: await clearBacklog(context.services.engine, id, to, actorOf(context, note)) };
}

export const routeCalls = [
  call({
    method: 'GET',
    path: 'routes',
    summary: 'List the dispatches and routes, by name',
    access: read('execution'),
    answer: shape({ items: listOf(ROUTE_STATE), next: { type: 'null' } }),
    async handle(_input, context) {
      const { services } = context;
      const routes = (await services.engine.read('allRoutes')).filter((route) => isWorthListing(route, services));
      routes.sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
      return { items: await routeViews(routes, context), next: null };
    },
  }),
  call({
    method: 'PUT',
    path: 'routes/:id/automation',
    summary: 'Switch a route’s automation on or off',
    access: full('execution'),
    input: { on: FLAG },
    required: ['on'],
    answer: ROUTE_STATE,
    async handle({ id, on }: { id: string; on: boolean }, context) {
      await findRoute(id, context);
      await context.services.engine.commit('setAutomation', { route: id, on });
      return show(id, context);
    },
  }),
  call({
    method: 'PUT',
    path: 'routes/:id/cursor',
    summary: 'Set a route’s cursor back',
    access: full('execution'),
    input: { value: about('An earlier value, or null to clear it', { type: ['string', 'number', 'null'] }) },
    required: ['value'],
    answer: ROUTE_STATE,
    async handle({ id, value }: { id: string; value: unknown }, context) {
      await findRoute(id, context);
      await context.services.runs.setCursor(id, value);
      return show(id, context);
    },
  }),
  call({
    method: 'POST',
    path: 'routes/:id/backlog/move',
    summary: 'Send a route’s waiting operations to another route',
    access: full('execution'),
    input: { to: NAME, note: NOTE },
    required: ['to'],
    answer: shape({ count: COUNT }),
    handle: clear,
  }),
  call({
    method: 'POST',
    path: 'routes/:id/backlog/close',
    summary: 'Give a route’s waiting operations up',
    access: full('execution'),
    input: { note: NOTE },
    answer: shape({ count: COUNT }),
    handle: clear,
  }),
];
