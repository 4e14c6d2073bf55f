import { Type } from '@sinclair/typebox';
import { closeBacklog, moveBacklog } from '../../cases/backlog';
import { about, FLAG, NAME, shape } from '../../model/api/json-schema';
import { CURSOR, type RouteView } from '../../model/api/views';
import { problem, ProblemError } from '../../model/problems/problem';
import type { RouteState } from '../../model/work/routes';
import { full, read } from '../access';
import { actorOf } from '../actor';
import type { Context } from '../context';
import { endpoint } from '../endpoint';
import { NOTE } from '../filters/parameters';
import { routeViewer } from '../views/execution';
import { isWorthListing, knownRoutes, savedRoute } from '../views/route-states';

async function findRoute(id: string, { services }: Context): Promise<RouteState> {
  const route = (await services.api.routes.read(services.engine)).find((known) => known.id === id);
  if (route) return route;
  // A route that has never run has nothing in the store to change.
  const isSaved = savedRoute(id, services) !== undefined;
  throw new ProblemError(isSaved ? services.engine.whyAbsent(id) : problem('data', 'route-not-found', { id }));
}

async function show(id: string, context: Context): Promise<RouteView> {
  const route = await findRoute(id, context);
  return (await routeViewer([route], await knownRoutes(context.services), context))(route);
}

/** Moves the route's waiting operations to the route `to` or, without one, closes them. */
async function clear(
  id: string,
  { to, note }: { to?: string; note?: string | null },
  context: Context,
): Promise<{ count: number }> {
  await findRoute(id, context);
  const [{ engine }, actor] = [context.services, actorOf(context, note)];
  return { count: await (to === undefined ? closeBacklog(engine, id, actor) : moveBacklog(engine, id, to, actor)) };
}

export const routeEndpoints = [
  endpoint('GET routes', {
    summary: 'List the dispatches and routes, by name',
    access: read('execution'),
    async handle(_input, context) {
      const { services } = context;
      const all = await knownRoutes(services);
      const routes = all.filter((route) => isWorthListing(route, services));
      routes.sort((a, b) => a.name.localeCompare(b.name) || a.id.localeCompare(b.id));
      return { items: routes.map(await routeViewer(routes, all, context)), next: null };
    },
    serialise: (list, { services }) => services.api.routes.toJson(list),
  }),
  endpoint('PUT routes/:id/automation', {
    summary: 'Switch a route’s automation on or off',
    access: full('execution'),
    body: shape({ on: FLAG }),
    async handle({ params: { id }, body: { on } }, context) {
      await findRoute(id, context);
      await context.services.engine.commit('setAutomation', { route: id, on });
      return show(id, context);
    },
  }),
  endpoint('PUT routes/:id/cursor', {
    summary: 'Set the cursor of a route’s trigger back',
    access: full('execution'),
    body: shape({
      value: about('An earlier value, or null to clear it', CURSOR),
      trigger: Type.Optional(about('The id of the trigger, where several have a cursor', NAME)),
    }),
    async handle({ params: { id }, body: { value, trigger } }, context) {
      await findRoute(id, context);
      await context.services.runs.setCursor(id, value, trigger);
      return show(id, context);
    },
  }),
  endpoint('POST routes/:id/backlog/move', {
    summary: 'Send a route’s waiting operations to another route',
    access: full('execution'),
    body: shape({ to: NAME, note: NOTE }),
    handle: ({ params, body }, context) => clear(params.id, body, context),
  }),
  endpoint('POST routes/:id/backlog/close', {
    summary: 'Give a route’s waiting operations up',
    access: full('execution'),
    body: shape({ note: NOTE }),
    handle: ({ params, body }, context) => clear(params.id, body, context),
  }),
];
