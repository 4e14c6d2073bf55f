import type { Actor, Operation } from '../model/work';
import { endCase } from './cases';
import { advance, keyQueueOf } from './key-queues';
import { setStatus, unlist } from './status';
import type { Transaction } from './transaction';
import { dropWait } from './waits';

/** Ends an operation and its case, and releases the next operation of its key. */
export async function finish(
  transaction: Transaction,
  operation: Operation,
  status: 'completed' | 'skipped' | 'failed',
  reason?: string,
  actor?: Actor,
): Promise<void> {
  const { ledger } = transaction;
  setStatus(ledger, operation, status, reason);
  if (operation.detail !== null) await dropWait(ledger, operation);
  if (operation.caseId !== null) endCase(transaction, operation, actor);
  const keyQueue = operation.inLine ? await keyQueueOf(ledger, operation) : undefined;
  if (keyQueue?.head === operation.id) await advance(ledger, keyQueue, operation);
}

/** Completes a dispatch's operation whose children now stand for its record. */
export function finishHandOver(transaction: Transaction, operation: Operation): void {
  setStatus(transaction.ledger, operation, 'completed');
  unlist(transaction.ledger, operation);
  if (operation.caseId !== null) endCase(transaction, operation);
}

/** Ends an operation that its target has not taken. Its key's next record must not count as unchanged. */
export async function withdraw(
  transaction: Transaction,
  operation: Operation,
  status: 'skipped' | 'failed',
  reason: string,
  actor?: Actor,
): Promise<void> {
  const keyQueue = await keyQueueOf(transaction.ledger, operation);
  if (keyQueue?.tail === operation.id) keyQueue.digest = null;
  await finish(transaction, operation, status, reason, actor);
}
