// Retention. A sweep passes each operation once, in the order of arrival. A record that it must leave becomes a
// leftover, and is looked at again only when what it waits for has ended and the period has passed once more.
import type { PruneStep } from '../model/batch';
import { countWaiting, isFinished, LANES, type Operation } from '../model/work';
import { deleteRows } from '../store/bulk';
import * as history from '../store/history';
import { minuteOf, type Ledger } from '../store/ledger';
import type { Sweep } from '../store/tables';
import { judgeFamilies } from './families';

const RUNS_PER_STEP = 20;

/** A time in the future comes of a clock that was wrong, and must not stop the sweep until then. */
const isRecent = ({ now }: Ledger, time: number, cutoff: number): boolean => time >= cutoff && time <= now;

/** Moves the sweep on, and answers the records that it has passed. */
async function pass(ledger: Ledger, sweep: Sweep, cutoff: number, limit: number): Promise<number[]> {
  const bodies: number[] = [];
  // Most steps find nothing to do, and one row tells.
  for (const count of [1, limit - 1]) {
    for (const { id, body, createdAt, updatedAt } of await history.operationsAfter(ledger.tx, sweep.operation, count)) {
      if (isRecent(ledger, Math.min(createdAt, updatedAt), cutoff)) return bodies;
      sweep.operation = id;
      if (body === id) bodies.push(id);
    }
  }
  return bodies;
}

/** A run's counts say what it did, so they stay as they are. */
async function uncount(ledger: Ledger, removed: Operation[], limit: number): Promise<void> {
  await ledger.routes.load(removed.map(({ route }) => route));
  for (const { route, status } of removed) ledger.routes.get(route).counts[status] -= 1;
  const alike = Map.groupBy(removed, ({ createdAt, status, route }) => `${minuteOf(createdAt)} ${status} ${route}`);
  const changes = [...alike.values()].flatMap(([first, ...others]) =>
    first
      ? { minute: minuteOf(first.createdAt), route: first.route, status: first.status, count: -1 - others.length }
      : [],
  );
  await history.lowerTallies(ledger.tx, changes);

  // A route that is gone never takes the tickets of its closed backlog.
  for (const route of new Set(removed.map(({ route: id }) => ledger.routes.get(id)))) {
    for (const lane of countWaiting(route.counts) === 0 ? LANES : []) {
      if (route.lanes[lane] > 0) for (const id of await ledger.take(route, lane, limit)) ledger.release(id);
    }
  }
}

/** A run goes with its last operation or, if it has none left when the sweep comes, then. Answers whether more may. */
async function pruneRuns(ledger: Ledger, sweep: Sweep, cutoff: number, removed: Operation[]): Promise<boolean> {
  const { tx } = ledger;
  const gone: number[] = [];
  for (const run of new Set(removed.flatMap(({ run: id }) => id ?? []))) {
    if (run <= sweep.run && !(await history.hasOperations(tx, run))) gone.push(run);
  }
  let passed = 0;
  for (const { id, status, startedAt, endedAt } of await history.runsAfter(tx, sweep.run, RUNS_PER_STEP)) {
    if (status === 'reading' || isRecent(ledger, startedAt, cutoff)) break;
    if (!(await history.hasOperations(tx, id))) {
      if (isRecent(ledger, endedAt ?? startedAt, cutoff)) break;
      gone.push(id);
    }
    sweep.run = id;
    passed += 1;
  }
  await deleteRows(tx, 'runs', gone);
  return passed === RUNS_PER_STEP;
}

/** Must come first in its transaction, since it works on the saved rows. Answers whether there is more to do. */
export async function prune(ledger: Ledger, { retention, limit }: PruneStep): Promise<boolean> {
  const { tx, totals } = ledger;
  const cutoff = Math.max(0, Math.floor(ledger.now - retention));
  const sweep = (totals.sweep ??= { operation: 0, run: 0, awaited: 0 });
  const from = sweep.operation;
  const due = await history.leftoversBefore(tx, cutoff, limit);
  const families = await judgeFamilies(ledger, [...due, ...(await pass(ledger, sweep, cutoff, limit))]);

  const { old = [], left = [] } = Object.groupBy(families, ({ endedAt }) =>
    (endedAt ?? cutoff) < cutoff ? 'old' : 'left',
  );
  for (const { waitsFor } of left) sweep.awaited = Math.max(sweep.awaited, waitsFor ?? 0);
  await history.putLeftovers(
    tx,
    left.map(({ id, endedAt, waitsFor }) => ({ id, endedAt, waitsFor })),
  );
  const removed = old.flatMap(({ members }) => members);
  await history.removeRecords(
    tx,
    old.map(({ id }) => id),
    removed.map(({ id }) => id),
  );
  await uncount(ledger, removed, limit);

  const moreRuns = await pruneRuns(ledger, sweep, cutoff, removed);
  const moreBulks = await history.removeOldestBulk(tx, cutoff);
  return due.length === limit || sweep.operation - from >= limit || moreRuns || moreBulks;
}

/** Must come last in every transaction: starts the period for the leftovers that waited for what has just ended. */
export async function releaseRetentionHolds({ tx, totals, operations, now }: Ledger): Promise<void> {
  const awaited = totals.sweep?.awaited ?? 0;
  if (awaited === 0) return;
  const ended = operations.all().filter(({ id, status }) => id <= awaited && isFinished(status));
  await history.releaseLeftovers(
    tx,
    ended.map(({ id }) => id),
    now,
  );
}
