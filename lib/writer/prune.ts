// Retention. A cursor passes each operation once, in the order of arrival. A record that must be kept gets a retention
// hold, and is looked at again only when the operation that needs it has ended and the retention period has passed.
import type { PruneRequest } from '../model/batch';
import { countUnlisted } from '../model/routes';
import { stepBodyId } from '../model/steps';
import { countWaiting, isFinished, LANES, type Operation } from '../model/work';
import { deleteRows } from '../store/bulk';
import * as history from '../store/history';
import { minuteOf, type Ledger } from '../store/ledger';
import type { RetentionCursor } from '../store/tables';
import { removeSignals } from '../store/waits';
import { timeForRetention } from './clock';
import { loadRetentionGroups } from './retention-groups';

const RUNS_PER_PRUNE = 20;

/** A time in the future comes from a clock that was wrong, and must not stop the cursor until then. */
const isRecent = ({ now }: Ledger, time: number, cutoff: number): boolean => time >= cutoff && time <= now;

/** Advances the cursor, and returns the ids of the records that it has passed. */
async function advance(ledger: Ledger, cursor: RetentionCursor, cutoff: number, limit: number): Promise<number[]> {
  const bodies: number[] = [];
  // Usually nothing is old enough, and the first row shows that.
  for (const count of [1, limit - 1]) {
    const operations = await history.operationsAfter(ledger.tx, cursor.operation, count);
    for (const { id, body, createdAt, updatedAt } of operations) {
      if (isRecent(ledger, Math.min(createdAt, updatedAt), cutoff)) return bodies;
      cursor.operation = id;
      if (body === id) bodies.push(id);
    }
  }
  return bodies;
}

/** Takes removed operations off the routes' counts and the chart. A run's counts say what it did, so they stay. */
async function uncount(ledger: Ledger, removed: Operation[], limit: number): Promise<void> {
  await ledger.routes.load(removed.map(({ route }) => route));
  for (const { route, status, listed } of removed) {
    ledger.routes.get(route).counts[status] -= 1;
    if (!listed) countUnlisted(ledger.routes.get(route), status, -1);
  }
  const alike = Map.groupBy(removed, ({ createdAt, status, route }) => `${minuteOf(createdAt)} ${status} ${route}`);
  const changes = [...alike.values()].map((group) => {
    const [{ createdAt, route, status }] = group as [Operation];
    const listed = group.filter((operation) => operation.listed).length;
    return { minute: minuteOf(createdAt), route, status, count: -group.length, listed: -listed };
  });
  await history.lowerTallies(ledger.tx, changes);

  // A deleted route never claims again, so the queue entries of its closed backlog are removed here.
  for (const route of new Set(removed.map(({ route: id }) => ledger.routes.get(id)))) {
    for (const lane of countWaiting(route.counts) === 0 ? LANES : []) {
      if (route.lanes[lane] > 0) for (const id of await ledger.take(route, lane, limit)) ledger.release(id);
    }
  }
}

/**
 * Removes a run with its last operation or, if it has none, when the cursor reaches it. Returns whether more runs may
 * be due.
 */
async function pruneRuns(
  ledger: Ledger,
  cursor: RetentionCursor,
  cutoff: number,
  removed: Operation[],
): Promise<boolean> {
  const { tx } = ledger;
  const gone: number[] = [];
  for (const run of new Set(removed.flatMap(({ run: id }) => id ?? []))) {
    if (run <= cursor.run && !(await history.hasOperations(tx, run))) gone.push(run);
  }
  let passed = 0;
  for (const { id, status, startedAt, endedAt } of await history.runsAfter(tx, cursor.run, RUNS_PER_PRUNE)) {
    if (status === 'reading' || isRecent(ledger, startedAt, cutoff)) break;
    if (!(await history.hasOperations(tx, id))) {
      if (isRecent(ledger, endedAt ?? startedAt, cutoff)) break;
      gone.push(id);
    }
    cursor.run = id;
    passed += 1;
  }
  await deleteRows(tx, 'runs', gone);
  return passed === RUNS_PER_PRUNE;
}

/** Must come before all commands of its transaction, since it works on the saved rows. Returns whether there is more to do. */
export async function prune(ledger: Ledger, { retention, limit }: PruneRequest): Promise<boolean> {
  const { tx, totals } = ledger;
  const cutoff = Math.max(0, Math.floor(timeForRetention(ledger) - retention));
  const cursor = (totals.sweep ??= { operation: 0, run: 0, awaited: 0 });
  const from = cursor.operation;
  const due = await history.holdsEndedBefore(tx, cutoff, limit);
  const groups = await loadRetentionGroups(ledger, [...due, ...(await advance(ledger, cursor, cutoff, limit))]);

  const { expired = [], held = [] } = Object.groupBy(groups, ({ endedAt }) =>
    (endedAt ?? cutoff) < cutoff ? 'expired' : 'held',
  );
  for (const { waitsFor } of held) cursor.awaited = Math.max(cursor.awaited, waitsFor ?? 0);
  await history.putHolds(
    tx,
    held.map(({ id, endedAt, waitsFor }) => ({ id, endedAt, waitsFor })),
  );
  const removed = expired.flatMap(({ members }) => members);
  await history.removeRecords(
    tx,
    [...expired.map(({ id }) => id), ...removed.filter(({ detail }) => detail !== null).map(stepBodyId)],
    removed.map(({ id }) => id),
  );
  await uncount(ledger, removed, limit);

  const moreRuns = await pruneRuns(ledger, cursor, cutoff, removed);
  const moreSignals = await removeSignals(tx, cutoff, limit);
  const moreBulks = await history.removeOldestBulk(tx, cutoff);
  return due.length === limit || cursor.operation - from >= limit || moreRuns || moreBulks || moreSignals;
}

/** Must come last in every transaction. Starts the retention period of each hold whose operation has just ended. */
export async function releaseRetentionHolds({ tx, totals, operations, now }: Ledger): Promise<void> {
  const awaited = totals.sweep?.awaited ?? 0;
  if (awaited === 0) return;
  const ended = operations.all().filter(({ id, status }) => id <= awaited && isFinished(status));
  await history.releaseHolds(
    tx,
    ended.map(({ id }) => id),
    now,
  );
}
