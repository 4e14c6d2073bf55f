// A large file that is sent again: its first part replaces the operation, and that commit accepts the staged others.
import type { Arrival, Receipt } from '../../model/protocol/arrivals';
import type { SentAgain, StagedFile } from '../../model/protocol/staged-files';
import type { Operation } from '../../model/work/operations';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { storeAgain } from '../accept/accept';
import type { Source } from '../operations/create';
import type { Transaction } from '../transaction';
import { caseToFollow, endCase } from './cases';

/** The operation's case waits for it a second time, which ends with the last part. */
export function acceptRest(db: UnitOfWork, file: StagedFile, operation: Operation, source: Source): void {
  const { parent, sequence, run, manual, detail, searchValues, trace, asks, firstAt } = source;
  file.again = {
    operation: operation.id,
    source: { parent, sequence, run, manual, detail, searchValues, trace, asks, firstAt },
  };
  file.status = 'accepted';
  const progress = db.cases.peek(caseToFollow(db, operation))?.detail.progress;
  if (!progress) return;
  progress.pending.push(operation.id);
  progress.counted = { from: db.peekId('operations'), open: 0 };
}

export async function storePartAgain(
  transaction: Transaction,
  { operation: id, source }: SentAgain,
  arrivals: Arrival[],
  isLast: boolean,
): Promise<Receipt[]> {
  const { db } = transaction;
  await db.loadOperations([id, source.parent ?? null]);
  await db.runs.load([source.run ?? null]);
  const operation = db.operations.peek(id);
  const caseId = operation && caseToFollow(db, operation);
  const receipts = await storeAgain(transaction, arrivals, undefined, { ...source, caseId });
  if (operation && isLast) endCase(transaction, operation);
  return receipts;
}
