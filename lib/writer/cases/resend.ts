// Sends a finished record again, as a new operation with a new idempotency key and new children.
import { checkResendable } from '../../model/cases/resend';
import { problem, ProblemError } from '../../model/problems/problem';
import { ageOf, detailOf, type OperationDetail } from '../../model/work/operations';
import { checkRoom, storeAgain } from '../accept/accept';
import { unlist } from '../operations/status';
import { keepsEveryRecord } from '../ordering/newer-wins';
import type { Command } from '../transaction';
import { hasUnfinishedParts } from './resent-parts';

export const resend: Command<'resend'> = {
  async apply(transaction, { id, arrivals, actor, inBulk }) {
    const { ledger } = transaction;
    const operation = await ledger.findOperation(id);
    checkResendable(operation, id);
    if (await hasUnfinishedParts(ledger, operation)) throw new ProblemError(problem('data', 'parts-not-ended', { id }));
    checkRoom(transaction, arrivals);
    const next = ledger.peekId('operations');
    const wasCompleted = operation.status === 'completed' || detailOf(operation).resend?.wasCompleted;
    const { alertOf, deletion, joined, sourceKey } = detailOf(operation);
    const detail: OperationDetail = {
      resend: { ...actor, operation: next, wasCompleted },
      alertOf,
      deletion,
      joined,
      sourceKey,
    };
    // A bulk resend repeats a key's records in their order. A single one must not pass for newer than it is.
    const age = inBulk && keepsEveryRecord(ledger, operation) ? next : ageOf(operation);
    const source = { parent: operation.parent, age, manual: true, detail: JSON.stringify(detail), asks: !inBulk };
    await storeAgain(transaction, arrivals, { operation }, { ...source, searchValues: operation.searchValues });
    unlist(ledger, operation);
    return ledger.operations.get(next);
  },
};
