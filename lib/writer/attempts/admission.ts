// How many attempts a route may begin, from which lanes, and whether an operation taken from one may begin.
import type { Lane, Operation } from '../../model/work/operations';
import type { ParkingLane } from '../../model/work/targets/parking';
import type { RouteState } from '../../model/work/routes';
import { sampleUntried } from '../../store/statements/outages';
import { waitsForPredecessor } from '../deploy/succession';
import { isPastAStep } from '../operations/detail';
import { finish, isWithdrawn } from '../operations/finish';
import { leaveLane } from '../operations/status';
import { keyQueueOf } from '../ordering/key-queues';
import { holdBackOutdated } from '../ordering/newer-wins';
import { isNeedlessDeletion } from '../runs/source-keys';
import { allowedByRate, readyAt } from '../../model/work/targets/rate';
import { expireOutage } from '../targets/route-outage';
import type { Transaction } from '../transaction';

/** Bounds one transaction, however high `concurrency` is and however many stale queue entries wait. */
const MOST_AT_ONCE = 1000;
/** Its multiples spread evenly, however many are taken. */
const GOLDEN_SECTION = 0.382;

/** Every second probe is a sample from the whole backlog, since those at its front may all be bad records. */
const probesBySample = ({ target: { outage } }: RouteState): boolean =>
  outage !== null && (outage.probes ?? 0) % 2 === 0;

/** Live records go before those of a run, except in one commit of this many. */
const TURN_OF_RUNS = 5;

function laneOrder(route: RouteState, now: number): Lane[] {
  if (probesBySample(route)) return ['probe', 'manual', 'live', 'fresh', 'retry'];
  // An operation that has not failed yet says more about a target that may be down than one that has.
  const mayBeDown =
    route.target.outage !== null || (route.target.unavailableSince !== undefined && route.target.streak >= 2);
  const others: Lane[] = mayBeDown ? ['manual', 'probe', 'fresh', 'retry'] : ['manual', 'retry', 'probe', 'fresh'];
  return now % TURN_OF_RUNS === TURN_OF_RUNS - 1 ? [...others, 'live'] : ['live', ...others];
}

export const openLanes = (route: RouteState, now: number): Lane[] =>
  laneOrder(route, now).filter((lane) => route.lanes[lane] > 0 && (route.target.automation || lane === 'manual'));

/** `slotless` counts the running attempts that take no slot: idle ones, and those that are prefetched. */
export const freeSlots = ({ target, policy, counts, reordering }: RouteState, slotless: number): number =>
  reordering ? 0 : (target.outage ? 1 : policy.concurrency) - Math.max(0, counts.running - slotless);

export const notBefore = (route: RouteState): number => Math.max(readyAt(route), route.heldUntil ?? 0);

/** How many attempts may begin now, if `slots` are free. */
export function allowance(route: RouteState, now: number, slots = freeSlots(route, 0)): number {
  return now < notBefore(route) ? 0 : Math.min(slots, allowedByRate(route, now), MOST_AT_ONCE);
}

/** Ends an outage that has lasted too long or, if a sample is due, puts one into the lane for probes. */
export async function prepareProbe(transaction: Transaction, route: RouteState): Promise<void> {
  const { db } = transaction;
  expireOutage(transaction, route);
  const { lanes } = route;
  const { outage, automation } = route.target;
  if (!outage || !automation || !probesBySample(route) || lanes.probe > 0 || lanes.fresh < 2) return;
  if (allowance(route, db.now) < 1) return;
  const id = await sampleUntried(db.tx, route.id, 1 - ((((outage.probes ?? 0) / 2) * GOLDEN_SECTION) % 1));
  const operation = id === undefined ? undefined : await db.findOperation(id);
  if (operation?.lane !== 'fresh') return;
  Object.assign(operation, { lane: 'probe', dueAt: db.now });
  db.offer({ route: route.id, lane: 'probe', dueAt: db.now, operation: operation.id });
}

/** For an operation whose entry has been taken from `lane`. If it may not begin, it is dealt with here. */
export async function mayBegin(
  transaction: Transaction,
  operation: Operation,
  lane: Lane | ParkingLane,
): Promise<boolean> {
  const { db } = transaction;
  // A queue entry stays behind when its operation ends, or changes lanes, without being claimed.
  if (operation.lane !== lane) return false;
  if (isWithdrawn(db, operation)) {
    await finish(transaction, operation, 'skipped', 'cancelled');
    return false;
  }
  if (operation.detail !== null && (await isNeedlessDeletion(db, operation))) {
    await finish(transaction, operation, 'skipped', 'superseded');
    return false;
  }
  const route = db.routes.get(operation.route);
  const keyQueue = operation.inKeyQueue ? await keyQueueOf(db, operation) : undefined;
  if (keyQueue && operation.key !== null) {
    const isBehind =
      keyQueue.head !== operation.id ||
      ((route.predecessors ?? route.successor) !== undefined &&
        (await waitsForPredecessor(db, operation, operation.key)));
    // An older record has come since it was queued. That one's end queues it again.
    if (isBehind) leaveLane(db, operation);
    const mayBeOutdated = keyQueue.sentSequence && !isPastAStep(operation);
    if (isBehind || (mayBeOutdated && (await holdBackOutdated(transaction, keyQueue, operation)))) return false;
  }
  if (route.target.outage) route.target.outage.probes = (route.target.outage.probes ?? 0) + 1;
  return true;
}
