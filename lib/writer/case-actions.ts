// What a person does about cases, and about work that its route will never take.
import { problem, ProblemError } from '../model/problem';
import type { Actor, Case, Operation } from '../model/work';
import { loadFor, store, type Arrival, type Receipt, type Source } from './accept';
import { changeCase } from './cases';
import { finish, withdraw } from './key-queues';
import type { Command, Transaction } from './transaction';

/** Causes after which the target may have acted all the same. */
const IN_DOUBT = new Set([
  'attempt-failed',
  'attempts-exhausted',
  'crashes-process',
  'failed-after-completion',
  'reply-unreadable',
]);

/** Refuses unless the case is open, and says who came first. */
export function checkOpen(item: Case | undefined, id: number): asserts item is Case {
  if (!item) throw new ProblemError(problem('data', 'case-not-found', { id }));
  if (item.status === 'open') return;
  const user = item.detail.trail.findLast((entry) => entry.user)?.user;
  const because = user ? [problem('data', 'case-taken-by', { user })] : [];
  throw new ProblemError(
    problem('data', 'case-not-open', { id }, [problem('data', `case-is-${item.status}`), ...because]),
  );
}

async function findOpen({ ledger }: Transaction, id: number): Promise<[Case, Operation]> {
  const item = await ledger.cases.find(id);
  checkOpen(item, id);
  await ledger.loadOperations([item.operation]);
  return [item, ledger.operations.get(item.operation)];
}

/** Stores arrivals in an operation's place. The first takes over its case and its place in line. */
async function standIn(
  transaction: Transaction,
  arrivals: Arrival[],
  reprocesses: NonNullable<Source['reprocesses']>,
): Promise<Receipt[]> {
  const { parent, run } = reprocesses.operation;
  await loadFor(transaction, arrivals);
  const receipts: Receipt[] = [];
  for (const [index, arrival] of arrivals.entries()) {
    receipts.push(
      await store(transaction, arrival, { parent, run, manual: true, ...(index === 0 && { reprocesses }) }),
    );
  }
  await finish(transaction, reprocesses.operation, 'failed', 'reprocessed');
  return receipts;
}

export interface Reprocessing {
  id: number;
  arrivals: Arrival[];
  action: 'reprocessed' | 'edited' | 'moved';
  actor: Actor;
}

export const reprocess: Command<Reprocessing, { item: Case; receipts: Receipt[] }> = {
  async apply(transaction, { id, arrivals, action, actor }) {
    const [item, operation] = await findOpen(transaction, id);
    item.reprocessedAs = transaction.ledger.peekId('operations');
    changeCase(transaction, item, 'reprocessing', { action, ...actor, operation: item.reprocessedAs });
    // The same key lets the target recognise what it has booked already. After a refusal or an edit it would only
    // make the target repeat its old answer.
    const inDoubt = action !== 'edited' && IN_DOUBT.has(item.code);
    const handsOver = transaction.ledger.routes.get(operation.route).kind === 'dispatch';
    const idempotencyKey = inDoubt || handsOver ? operation.idempotencyKey : undefined;
    return { item, receipts: await standIn(transaction, arrivals, { operation, caseId: id, idempotencyKey }) };
  },
};

export const close: Command<{ id: number; actor: Actor }, Case> = {
  async apply(transaction, { id, actor }) {
    const [item, operation] = await findOpen(transaction, id);
    await finish(transaction, operation, 'failed', 'closed', actor);
    return item;
  },
};

/** Moves waiting operations to another route or, with no arrivals, closes them. Answers how many were still waiting. */
export const clearBacklog: Command<{ work: { id: number; arrivals?: Arrival[] }[]; actor: Actor }, number> = {
  async apply(transaction, { work, actor }) {
    const { ledger } = transaction;
    await ledger.loadOperations(work.map(({ id }) => id));
    let cleared = 0;
    for (const { id, arrivals } of work) {
      const operation = ledger.operations.peek(id);
      if (operation?.status !== 'queued' && operation?.status !== 'retrying') continue;
      const { caseId, idempotencyKey } = operation;
      if (arrivals) await standIn(transaction, arrivals, { operation, caseId, idempotencyKey });
      else await withdraw(transaction, operation, 'failed', 'closed', actor);
      cleared += 1;
    }
    return cleared;
  },
};
