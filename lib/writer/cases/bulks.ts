// A bulk action's steps are stored in the same commit as its progress, and only for the instance that holds its lease.
// So no crash, takeover or cancellation can make it act twice, or lose count.
import { positionOf, type Bulk, type BulkEnding, type BulkLease, type BulkStep } from '../../model/cases/bulk';
import { problem, ProblemError } from '../../model/problems/problem';
import { problemTraits } from '../../model/problems/traits';
import { deleteRows } from '../../store/bulk';
import type { Ledger } from '../../store/ledger/ledger';
import * as mappings from '../../store/ledger/mappings';
import { newerRecord } from '../../store/statements/key-history';
import { loadFor } from '../accept/accept';
import { loadKeyQueues } from '../ordering/key-queues';
import { keepsEveryRecord } from '../ordering/newer-wins';
import type { Command, Transaction } from '../transaction';
import { close, reprocess } from './actions';
import { resend } from './resend';

const LEASE = 15_000;
/** What a bulk action did stays in the trails of its cases, so only the latest ones are kept. */
const KEPT = 1000;

async function findBulk(ledger: Ledger, id: number): Promise<Bulk> {
  const bulk = await ledger.table(mappings.bulks).find(id);
  if (!bulk) throw new ProblemError(problem('data', 'bulk-not-found', { id }));
  return bulk;
}

/** Returns the bulk action if it still runs, and is this instance's. */
async function renew(ledger: Ledger, { id, owner }: BulkLease): Promise<Bulk | undefined> {
  const bulk = await ledger.table(mappings.bulks).find(id);
  if (bulk?.status !== 'running' || bulk.owner !== owner) return undefined;
  bulk.aliveUntil = ledger.now + LEASE;
  return bulk;
}

async function end(ledger: Ledger, bulk: Bulk, ending: BulkEnding): Promise<void> {
  Object.assign(bulk, ending, { owner: undefined, aliveUntil: ledger.now });
  const selections = ledger.table(mappings.selections);
  const unsaved = selections.peek(bulk.id);
  if (unsaved) selections.remove(unsaved);
  else await deleteRows(ledger.tx, 'selections', [bulk.id]);
}

export const startBulk: Command<'startBulk'> = {
  async apply({ ledger }, { action, ids, routes = [], actor, owner }) {
    const bulks = ledger.table(mappings.bulks);
    const id = ledger.nextId('bulks');
    const old = await bulks.find(id - KEPT);
    if (old && old.owner === undefined) bulks.remove(old);
    const bulk = bulks.put({
      id,
      action,
      status: 'running',
      total: ids.length,
      done: 0,
      passed: 0,
      owner,
      aliveUntil: ledger.now + LEASE,
      progress: { succeeded: 0, failed: 0, skipped: 0, pending: [], waveSize: 1 },
      actor,
      routes: JSON.stringify(routes),
      startedAt: ledger.now,
    });
    ledger.table(mappings.selections).put({ id, ids });
    if (ids.length === 0) await end(ledger, bulk, { status: 'completed' });
    return bulk;
  },
};

export const adoptBulk: Command<'adoptBulk'> = {
  async apply({ ledger }, { id, owner, alone }) {
    const bulk = await findBulk(ledger, id);
    // A lease that reaches too far stems from a clock that has since been set back.
    const isHeld = bulk.aliveUntil > ledger.now && bulk.aliveUntil <= ledger.now + 2 * LEASE;
    if (bulk.status === 'running' && (alone || !isHeld)) bulk.owner = owner;
    return renew(ledger, { id, owner });
  },
};

export const releaseBulk: Command<'releaseBulk'> = {
  async apply({ ledger }, lease) {
    const bulk = await renew(ledger, lease);
    if (bulk) bulk.aliveUntil = ledger.now;
  },
};

/** Whether resending it would leave the target with an older record than it has, or is about to get. */
async function wouldOverwrite(ledger: Ledger, bulk: Bulk, id: number): Promise<boolean> {
  const operation = ledger.operations.peek(id);
  if (!operation?.key) return false;
  if (ledger.routes.get(operation.route).policy.order === 'none' || !keepsEveryRecord(ledger, operation)) return false;
  const newer = await newerRecord(ledger.tx, operation, bulk.startedAt ?? 0);
  if (newer === undefined) return false;
  return !(await ledger.table(mappings.selections).find(bulk.id))?.ids.includes(newer);
}

/** Returns whether it has acted. */
async function takeStep(transaction: Transaction, bulk: Bulk, { id, arrivals }: BulkStep): Promise<boolean> {
  const { ledger } = transaction;
  const { action, progress, actor = {} } = bulk;
  if (!progress) return false;
  if (action === 'close') {
    await close.apply(transaction, { id, actor });
    progress.succeeded += 1;
  } else if (!arrivals) return false;
  else if (action === 'reprocess') {
    await reprocess.apply(transaction, { id, arrivals, action: 'reprocessed', actor });
    progress.pending.push({ case: id });
  } else if (await wouldOverwrite(ledger, bulk, id)) return false;
  else {
    const { id: first } = await resend.apply(transaction, { id, arrivals, actor, inBulk: true });
    progress.pending.push({ first, last: ledger.peekId('operations') - 1 });
  }
  return true;
}

/** Loads at once what the steps would load one by one, each with a round trip while the write lock is held. */
async function loadForSteps(transaction: Transaction, { action }: Bulk, work: BulkStep[]): Promise<void> {
  const { ledger } = transaction;
  const ids = work.map(({ id }) => id);
  const operations = action === 'resend' ? ids : (await ledger.cases.load(ids)).map(({ operation }) => operation);
  await ledger.loadOperations(operations);
  await loadKeyQueues(ledger, operations);
  if (action === 'reprocess') await ledger.attempts.loadBy('operation', operations);
  await loadFor(
    transaction,
    work.flatMap(({ arrivals = [] }) => arrivals),
  );
}

export const advanceBulk: Command<'advanceBulk'> = {
  async apply(transaction, { position, work, ...lease }) {
    const { ledger } = transaction;
    const bulk = await renew(ledger, lease);
    if (!bulk || positionOf(bulk) !== position) return undefined;
    await loadForSteps(transaction, bulk, work);
    for (const step of work) {
      try {
        bulk[(await takeStep(transaction, bulk, step)) ? 'done' : 'passed'] += 1;
      } catch (error) {
        if (!(error instanceof ProblemError)) throw error;
        if (!problemTraits(error).nothingToActOn) {
          await end(ledger, bulk, { status: 'halted', problem: error.problem });
          return undefined;
        }
        bulk.passed += 1;
      }
    }
    return bulk;
  },
};

export const saveBulk: Command<'saveBulk'> = {
  async apply({ ledger }, { progress, ending, ...lease }) {
    const bulk = await renew(ledger, lease);
    if (bulk && progress) bulk.progress = progress;
    if (bulk && ending) await end(ledger, bulk, ending);
    return bulk;
  },
};

export const cancelBulk: Command<'cancelBulk'> = {
  async apply({ ledger }, { id, user }) {
    const bulk = await findBulk(ledger, id);
    if (bulk.status !== 'running' || !bulk.progress) throw new ProblemError(problem('data', 'bulk-ended', { id }));
    bulk.cancelledBy = user;
    await end(ledger, bulk, { status: 'cancelled' });
    return bulk;
  },
};
