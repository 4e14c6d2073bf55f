// Sends a finished record again, as a new operation with a new idempotency key and new children.
import type { TrailEntry } from '../../model/cases/cases';
import { checkResendable } from '../../model/cases/resend';
import { problem, ProblemError } from '../../model/problems/problem';
import {
  sequenceOf,
  detailOf,
  isDuplicate,
  firstArrivalOf,
  type Operation,
  type OperationDetail,
} from '../../model/work/operations';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { checkRoom, storeAgain } from '../accept/accept';
import { stagingFile } from '../accept/file-progress';
import { unlist } from '../operations/status';
import { keepsEveryRecord } from '../ordering/newer-wins';
import { afterBeginningAgain } from '../steps/amendments';
import type { Command } from '../transaction';
import { hasUnfinishedParts } from './resent-parts';
import { acceptRest } from './rest-of-file';

/** The case stays closed, so its listeners are told nothing. */
function noteInClosedCase(db: UnitOfWork, { caseId }: Operation, entry: TrailEntry): void {
  const item = db.cases.peek(caseId);
  if (item?.status !== 'closed') return;
  item.detail.trail.push(entry);
  item.updatedAt = entry.at;
}

export const resend: Command<'resend'> = {
  async apply(transaction, { id, arrivals, rest: staged, actor, inBulk }) {
    const { db } = transaction;
    const operation = await db.findOperation(id);
    checkResendable(operation, id);
    if (await hasUnfinishedParts(db, operation)) throw new ProblemError(problem('data', 'parts-not-ended', { id }));
    const rest = staged === undefined ? undefined : stagingFile(db, staged);
    checkRoom(transaction, arrivals);
    const next = db.peekId('operations');
    const ofDuplicate = isDuplicate(operation) || detailOf(operation).resend?.ofDuplicate;
    const wasCompleted = operation.status === 'completed' || detailOf(operation).resend?.wasCompleted;
    const { alertOf, deletion, joined, sourceKey } = detailOf(operation);
    const detail: OperationDetail = {
      resend: { ...actor, operation: next, wasCompleted, ofDuplicate },
      alertOf,
      deletion,
      joined,
      sourceKey,
      inBulk: inBulk || undefined,
      ...afterBeginningAgain(detailOf(operation)),
    };
    // A bulk resend repeats a key's records in their order. A single one must not pass for newer than it is.
    const sequence = inBulk && keepsEveryRecord(db, operation) ? next : sequenceOf(operation);
    const source = { parent: operation.parent, sequence, manual: true, detail: JSON.stringify(detail), asks: !inBulk };
    const { searchValues, trace } = operation;
    const firstAt = firstArrivalOf(operation);
    await storeAgain(transaction, arrivals, { operation }, { ...source, searchValues, trace, firstAt });
    if (rest) acceptRest(db, rest, operation, { ...source, searchValues, trace, firstAt });
    unlist(db, operation);
    noteInClosedCase(db, operation, { at: db.now, action: 'resent', ...actor, operation: next });
    return db.operations.get(next);
  },
};
