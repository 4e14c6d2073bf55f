// What a person does about cases, and about work that its route will never take.
import type { Arrival, Receipt } from '../model/arrivals';
import { checkOpen } from '../model/cases';
import { problemTraits } from '../model/problem-traits';
import type { Attempt, Case, Operation } from '../model/work';
import { loadFor, storeArrival } from './accept';
import { changeCase } from './cases';
import type { Source } from './create';
import { finish, withdraw } from './key-queues';
import type { Command, Transaction } from './transaction';

async function findOpen({ ledger }: Transaction, id: number): Promise<[Case, Operation]> {
  const item = await ledger.cases.find(id);
  checkOpen(item, id);
  await ledger.loadOperations([item.operation]);
  return [item, ledger.operations.get(item.operation)];
}

/** Stores the arrivals that replace an operation. The first takes over its case and its position in the key queue. */
async function storeReplacements(
  transaction: Transaction,
  arrivals: Arrival[],
  reprocesses: NonNullable<Source['reprocesses']>,
): Promise<Receipt[]> {
  const { parent, run } = reprocesses.operation;
  await loadFor(transaction, arrivals);
  const receipts: Receipt[] = [];
  for (const [index, arrival] of arrivals.entries()) {
    receipts.push(
      await storeArrival(transaction, arrival, { parent, run, manual: true, ...(index === 0 && { reprocesses }) }),
    );
  }
  await finish(transaction, reprocesses.operation, 'failed', 'reprocessed');
  return receipts;
}

/** Only a refusal of all that an attempt has sent shows that the target has done nothing. */
const wasRefusedOutright = ({ outcome, detail }: Attempt): boolean =>
  outcome === 'clarify' && !detail?.late && (detail?.calls ?? []).every((call) => call.outcome === 'failed');

/** Whether a target may have acted under the operation's idempotency key, which it may have from one that it replaces. */
async function mayHaveActedOn({ ledger }: Transaction, last: Operation): Promise<boolean> {
  let operation: Operation | undefined = last;
  while (operation?.idempotencyKey === last.idempotencyKey) {
    for (let number = 1; number <= operation.attempts; number++) {
      const attempt = await ledger.findAttempt(operation.id, number);
      if (!attempt || !wasRefusedOutright(attempt)) return true;
    }
    if (operation.origin === null) return false;
    operation = await ledger.findOperation(operation.origin);
  }
  // Retention has removed what would tell.
  return operation === undefined;
}

export const reprocess: Command<'reprocess'> = {
  async apply(transaction, { id, arrivals, action, actor }) {
    const [item, operation] = await findOpen(transaction, id);
    item.reprocessedAs = transaction.ledger.peekId('operations');
    changeCase(transaction, item, 'reprocessing', { action, ...actor, operation: item.reprocessedAs });
    // The same idempotency key lets the target recognise what it has processed already. After a refusal or an edit it
    // would only make the target repeat its old reply.
    const mayHaveActed =
      action !== 'edited' && (problemTraits(item).mayHaveActed || (await mayHaveActedOn(transaction, operation)));
    const handsOver = transaction.ledger.routes.get(operation.route).kind === 'dispatch';
    const idempotencyKey = mayHaveActed || handsOver ? operation.idempotencyKey : undefined;
    return {
      item,
      receipts: await storeReplacements(transaction, arrivals, { operation, caseId: id, idempotencyKey }),
    };
  },
};

export const close: Command<'close'> = {
  async apply(transaction, { id, actor }) {
    const [item, operation] = await findOpen(transaction, id);
    await finish(transaction, operation, 'failed', 'closed', actor);
    return item;
  },
};

/** Moves waiting operations to another route or, with no arrivals, closes them. Returns how many were still waiting. */
export const clearBacklogChunk: Command<'clearBacklog'> = {
  async apply(transaction, { work, actor }) {
    const { ledger } = transaction;
    await ledger.loadOperations(work.map(({ id }) => id));
    let cleared = 0;
    for (const { id, arrivals } of work) {
      const operation = ledger.operations.peek(id);
      if (operation?.status !== 'queued' && operation?.status !== 'retrying') continue;
      const { caseId, idempotencyKey } = operation;
      if (arrivals) await storeReplacements(transaction, arrivals, { operation, caseId, idempotencyKey });
      else await withdraw(transaction, operation, 'failed', 'closed', actor);
      cleared += 1;
    }
    return cleared;
  },
};
