import { createHash } from 'node:crypto';
import { describe, type Problem } from '../model/problem';
import type { Actor, Case, CaseCause, CaseStatus, Operation, TrailEntry } from '../model/work';
import { setStatus } from './status';
import type { Transaction } from './transaction';

/** The wording of a cause, less whatever varies between records: words that hold a digit or are an address, and the key. */
function gist(cause: Problem, key: string | null): string {
  const sentence = describe(cause);
  const words = (key && key.length > 2 ? sentence.replaceAll(key, '0') : sentence).split(/[\s"'“”,;:=()[\]{}]+/);
  return words.filter((word) => !/[\d@]/.test(word)).join(' ');
}

function causeGroup({ route, key }: Operation, { problem, reply, nearMiss }: CaseCause): string {
  // Unmatched refunds and unmatched returns need different rules, so what the near miss found tells them apart.
  const found = nearMiss?.found.map(({ value }) => value.replace(/\S*\d\S*/g, ''));
  const traits = [route, gist(problem, key), reply?.status, nearMiss?.condition.field, found];
  return createHash('sha256').update(JSON.stringify(traits)).digest('hex').slice(0, 16);
}

export function changeCase(
  { ledger, announcements }: Transaction,
  item: Case,
  status: CaseStatus,
  entry: Omit<TrailEntry, 'at'>,
): void {
  item.status = status;
  item.updatedAt = ledger.now;
  item.detail.trail.push({ at: ledger.now, ...entry });
  announcements.push({ kind: 'case', item: structuredClone(item) });
}

/** The case that waits on this operation: its own, or the one that it reprocesses. */
function pendingCase({ ledger }: Transaction, operation: Operation): Case | undefined {
  const item = ledger.cases.peek(operation.caseId);
  const waitsOn = item?.status === 'open' ? item.operation : item?.status === 'reprocessing' && item.reprocessedAs;
  return waitsOn === operation.id ? item : undefined;
}

/** Hands an operation to a person. If it was reprocessing a case, the new case takes that one's place. */
export function openCase(transaction: Transaction, operation: Operation, cause: CaseCause): void {
  const { ledger } = transaction;
  const id = ledger.nextId('cases');
  const previous = pendingCase(transaction, operation);
  if (previous) {
    previous.next = id;
    changeCase(transaction, previous, 'superseded', { action: 'superseded' });
  }
  operation.caseId = id;
  setStatus(ledger, operation, 'clarification', cause.problem.code);
  const item: Case = {
    id,
    operation: operation.id,
    route: operation.route,
    key: operation.key,
    status: 'open',
    code: cause.problem.code,
    causeGroup: causeGroup(operation, cause),
    detail: { ...cause, trail: [] },
    previous: previous?.id ?? null,
    next: null,
    reprocessedAs: null,
    createdAt: ledger.now,
    updatedAt: ledger.now,
  };
  changeCase(transaction, ledger.cases.put(item), 'open', { action: 'opened' });
}

/** Lets the case that waits on a finished operation follow it. */
export function endCase(transaction: Transaction, operation: Operation, actor?: Actor): void {
  const item = pendingCase(transaction, operation);
  if (!item) return;
  const givenUp = operation.status === 'failed' || operation.reason === 'cancelled';
  const isOutdated = operation.reason === 'superseded' || operation.reason === 'stale';
  const ending = isOutdated ? 'superseded' : givenUp ? 'closed' : 'resolved';
  changeCase(transaction, item, ending, { action: ending, ...actor });
}
