// A large file that is sent again: its first part replaces the operation, and that commit accepts the staged others.
import { problem, ProblemError } from '../../model/problems/problem';
import type { Arrival, Receipt } from '../../model/protocol/arrivals';
import type { SentAgain, StagedFile } from '../../model/protocol/staged-files';
import type { Operation } from '../../model/work/operations';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { storeAgain } from '../accept/accept';
import type { Source } from '../operations/create';
import type { Transaction } from '../transaction';
import { caseToFollow, endCase } from './cases';

/** Call it before anything is changed. Another instance may have taken the file for abandoned. */
export function findRest({ totals }: UnitOfWork, id: string | undefined): StagedFile | undefined {
  if (id === undefined) return undefined;
  const file = totals.files?.find((each) => each.id === id);
  if (file?.status !== 'staging') throw new ProblemError(problem('system', 'unavailable'));
  return file;
}

/** The operation's case waits for it a second time, which ends with the last part. */
export function acceptRest(db: UnitOfWork, file: StagedFile, operation: Operation, source: Source): void {
  const { parent, sequence, run, manual, detail, searchValues, trace, asks, firstAt } = source;
  file.again = {
    operation: operation.id,
    source: { parent, sequence, run, manual, detail, searchValues, trace, asks, firstAt },
  };
  file.status = 'accepted';
  file.touchedAt = db.now;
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
