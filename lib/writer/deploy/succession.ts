// A flow that is imported again gets new ids. The new dispatch or route then takes the place of the deleted one: it
// knows that one's delivery ids, and lets a key's older work there go first. In a rolling deploy both are at work for
// a while, so until one instance has both, this holds in either direction.
import { scopedId } from '../../model/work/ids';
import { sequenceOf, type Operation } from '../../model/work/operations';
import { ALL_WORK, type Predecessor, type RouteState } from '../../model/work/routes';
import { DELETED_AFTER } from '../../model/work/targets/parts';
import { allRoutes } from '../../store/queries/work';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { operationAt } from '../ordering/key-queues';

export async function loadPredecessors(db: UnitOfWork, routes: string[]): Promise<void> {
  const related = routes.flatMap((id) => {
    const { predecessors = [], successor = [] } = db.routes.get(id);
    return predecessors.map((each) => each.id).concat(successor);
  });
  await db.routes.load(related);
}

/** Call `loadPredecessors` first. One that has been deployed again beside it does not count. */
export function predecessorsOf(db: UnitOfWork, id: string): Predecessor[] {
  const { predecessors = [], successor, seenAt } = db.routes.get(id);
  const earlier = predecessors.filter((each) => each.upTo === ALL_WORK || db.routes.get(each.id).seenAt < seenAt);
  const next = successor === undefined ? undefined : db.routes.get(successor);
  const isMutual = next?.predecessors?.some((each) => each.id === id && each.upTo === ALL_WORK);
  return next && isMutual ? [...earlier, { id: next.id, upTo: ALL_WORK }] : earlier;
}

/** Routes that one instance has side by side are two routes from now on. */
export function separate(db: UnitOfWork, deployed: RouteState[]): void {
  const ids = new Set(deployed.map(({ id }) => id));
  for (const earlier of deployed.flatMap(({ predecessors = [] }) => predecessors))
    if (earlier.upTo === ALL_WORK && ids.has(earlier.id)) earlier.upTo = db.peekId('operations') - 1;
}

export async function succeed(
  db: UnitOfWork,
  route: RouteState,
  gone: RouteState,
  upTo = db.peekId('operations') - 1,
): Promise<void> {
  const inherited = [...(gone.predecessors ?? []).map((each) => ({ ...each })), { id: gone.id, upTo }];
  const isNew = ({ id }: Predecessor): boolean =>
    id !== route.id && !route.predecessors?.some((each) => each.id === id);
  route.predecessors = [...(route.predecessors ?? []), ...inherited.filter(isNew)];
  await loadPredecessors(db, [route.id]);
  for (const { id } of route.predecessors) {
    const earlier = db.routes.get(id);
    // Work that waits for the route is released through its successor, so a route has only one.
    const previous = await db.routes.find(earlier.successor ?? '');
    if (!previous || previous.seenAt < route.seenAt) earlier.successor = route.id;
    earlier.seenAt = Math.min(earlier.seenAt, route.seenAt - 1);
  }
}

/** A node without a name is registered under its id. */
const nameOf = ({ id, name, kind }: RouteState): string =>
  `${kind} ${name.endsWith(id) ? name.slice(0, -id.length) : name}`;

/** Lets each route that has had no work yet take the place of a deleted one of its name, unless several could. */
export async function findPredecessors(db: UnitOfWork, deployed: RouteState[]): Promise<void> {
  const added = deployed.filter(({ counts, predecessors }) => !predecessors && !Object.values(counts).some(Boolean));
  if (added.length === 0) return;
  const stored = await allRoutes(db.tx);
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
    const earlier = only && rivals.length + others.length === 0 && (await db.routes.find(only.id));
    if (route && earlier) await succeed(db, route, earlier, ALL_WORK);
  }
}

/** Forgets the predecessors of which History holds nothing any more. */
export async function dropEmptyPredecessors(db: UnitOfWork, route: RouteState): Promise<void> {
  if (!route.predecessors) return;
  await loadPredecessors(db, [route.id]);
  const mayHaveWork = ({ counts, seenAt }: RouteState, upTo: number): boolean =>
    Object.values(counts).some(Boolean) || (upTo === ALL_WORK && db.now - seenAt < DELETED_AFTER);
  const kept = route.predecessors.filter(({ id, upTo }) => mayHaveWork(db.routes.get(id), upTo));
  route.predecessors = kept.length > 0 ? kept : undefined;
}

/** Whether an older record of the operation's key is still unfinished on a predecessor. */
export async function waitsForPredecessor(db: UnitOfWork, operation: Operation, key: string): Promise<boolean> {
  await loadPredecessors(db, [operation.route]);
  for (const { id, upTo } of predecessorsOf(db, operation.route)) {
    if (db.routes.get(id).successor !== operation.route && db.routes.get(operation.route).successor !== id) continue;
    const head = await operationAt(db, (await db.keyQueues.find(scopedId(id, key)))?.head ?? null);
    if (head && sequenceOf(head) <= upTo && sequenceOf(head) < sequenceOf(operation)) return true;
  }
  return false;
}
