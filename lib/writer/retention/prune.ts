// Retention. A cursor passes each operation once, in the order of arrival. A record that must be kept gets a retention
// hold, and is looked at again only when the operation that needs it has ended and the retention period has passed.
import type { PruneRequest } from '../../model/protocol/commit';
import { isFinished, type Operation } from '../../model/work/operations';
import { deleteRows } from '../../store/bulk';
import * as history from '../../store/statements/history';
import { loadRetentionGroups } from '../../store/statements/retention-groups';
import { removeOldSignals } from '../../store/statements/signals';
import { removeTopics } from '../../store/statements/topics';
import type { RetentionCursor } from '../../store/tables';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { dropAbsentListeners } from '../alerts/alerts';
import { timeForRetention } from '../commit/clock';
import { removeOperations } from './remove';

const RUNS_PER_PRUNE = 20;

export interface Pruned {
  /** There is more to do. */
  behind: boolean;
  /** If it has removed something: the time before which that had ended. */
  cutoff?: number;
}

/** A time in the future comes from a clock that was wrong, and must not stop the cursor until then. */
const isRecent = ({ now }: UnitOfWork, time: number, cutoff: number): boolean => time >= cutoff && time <= now;

/** Advances the cursor, and returns the ids of the records that it has passed. */
async function advance(db: UnitOfWork, cursor: RetentionCursor, cutoff: number, limit: number): Promise<number[]> {
  const bodies: number[] = [];
  // Usually nothing is old enough, and the first row shows that.
  for (const count of [1, limit - 1]) {
    const operations = await history.operationsAfter(db.tx, cursor.operation, count);
    for (const { id, body, createdAt, updatedAt } of operations) {
      if (isRecent(db, Math.min(createdAt, updatedAt), cutoff)) return bodies;
      cursor.operation = id;
      if (body === id) bodies.push(id);
    }
  }
  return bodies;
}

/** Removes a run with its last operation or, if it has none, when the cursor reaches it. */
async function pruneRuns(
  db: UnitOfWork,
  cursor: RetentionCursor,
  cutoff: number,
  removed: Operation[],
): Promise<{ gone: number; more: boolean }> {
  const { tx } = db;
  const gone: number[] = [];
  for (const run of new Set(removed.flatMap(({ run: id }) => id ?? []))) {
    if (run <= cursor.run && !(await history.hasOperations(tx, run))) gone.push(run);
  }
  let passed = 0;
  for (const { id, status, startedAt, endedAt } of await history.runsAfter(tx, cursor.run, RUNS_PER_PRUNE)) {
    if (status === 'reading' || isRecent(db, startedAt, cutoff)) break;
    if (!(await history.hasOperations(tx, id))) {
      if (isRecent(db, endedAt ?? startedAt, cutoff)) break;
      gone.push(id);
    }
    cursor.run = id;
    passed += 1;
  }
  await deleteRows(tx, 'runs', gone);
  await deleteRows(tx, 'runKeys', gone, 'run');
  return { gone: gone.length, more: passed === RUNS_PER_PRUNE };
}

/** Must come before all commands of its transaction, since it works on the saved rows. */
export async function prune(db: UnitOfWork, { retention, limit }: PruneRequest): Promise<Pruned> {
  const { tx, totals } = db;
  const cutoff = Math.max(0, Math.floor(timeForRetention(db) - retention));
  const cursor = (totals.sweep ??= { operation: 0, run: 0, awaited: 0 });
  const from = cursor.operation;
  const due = await history.holdsEndedBefore(tx, cutoff, limit);
  const groups = await loadRetentionGroups(tx, [...due, ...(await advance(db, cursor, cutoff, limit))]);

  const { expired = [], held = [] } = Object.groupBy(groups, ({ endedAt }) =>
    (endedAt ?? cutoff) < cutoff ? 'expired' : 'held',
  );
  for (const { waitsFor } of held) cursor.awaited = Math.max(cursor.awaited, waitsFor ?? 0);
  await history.putHolds(
    tx,
    held.map(({ id, endedAt, waitsFor }) => ({ id, endedAt, waitsFor })),
  );
  const removed = expired.flatMap(({ members }) => members);
  await removeOperations(
    db,
    removed,
    expired.map(({ id }) => id),
  );
  await dropAbsentListeners(db, timeForRetention(db));

  const runs = await pruneRuns(db, cursor, cutoff, removed);
  const signals = await removeOldSignals(tx, cutoff, limit);
  const moreTopics = (await removeTopics(tx, cutoff, limit)) === limit;
  const moreBulks = await history.removeOldestBulk(tx, cutoff);
  const behind =
    due.length === limit || cursor.operation - from >= limit || runs.more || moreBulks || signals === limit;
  return {
    behind: behind || moreTopics,
    cutoff: removed.length + runs.gone + signals > 0 || moreBulks ? cutoff : undefined,
  };
}

/** Must come last in every transaction. Starts the retention period of each hold whose operation has just ended. */
export async function releaseRetentionHolds({ tx, totals, operations, now }: UnitOfWork): Promise<void> {
  const awaited = totals.sweep?.awaited ?? 0;
  if (awaited === 0) return;
  const ended = operations.all().filter(({ id, status }) => id <= awaited && isFinished(status));
  await history.releaseHolds(
    tx,
    ended.map(({ id }) => id),
    now,
  );
}
