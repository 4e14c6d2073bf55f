import type { Actor } from '../../model/cases/actor';
import { detailOf, type Operation } from '../../model/work/operations';
import type { Ledger } from '../../store/ledger/ledger';
import { endCase } from '../cases/cases';
import { advance, keyQueueOf } from '../ordering/key-queues';
import { endSignalUses } from '../steps/signal-uses';
import { dropWait } from '../steps/waits';
import type { Transaction } from '../transaction';
import { countInRun, setStatus, unlist } from './status';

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
  if (operation.detail !== null && reason !== 'reprocessed') await endSignalUses(ledger, operation);
  if (operation.caseId !== null) endCase(transaction, operation, actor);
  const keyQueue = operation.inLine ? await keyQueueOf(ledger, operation) : undefined;
  if (keyQueue?.head === operation.id) await advance(ledger, keyQueue, operation);
}

/** Completes a dispatch's operation whose children now stand for its record. */
export function finishHandOver(transaction: Transaction, operation: Operation): void {
  setStatus(transaction.ledger, operation, 'completed');
  countInRun(transaction.ledger, operation, -1);
  unlist(transaction.ledger, operation);
  if (operation.caseId !== null) endCase(transaction, operation);
}

/** Whether its run was cancelled, and nothing else counts on it. */
export function isWithdrawn(ledger: Ledger, operation: Operation): boolean {
  const { cancelled, cancelledOn } = ledger.runs.peek(operation.run) ?? {};
  if (!cancelled || cancelledOn?.includes(operation.route) === false) return false;
  return operation.origin === null && !detailOf(operation).reliedOn;
}
