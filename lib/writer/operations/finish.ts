import type { Actor } from '../../model/cases/actor';
import { detailOf, type Operation } from '../../model/work/operations';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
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
  const { db } = transaction;
  setStatus(db, operation, status, reason);
  if (operation.detail !== null) await dropWait(db, operation);
  if (operation.detail !== null && reason !== 'reprocessed') await endSignalUses(db, operation);
  if (operation.caseId !== null) endCase(transaction, operation, actor);
  const keyQueue = operation.inKeyQueue ? await keyQueueOf(db, operation) : undefined;
  if (keyQueue?.head === operation.id) await advance(db, keyQueue, operation);
}

/** Completes a dispatch's operation whose children now stand for its record. */
export function finishHandOver(transaction: Transaction, operation: Operation): void {
  setStatus(transaction.db, operation, 'completed');
  countInRun(transaction.db, operation, -1);
  unlist(transaction.db, operation);
  if (operation.caseId !== null) endCase(transaction, operation);
}

/** Whether its run was cancelled, and nothing else counts on it. */
export function isWithdrawn(db: UnitOfWork, operation: Operation): boolean {
  const { cancelled, cancelledOn } = db.runs.peek(operation.run) ?? {};
  if (!cancelled || cancelledOn?.includes(operation.route) === false) return false;
  const { reliedOn, inDoubt, hasWritten } = detailOf(operation);
  return operation.origin === null && !reliedOn && !inDoubt && !hasWritten;
}
