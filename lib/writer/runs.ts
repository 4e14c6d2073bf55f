// The life of a run in the store.
import { advanceCursor, earlierCursor, reachBack } from '../document/cursor';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { Run } from '../model/routes';
import { isBacklog, noCounts } from '../model/work';
import type { Ledger } from '../store/ledger';
import { readingRunIds, waitingIds } from '../store/queries/work';
import { loadFor, storeArrival } from './accept';
import { withdraw } from './finish';
import { findRoute } from './routes';
import type { Command } from './transaction';

/** A run that is reading its source fails if its instance sends no heartbeat for this many milliseconds. */
const LEASE = 10_000;
const CANCELLED_AT_ONCE = 1000;

function stopReading(ledger: Ledger, run: Run, cause?: Problem): void {
  const route = ledger.routes.get(run.route);
  if (route.reading === run.id) route.reading = null;
  run.status = cause ? 'failed' : 'processing';
  if (cause) Object.assign(run, { problem: cause, endedAt: ledger.now });
}

async function findRun(ledger: Ledger, id: number): Promise<Run> {
  const run = await ledger.runs.find(id);
  if (!run) throw new ProblemError(problem('data', 'run-not-found', { id }));
  await ledger.routes.load([run.route]);
  return run;
}

/** Returns null if a scheduled start is skipped. */
export const startRun: Command<'startRun'> = {
  async apply({ ledger }, { scheduledFor, cursorRules, ...request }) {
    const route = await findRoute(ledger, request.route);
    const busy = request.type !== 'keys' && route.reading !== null;
    if (scheduledFor !== undefined) {
      const fired = route.fired[request.trigger] ?? 0;
      const taken = fired >= scheduledFor && fired <= ledger.now + LEASE;
      if (!taken) route.fired[request.trigger] = scheduledFor;
      if (taken || busy || !route.automation) return null;
    }
    if (busy) throw new ProblemError(problem('flow', 'run-under-way', { id: route.reading ?? '' }));
    const run = ledger.runs.put({
      ...request,
      id: ledger.nextId('runs'),
      status: 'reading',
      since: request.type === 'incremental' ? reachBack(route.cursor, cursorRules) : null,
      pages: 0,
      page: { number: 0, askedAt: ledger.peekId('operations'), storedAt: ledger.peekId('operations') },
      counts: noCounts(),
      unchanged: 0,
      aliveUntil: ledger.now + LEASE,
      startedAt: ledger.now,
      endedAt: null,
    });
    route.hasRuns = true;
    if (run.type !== 'keys') route.reading = run.id;
    return run;
  },
};

/** Stores records of a run. Returns false, and stores nothing, while so much waits that live traffic needs the room. */
export const storeRecords: Command<'storeRecords'> = {
  async apply(transaction, { run: id, page = 0, arrivals }) {
    const { ledger } = transaction;
    // Records that arrive after the last page are still stored, because the cursor has passed them.
    const run = await findRun(ledger, id);
    if (run.problem) throw new ProblemError(run.problem);
    if (ledger.totals.waiting >= transaction.maxWaiting / 2 && run.type !== 'keys') return false;
    await loadFor(transaction, arrivals);
    const askedAt =
      (page > (run.page?.number ?? 0) ? run.page?.storedAt : run.page?.askedAt) ?? ledger.peekId('operations');
    const source = {
      run: id,
      readAt: askedAt,
      manual: run.startedBy === 'person',
      skipUnchanged: !run.force && run.type !== 'keys',
    };
    for (const arrival of arrivals) await storeArrival(transaction, arrival, source);
    run.page = { number: Math.max(page, run.page?.number ?? 0), askedAt, storedAt: ledger.peekId('operations') };
    return true;
  },
};

/** Only this command advances a route's cursor, and only if the run has stored every page of its source. */
export const endReading: Command<'endReading'> = {
  async apply({ ledger }, { run: id, pages, problem: cause, span, missingKeys, cursorRules }) {
    const run = await findRun(ledger, id);
    if (run.status !== 'reading') return run;
    Object.assign(run, { pages, missingKeys });
    const route = ledger.routes.get(run.route);
    if (!cause && run.type !== 'keys' && !run.keepsCursor) {
      run.cursorBefore = route.cursor;
      route.cursor = advanceCursor(route.cursor, span, cursorRules, { from: run.startedAt, to: ledger.now });
    }
    stopReading(ledger, run, cause);
    return run;
  },
};

/** Fails a run, and sets the cursor back: the next run must see the records that this one has not delivered. */
async function takeBack(ledger: Ledger, run: Run, cause: Problem): Promise<void> {
  const route = ledger.routes.get(run.route);
  if (run.cursorBefore !== undefined) route.cursor = earlierCursor(route.cursor, run.cursorBefore);
  // A later run that is still reading has also started past those records, and must not advance the cursor again.
  const later = route.reading === null || route.reading === run.id ? undefined : await findRun(ledger, route.reading);
  if (later?.type === 'incremental') later.keepsCursor = true;
  stopReading(ledger, run, cause);
}

/** For a failure that comes after its page was completed. What the run has stored is still processed. */
export const failRun: Command<'failRun'> = {
  async apply({ ledger }, { run: id, problem: cause }) {
    const run = await findRun(ledger, id);
    if (run.status !== 'failed') await takeBack(ledger, run, cause);
  },
};

/** Stops a run and withdraws some of its waiting operations. Returns whether more of them wait. */
export const cancelRun: Command<'cancelRun'> = {
  async apply(transaction, id) {
    const { ledger } = transaction;
    const run = await findRun(ledger, id);
    if (run.status === 'completed') throw new ProblemError(problem('data', 'run-ended', { id }));
    if (!run.cancelled) {
      run.cancelled = true;
      await takeBack(ledger, run, problem('flow', 'run-cancelled'));
    }
    const ids = await waitingIds(ledger.tx, { route: run.route, run: id, limit: CANCELLED_AT_ONCE });
    await ledger.loadOperations(ids);
    for (const operation of ids.map((waiting) => ledger.operations.get(waiting))) {
      if (isBacklog(operation.status)) {
        await withdraw(transaction, operation, 'skipped', 'cancelled');
      }
    }
    return ids.length === CANCELLED_AT_ONCE;
  },
};

export const setCursor: Command<'setCursor'> = {
  async apply({ ledger }, { route: id, expected, cursor }) {
    const route = await findRoute(ledger, id);
    if (route.reading !== null) throw new ProblemError(problem('flow', 'run-under-way', { id: route.reading }));
    if (route.cursor?.value !== expected?.value) throw new ProblemError(problem('data', 'cursor-moved'));
    route.cursor = cursor;
  },
};

/**
 * Renews the leases of the runs whose source this instance reads, and fails those whose lease has expired. After a
 * restart on a store that is not shared, all others fail at once.
 */
export async function renewRunLeases(ledger: Ledger, mine: number[], restarted: boolean): Promise<void> {
  for (const id of await readingRunIds(ledger.tx)) {
    const run = await findRun(ledger, id);
    if (run.status !== 'reading') continue;
    if (mine.includes(id)) run.aliveUntil = ledger.now + LEASE;
    else if (restarted || run.aliveUntil < ledger.now) stopReading(ledger, run, problem('system', 'reading-cut-off'));
  }
}
