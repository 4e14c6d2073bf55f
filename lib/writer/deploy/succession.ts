// A flow that is imported again gets new ids. The new dispatch or route then takes the place of the deleted one: it
// knows that one's delivery ids, and lets a key's older work there go first.
import { scopedId } from '../../model/work/ids';
import { ageOf, type Operation } from '../../model/work/operations';
import type { Predecessor, RouteState } from '../../model/work/routes';
import type { Ledger } from '../../store/ledger/ledger';
import { allRoutes } from '../../store/queries/work';
import { operationAt } from '../ordering/key-queues';

export async function loadPredecessors(ledger: Ledger, routes: string[]): Promise<void> {
  await ledger.routes.load(routes.flatMap((id) => ledger.routes.get(id).predecessors?.map((each) => each.id) ?? []));
}

/** Call `loadPredecessors` first. One that has been deployed again does not count. */
export function predecessorsOf(ledger: Ledger, id: string): Predecessor[] {
  const { predecessors, seenAt } = ledger.routes.get(id);
  return predecessors?.filter((earlier) => ledger.routes.get(earlier.id).seenAt < seenAt) ?? [];
}

export async function succeed(ledger: Ledger, route: RouteState, gone: RouteState): Promise<void> {
  const inherited = [...(gone.predecessors ?? []), { id: gone.id, upTo: ledger.peekId('operations') - 1 }];
  const isNew = ({ id }: Predecessor): boolean =>
    id !== route.id && !route.predecessors?.some((each) => each.id === id);
  route.predecessors = [...(route.predecessors ?? []), ...inherited.filter(isNew)];
  await loadPredecessors(ledger, [route.id]);
  for (const { id } of route.predecessors) {
    const earlier = ledger.routes.get(id);
    // Work that waits for the route is released through its successor, so a route has only one.
    const previous = await ledger.routes.find(earlier.successor ?? '');
    if (!previous || previous.seenAt < route.seenAt) earlier.successor = route.id;
    earlier.seenAt = Math.min(earlier.seenAt, route.seenAt - 1);
  }
}

/** A node without a name is registered under its id. */
const nameOf = ({ id, name, kind }: RouteState): string =>
  `${kind} ${name.endsWith(id) ? name.slice(0, -id.length) : name}`;

/** Lets each route that has had no work yet take the place of a deleted one of its name, unless several could. */
export async function findPredecessors(ledger: Ledger, deployed: RouteState[]): Promise<void> {
  const added = deployed.filter(({ counts, predecessors }) => !predecessors && !Object.values(counts).some(Boolean));
  if (added.length === 0) return;
  const stored = await allRoutes(ledger.tx);
  const lastSeen = Math.max(...stored.map(({ seenAt }) => seenAt));
  const ids = new Set(deployed.map(({ id }) => id));
  const gone = Map.groupBy(
    // Without a name there is little to go by: only a dispatch counts, and only one that this very deploy has deleted.
    stored.filter(
      ({ id, name, kind, seenAt, successor }) =>
        !ids.has(id) && !successor && (!name.endsWith(id) || (kind === 'dispatch' && seenAt === lastSeen)),
    ),
    nameOf,
  );
  for (const [name, [route, ...rivals]] of Map.groupBy(added, nameOf)) {
    const [only, ...others] = gone.get(name) ?? [];
    const earlier = only && rivals.length + others.length === 0 && (await ledger.routes.find(only.id));
    if (route && earlier) await succeed(ledger, route, earlier);
  }
}

/** Forgets the predecessors of which History holds nothing any more. */
export async function dropEmptyPredecessors(ledger: Ledger, route: RouteState): Promise<void> {
  if (!route.predecessors) return;
  await loadPredecessors(ledger, [route.id]);
  const kept = route.predecessors.filter(({ id }) => Object.values(ledger.routes.get(id).counts).some(Boolean));
  route.predecessors = kept.length > 0 ? kept : undefined;
}

/** Whether an older record of the operation's key is still unfinished on a predecessor. */
export async function waitsForPredecessor(ledger: Ledger, operation: Operation, key: string): Promise<boolean> {
  await loadPredecessors(ledger, [operation.route]);
  for (const { id, upTo } of predecessorsOf(ledger, operation.route)) {
    if (ledger.routes.get(id).successor !== operation.route) continue;
    const head = await operationAt(ledger, (await ledger.keyQueues.find(scopedId(id, key)))?.head ?? null);
    if (head && ageOf(head) <= upTo && ageOf(head) < ageOf(operation)) return true;
  }
  return false;
}
