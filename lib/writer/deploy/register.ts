import { problem, ProblemError } from '../../model/problems/problem';
import { noCounts } from '../../model/work/operations';
import { DURATION_BUCKETS, type RouteDescription, type RouteState } from '../../model/work/routes';
import type { Ledger } from '../../store/ledger/ledger';
import { noteOrdering } from '../ordering/reorder';
import type { Command } from '../transaction';
import { dropEmptyPredecessors, findPredecessors } from './succession';

/** Registers the dispatches and routes that an instance has. Their counts, automation and cursors stay as they were. */
export async function register(ledger: Ledger, descriptions: RouteDescription[]): Promise<void> {
  await ledger.routes.load(descriptions.map(({ id }) => id));
  for (const description of descriptions) {
    const route = ledger.routes.peek(description.id) ?? {
      automation: true,
      counts: noCounts(),
      lanes: { suspect: 0, manual: 0, retry: 0, probe: 0, fresh: 0 },
      streak: 0,
      outage: null,
      outageExpired: false,
      rateAt: 0,
      durations: { buckets: [...DURATION_BUCKETS.map(() => 0), 0], sum: 0 },
      fired: {},
      reading: null,
    };
    // When `rate` is raised, the longer wait that the old rate has set must not apply any more.
    route.rateAt = Math.min(route.rateAt, ledger.now + 1000 / (description.policy.rate ?? Infinity));
    const registered = ledger.routes.put(Object.assign(route, description, { seenAt: ledger.now }));
    noteOrdering(ledger, registered);
    await dropEmptyPredecessors(ledger, registered);
  }
  await findPredecessors(
    ledger,
    descriptions.map(({ id }) => ledger.routes.get(id)),
  );
}

export async function findRoute(ledger: Ledger, id: string): Promise<RouteState> {
  const route = await ledger.routes.find(id);
  if (!route) throw new ProblemError(problem('data', 'route-not-found', { id }));
  return route;
}

export const setAutomation: Command<'setAutomation'> = {
  apply: async ({ ledger }, { route, on }) => Object.assign(await findRoute(ledger, route), { automation: on }),
};
