// Every change of an operation's status passes through here, so that the counters always agree with the rows.
import { detailOf, isFinished, isReplaced, type Lane, type Operation, type Status } from '../../model/work/operations';
import { isParked, type ParkingLane } from '../../model/work/targets/parking';
import type { RouteState } from '../../model/work/routes';
import { UNCHANGED_REASONS } from '../../model/work/source-keys';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { noteChangedText } from '../text-index/stale';
import { countInReport } from './figures';

/** After this many crashes in a row during its attempts, an operation is a suspect, and then becomes a case. */
const CRASHES_UNTIL_SUSPECT = 2;
export const CRASHES_UNTIL_CASE = 4;

function countAtStep(route: RouteState, operation: Operation, change: 1 | -1): void {
  const { id = '', name = '' } = detailOf(operation).checkpoint ?? {};
  const { [id]: before, ...others } = route.waitingAt ?? {};
  const total = (before?.count ?? 0) + change;
  route.waitingAt = total > 0 ? { ...others, [id]: { name, count: total } } : others;
}

/** Adds an operation to the counters of its present status, or takes it off. */
export function count(db: UnitOfWork, operation: Operation, change: 1 | -1): void {
  const { status } = operation;
  db.totals.seenAt = db.now;
  db.routes.get(operation.route).counts[status] += change;
  db.tally(operation, status, change);
  if (status === 'waiting' && operation.reason !== 'entry-missing')
    countAtStep(db.routes.get(operation.route), operation, change);
  if (!isFinished(status) && status !== 'clarification') db.totals.waiting += change;
  countInRun(db, operation, change);
  countInReport(db, operation, change);
}

/** A run counts records. One that was reprocessed or handed over is counted as the operations that it has become. */
export function countInRun(db: UnitOfWork, operation: Operation, change: 1 | -1): void {
  const { status, reason, listed, attempts } = operation;
  const run = db.runs.peek(operation.run);
  if (!run || isReplaced(operation)) return;
  const isOfDispatch = db.routes.get(operation.route).kind === 'dispatch';
  if (isOfDispatch && status === 'completed' && !listed) return;
  run.counts[status] += change;
  if (isOfDispatch && status !== 'completed' && status !== 'skipped') {
    const handOvers = (run.handOvers ??= { open: 0, failed: 0 });
    if (status !== 'clarification' && status !== 'failed') handOvers.open += change;
    else if (attempts > 0) handOvers.failed += change;
  }
  // A flow may give the same words as its reason.
  if (status !== 'skipped' || attempts > 0) return;
  if (reason === UNCHANGED_REASONS.delivered) run.unchanged += change;
  for (const state of ['waiting', 'clarification', 'closed'] as const) {
    if (reason === UNCHANGED_REASONS[state]) run.still = { ...run.still, [state]: (run.still?.[state] ?? 0) + change };
  }
}

function countParked(db: UnitOfWork, id: string, lane: ParkingLane, change: 1 | -1): void {
  const route = db.routes.get(id);
  const { [lane]: before = 0, ...others } = route.parked ?? {};
  const parked = before + change > 0 ? { ...others, [lane]: before + change } : others;
  route.parked = Object.keys(parked).length > 0 ? parked : undefined;
}

/** Like `enqueue`, for an operation that has just got its status. */
export function park(db: UnitOfWork, operation: Operation, lane: ParkingLane): void {
  operation.lane = lane;
  countParked(db, operation.route, lane, 1);
}

/** It then waits in its key queue, or gets another lane. */
export function leaveLane(db: UnitOfWork, operation: Operation): void {
  if (isParked(operation.lane)) countParked(db, operation.route, operation.lane, -1);
  operation.lane = null;
}

export function setStatus(db: UnitOfWork, operation: Operation, status: Status, reason: string | null = null): void {
  count(db, operation, -1);
  operation.listed = status === 'failed' && reason === 'reprocessed' ? 0 : 1;
  operation.status = status;
  if (reason !== null && reason !== operation.reason) noteChangedText(db, 'reasons', operation);
  operation.reason = reason;
  operation.updatedAt = db.now;
  leaveLane(db, operation);
  operation.dueAt = null;
  count(db, operation, 1);
}

/** Another operation stands for its record in History from now on. */
export function unlist(db: UnitOfWork, operation: Operation): void {
  db.tally(operation, operation.status, -1);
  countInReport(db, operation, -1);
  operation.listed = 0;
  db.tally(operation, operation.status, 1);
}

function laneOf(
  { crashes, manual, attempts, failures, run }: Operation,
  { target, lanes, hasRuns, keys }: RouteState,
): Lane {
  if (crashes >= CRASHES_UNTIL_SUSPECT) return 'suspect';
  if (manual) return 'manual';
  if (run === null && (hasRuns || keys) && failures === 0 && !target.outage) return 'live';
  if (attempts > 0) return 'retry';
  // A series of bad records looks like an outage. One new operation goes ahead of them, and shows whether it is one.
  return target.outage && lanes.probe === 0 ? 'probe' : 'fresh';
}

export function enqueue(db: UnitOfWork, operation: Operation, dueAt = db.now): void {
  const lane = laneOf(operation, db.routes.get(operation.route));
  leaveLane(db, operation);
  operation.lane = lane;
  operation.dueAt = dueAt;
  db.offer({ route: operation.route, lane, dueAt, operation: operation.id });
}
