// A bulk action's steps are stored in the same commit as its progress, and only for the instance that holds its lease.
// So no crash, takeover or cancellation can make it act twice, or lose count.
import {
  onlyDecides,
  positionOf,
  type Bulk,
  type BulkEnding,
  type BulkLease,
  type BulkStep,
} from '../../model/cases/bulk';
import { needsOwnDecision } from '../../model/cases/cases';
import { problem, ProblemError } from '../../model/problems/problem';
import { problemTraits } from '../../model/problems/traits';
import { deleteRows } from '../../store/bulk';
import { newerRecord } from '../../store/statements/key-history';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { loadFor } from '../accept/accept';
import { loadKeyQueues } from '../ordering/key-queues';
import { keepsEveryRecord } from '../ordering/newer-wins';
import type { Command, Transaction } from '../transaction';
import { approve, close, reprocess } from './actions';
import { resend } from './resend';

const LEASE = 15_000;
/** What a bulk action did stays in the trails of its cases, so only the latest ones are kept. */
const KEPT = 1000;

async function findBulk(db: UnitOfWork, id: number): Promise<Bulk> {
  const bulk = await db.table(mappings.bulks).find(id);
  if (!bulk) throw new ProblemError(problem('data', 'bulk-not-found', { id }));
  return bulk;
}

/** Returns the bulk action if it still runs, and is this instance's. */
async function renew(db: UnitOfWork, { id, owner }: BulkLease): Promise<Bulk | undefined> {
  const bulk = await db.table(mappings.bulks).find(id);
  if (bulk?.status !== 'running' || bulk.owner !== owner) return undefined;
  bulk.aliveUntil = db.now + LEASE;
  return bulk;
}

async function end(db: UnitOfWork, bulk: Bulk, ending: BulkEnding): Promise<void> {
  Object.assign(bulk, ending, { owner: undefined, correction: undefined, aliveUntil: db.now });
  const selections = db.table(mappings.selections);
  const unsaved = selections.peek(bulk.id);
  if (unsaved) selections.remove(unsaved);
  else await deleteRows(db.tx, 'selections', [bulk.id]);
}

export const startBulk: Command<'startBulk'> = {
  async apply({ db }, { action, ids, routes = [], actor, owner, resendsWrites, correction }) {
    const bulks = db.table(mappings.bulks);
    const id = db.nextId('bulks');
    const old = await bulks.find(id - KEPT);
    if (old && old.owner === undefined) bulks.remove(old);
    const bulk = bulks.put({
      id,
      action,
      status: 'running',
      total: ids.length,
      resendsWrites,
      correction,
      done: 0,
      passed: 0,
      owner,
      aliveUntil: db.now + LEASE,
      progress: { succeeded: 0, failed: 0, skipped: 0, pending: [], waveSize: 1 },
      actor,
      routes: JSON.stringify(routes),
      startedAt: db.now,
    });
    db.table(mappings.selections).put({ id, ids });
    if (ids.length === 0) await end(db, bulk, { status: 'completed' });
    return bulk;
  },
};

export const adoptBulk: Command<'adoptBulk'> = {
  async apply({ db }, { id, owner, alone }) {
    const bulk = await findBulk(db, id);
    // A lease that reaches too far stems from a clock that has since been set back.
    const isHeld = bulk.aliveUntil > db.now && bulk.aliveUntil <= db.now + 2 * LEASE;
    if (bulk.status === 'running' && (alone || !isHeld)) bulk.owner = owner;
    return renew(db, { id, owner });
  },
};

export const releaseBulk: Command<'releaseBulk'> = {
  async apply({ db }, lease) {
    const bulk = await renew(db, lease);
    if (bulk) bulk.aliveUntil = db.now;
  },
};

/** Whether resending it would leave the target with an older record than it has, or is about to get. */
async function wouldOverwrite(db: UnitOfWork, bulk: Bulk, id: number): Promise<boolean> {
  const operation = db.operations.peek(id);
  if (!operation?.key) return false;
  if (db.routes.get(operation.route).policy.order === 'none' || !keepsEveryRecord(db, operation)) return false;
  const newer = await newerRecord(db.tx, operation, bulk.startedAt ?? 0);
  if (newer === undefined) return false;
  return !(await db.table(mappings.selections).find(bulk.id))?.ids.includes(newer);
}

/** Returns whether it has acted. */
async function takeStep(
  transaction: Transaction,
  bulk: Bulk,
  { id, arrivals, rest, edited }: BulkStep,
): Promise<boolean> {
  const { db } = transaction;
  const { action, progress, actor = {} } = bulk;
  if (onlyDecides(action)) {
    const { code } = await (action === 'approve' ? approve : close).apply(transaction, { id, actor });
    if (action === 'close' && code === 'approval') bulk.rejected = (bulk.rejected ?? 0) + 1;
    progress.succeeded += 1;
  } else if (!arrivals) return false;
  else if (action !== 'resend') {
    if (action === 'reprocess' && !bulk.resendsWrites && needsOwnDecision(db.cases.peek(id))) return false;
    await reprocess.apply(transaction, {
      inBulk: true,
      id,
      arrivals,
      rest,
      action: action === 'confirm' ? 'confirmed' : edited ? 'edited' : 'reprocessed',
      edited,
      fromStart: edited !== undefined,
      actor,
    });
    progress.pending.push({ case: id });
  } else if (await wouldOverwrite(db, bulk, id)) return false;
  else {
    const { id: first } = await resend.apply(transaction, { id, arrivals, rest, actor, inBulk: true });
    progress.pending.push({ first, last: db.peekId('operations') - 1 });
  }
  return true;
}

/** Loads at once what the steps would load one by one, each with a round trip while the write lock is held. */
async function loadForSteps(transaction: Transaction, { action }: Bulk, work: BulkStep[]): Promise<void> {
  const { db } = transaction;
  const ids = work.map(({ id }) => id);
  const operations = action === 'resend' ? ids : (await db.cases.load(ids)).map(({ operation }) => operation);
  await db.loadOperations(operations);
  await loadKeyQueues(db, operations);
  if (action === 'reprocess' || action === 'confirm') {
    await db.attempts.loadBy('operation', operations);
    await db.loadWrites(operations);
  }
  await loadFor(
    transaction,
    work.flatMap(({ arrivals = [] }) => arrivals),
  );
}

export const advanceBulk: Command<'advanceBulk'> = {
  async apply(transaction, { position, work, ...lease }) {
    const { db } = transaction;
    const bulk = await renew(db, lease);
    if (!bulk || positionOf(bulk) !== position) return undefined;
    await loadForSteps(transaction, bulk, work);
    for (const step of work) {
      try {
        bulk[(await takeStep(transaction, bulk, step)) ? 'done' : 'passed'] += 1;
      } catch (error) {
        if (!(error instanceof ProblemError)) throw error;
        if (!problemTraits(error).nothingToActOn) {
          await end(db, bulk, { status: 'halted', problem: error.problem });
          return undefined;
        }
        bulk.passed += 1;
      }
    }
    return bulk;
  },
};

export const saveBulk: Command<'saveBulk'> = {
  async apply({ db }, { progress, ending, ...lease }) {
    const bulk = await renew(db, lease);
    if (bulk && progress) bulk.progress = progress;
    if (bulk && ending) await end(db, bulk, ending);
    return bulk;
  },
};

export const cancelBulk: Command<'cancelBulk'> = {
  async apply({ db }, { id, user }) {
    const bulk = await findBulk(db, id);
    if (bulk.status !== 'running') throw new ProblemError(problem('data', 'bulk-ended', { id }));
    bulk.cancelledBy = user;
    await end(db, bulk, { status: 'cancelled' });
    return bulk;
  },
};
