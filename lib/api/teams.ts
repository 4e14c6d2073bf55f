// Keeps a team's member to that team's routes. `perform` gives every handler a context from here, whose engine cannot
// read or reach any other route.
import { problem, ProblemError } from '../model/problems/problem';
import type { RouteState } from '../model/work/routes';
import { teamsWith, type Access } from './access';
import type { Context, Services } from './context';
import type { Endpoint } from './endpoint';

/** The context in which the caller has the access. It may be made of one for another access. */
export async function within(context: Context, access: Access): Promise<Context> {
  const teams = teamsWith(context.caller, access);
  const whole = context.whole ?? context.services;
  if (!teams) return { ...context, services: whole, whole };
  const routes = await whole.api.routes.read(whole.engine);
  // The store learns of a deploy only with the next commit.
  const teamOf = new Map([...routes, ...whole.engine.routes.values()].map(({ id, team = '' }) => [id, team]));
  const visible = [...teamOf].flatMap(([id, team]) => (teams.includes(team) ? id : []));
  const engine = whole.engine.confinedTo(visible, teams);
  return { ...context, services: Object.create(whole, { engine: { value: engine } }) as Services, whole };
}

/** Whether the operation exists on a route that the caller does not see. */
export async function isHiddenOperation(id: number, { services, whole }: Context): Promise<boolean> {
  if (!whole || !services.engine.visibleRoutes) return false;
  return (await whole.engine.read('routesById', { table: 'operations', ids: [id] })).size > 0;
}

export type Reader = Pick<RouteState, 'id' | 'hasRuns' | 'unread' | 'reading'>;

/** How the sources stand that are read for routes which the caller does not see. They may feed one that they do. */
export async function hiddenReaders({ services, whole }: Context): Promise<Reader[]> {
  const { visibleRoutes } = services.engine;
  if (!whole || !visibleRoutes) return [];
  return (await whole.api.routes.read(whole.engine))
    .filter(({ id }) => !visibleRoutes.includes(id))
    .map(({ id, hasRuns, unread, reading }) => ({ id, hasRuns, unread, reading }));
}

const NOT_FOUND = {
  cases: 'case-not-found',
  operations: 'operation-not-found',
  runs: 'run-not-found',
  routes: 'route-not-found',
} as const;

async function isVisible(
  kind: keyof typeof NOT_FOUND,
  id: string | number,
  { services: { engine } }: Context,
): Promise<boolean> {
  if (!engine.visibleRoutes) return true;
  if (kind === 'routes') return engine.visibleRoutes.includes(String(id));
  return (await engine.read('routesById', { table: kind, ids: [Number(id)] })).size > 0;
}

/** Commands go to the writer, which sees everything. So what a path names must be visible first. */
export async function checkVisible({ path, access }: Endpoint, id: string | number, context: Context): Promise<void> {
  const kind = Object.keys(NOT_FOUND).find((name) => path.startsWith(`${name}/`)) as keyof typeof NOT_FOUND | undefined;
  if (!kind || (await isVisible(kind, id, context))) return;
  const reading = access.map((needed) => needed.filter((permission) => !/^dispatch\..*\.write$/.test(permission)));
  const mayRead = await isVisible(kind, id, await within(context, reading));
  throw new ProblemError(
    mayRead
      ? problem('data', 'not-allowed', { needed: access.flat().join(' + ') })
      : problem('data', NOT_FOUND[kind], { id }),
  );
}
