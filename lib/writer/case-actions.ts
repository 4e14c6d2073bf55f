// What a person does about cases.
import type { Arrival, Receipt } from '../model/arrivals';
import { checkOpen } from '../model/cases';
import type { Case, Operation } from '../model/work';
import { loadFor, storeArrival } from './accept';
import { changeCase } from './cases';
import type { Source } from './create';
import { mayHaveActedOn } from './effects';
import { finish } from './finish';
import { overrule } from './newer-wins';
import type { Command, Transaction } from './transaction';

async function findOpen({ ledger }: Transaction, id: number): Promise<[Case, Operation]> {
  const item = await ledger.cases.find(id);
  checkOpen(item, id);
  await ledger.loadOperations([item.operation]);
  return [item, ledger.operations.get(item.operation)];
}

/** Stores the arrivals that replace an operation. The first takes over its case and its position in the key queue. */
export async function storeReplacements(
  transaction: Transaction,
  arrivals: Arrival[],
  reprocesses: NonNullable<Source['reprocesses']>,
  { age, manual }: Required<Pick<Source, 'age' | 'manual'>>,
): Promise<Receipt[]> {
  const { parent, run } = reprocesses.operation;
  await loadFor(transaction, arrivals);
  const receipts: Receipt[] = [];
  for (const [index, arrival] of arrivals.entries()) {
    const source = { parent, run, age, manual, ...(index === 0 && { reprocesses }) };
    receipts.push(await storeArrival(transaction, arrival, source));
  }
  await finish(transaction, reprocesses.operation, 'failed', 'reprocessed');
  return receipts;
}

export const reprocess: Command<'reprocess'> = {
  async apply(transaction, { id, arrivals, action, actor }) {
    const { ledger } = transaction;
    const [item, operation] = await findOpen(transaction, id);
    item.reprocessedAs = ledger.peekId('operations');
    changeCase(transaction, item, 'reprocessing', { action, ...actor, operation: item.reprocessedAs });
    // The same idempotency key lets the target recognise what it has processed already. After nothing but refusals it
    // would only make the target repeat its old reply.
    const idempotencyKey = (await mayHaveActedOn(ledger, operation)) ? operation.idempotencyKey : undefined;
    const source = { age: await overrule(ledger, operation), manual: true };
    const receipts = await storeReplacements(transaction, arrivals, { operation, caseId: id, idempotencyKey }, source);
    return { item, receipts };
  },
};

export const close: Command<'close'> = {
  async apply(transaction, { id, actor }) {
    const [item, operation] = await findOpen(transaction, id);
    await finish(transaction, operation, 'failed', 'closed', actor);
    return item;
  },
};
