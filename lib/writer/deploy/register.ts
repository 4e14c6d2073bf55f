import { problem, ProblemError } from '../../model/problems/problem';
import { newRouteState, type RouteDescription, type RouteState } from '../../model/work/routes';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { noteOrdering } from '../ordering/reorder';
import type { Command } from '../transaction';
import { dropEmptyPredecessors, findPredecessors, separate } from './succession';

/** Registers the dispatches and routes that an instance has. Their counts, automation and cursors stay as they were. */
export async function register(db: UnitOfWork, descriptions: RouteDescription[]): Promise<void> {
  await db.routes.load(descriptions.map(({ id }) => id));
  for (const description of descriptions) {
    const route = db.routes.peek(description.id) ?? newRouteState(description);
    // When `rate` is raised, the longer wait that the old rate has set must not apply any more.
    route.target.rateAt = Math.min(route.target.rateAt, db.now + 1000 / (description.policy.rate ?? Infinity));
    const registered = db.routes.put(Object.assign(route, description, { seenAt: db.now }));
    noteOrdering(db, registered);
    await dropEmptyPredecessors(db, registered);
  }
  const deployed = descriptions.map(({ id }) => db.routes.get(id));
  separate(db, deployed);
  await findPredecessors(db, deployed);
}

export async function findRoute(db: UnitOfWork, id: string): Promise<RouteState> {
  const route = await db.routes.find(id);
  if (!route) throw new ProblemError(problem('data', 'route-not-found', { id }));
  return route;
}

export const setAutomation: Command<'setAutomation'> = {
  async apply({ db }, { route: id, on }) {
    const route = await findRoute(db, id);
    route.target.automation = on;
    return route;
  },
};
