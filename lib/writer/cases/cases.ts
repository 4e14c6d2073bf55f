// A case follows its record: once reprocessed, it ends only with the last operation that the record has become.
import type { Actor } from '../../model/cases/actor';
import { lastChangeOf, type Case, type CaseProgress, type CaseStatus, type TrailEntry } from '../../model/cases/cases';
import type { CaseCause } from '../../model/work/attempts';
import { cancellationOf, detailOf, isFinished, type Operation } from '../../model/work/operations';
import { pileIdOf, piles } from '../../store/statements/piles';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { countCase } from '../operations/figures';
import { setStatus } from '../operations/status';
import type { Transaction } from '../transaction';
import { causeGroup } from './cause-groups';

type Ending = NonNullable<CaseProgress['ending']>;

/** Adds an open case to its pile, or takes it off. */
export function countIfOpen(db: UnitOfWork, item: Case, change: 1 | -1): void {
  if (item.status !== 'open') return;
  const { causeGroup: group, route, owner } = item;
  const [table, id] = [db.table(piles), pileIdOf(item)];
  const pile = table.peek(id) ?? table.put({ id, causeGroup: group, route, owner, count: 0 });
  pile.count += change;
  if (pile.count === 0) table.remove(pile);
}

export function changeCase(
  { db, events }: Transaction,
  item: Case,
  status: CaseStatus,
  entry: Omit<TrailEntry, 'at'>,
): void {
  countIfOpen(db, item, -1);
  item.status = status;
  countIfOpen(db, item, 1);
  item.updatedAt = db.now;
  item.detail.trail.push({ at: db.now, ...entry });
  if (status !== 'reprocessing') delete item.detail.progress;
  events.push({ kind: 'case', item: structuredClone(item) });
}

/** The case now waits for its own operation, and for whichever `follow` it before that ends. */
export function beginReprocessing(
  transaction: Transaction,
  item: Case,
  as: number,
  entry: Omit<TrailEntry, 'at'>,
): void {
  item.reprocessedAs = as;
  item.detail.progress = { pending: [item.operation] };
  changeCase(transaction, item, 'reprocessing', entry);
}

const countOf = (progress: CaseProgress | undefined, id: number): CaseProgress['counted'] =>
  progress?.counted && id >= progress.counted.from ? progress.counted : undefined;

/** The id of the case that waits for the operation, and so for its children and replacements too. */
export function caseToFollow(db: UnitOfWork, { id, caseId, status }: Operation): number | null {
  const progress = db.cases.peek(caseId)?.detail.progress;
  return progress?.pending.includes(id) || (countOf(progress, id) && !isFinished(status)) ? caseId : null;
}

/** For a new operation with the id of such a case. */
export function follow(db: UnitOfWork, { id, caseId, origin }: Operation): void {
  const item = db.cases.peek(caseId);
  const counted = countOf(item?.detail.progress, id);
  if (counted) counted.open += 1;
  else item?.detail.progress?.pending.push(id);
  if (item && origin !== null && item.reprocessedAs === origin) item.reprocessedAs = id;
}

/** An approval or a signal has settled what its case asked, whatever becomes of the record afterwards. */
const hasEndedForGood = ({ status, detail }: Case): boolean =>
  status === 'superseded' ||
  status === 'closed' ||
  (status === 'resolved' && lastChangeOf({ detail })?.action !== 'resolved');

function stepsReached(operation: Operation): { steps?: string[] } {
  const { checkpoint, steps = {} } = detailOf(operation);
  if (!checkpoint) return {};
  const earlier = Object.entries(steps).filter(([id, { visits }]) => visits > 0 && id !== checkpoint.id);
  return { steps: [...earlier.map(([, { name }]) => name), checkpoint.name] };
}

/** Hands an operation to a person. If it stems from an earlier case, the new one takes that one's place. */
export function openCase(transaction: Transaction, operation: Operation, given: CaseCause): void {
  const { db } = transaction;
  const { recordWords: _recordWords, ...cause } = given;
  const id = db.nextId('cases');
  const previous = db.cases.peek(operation.caseId);
  const continued = previous && !hasEndedForGood(previous) ? previous : undefined;
  const isSameTeam = continued && db.routes.peek(continued.route)?.team === db.routes.get(operation.route).team;
  if (previous && continued) {
    previous.next = id;
    // To reach an approval is no new failure.
    const action = cause.problem.code === 'approval' ? 'advanced' : 'superseded';
    changeCase(transaction, previous, 'superseded', { action });
  }
  // The report takes it off as what it was without this case.
  setStatus(db, operation, 'clarification', cause.problem.code);
  operation.caseId = id;
  countCase(db, operation, cause);
  const item: Case = {
    id,
    operation: operation.id,
    route: operation.route,
    key: operation.key,
    status: 'open',
    owner: isSameTeam ? continued.owner : null,
    code: cause.problem.code,
    searchValues: operation.searchValues,
    causeGroup: causeGroup(operation, given),
    detail: {
      ...cause,
      ...stepsReached(operation),
      trail: [],
      since: continued && (continued.detail.since ?? continued.createdAt),
      alertOf: detailOf(operation).alertOf,
    },
    previous: previous?.id ?? null,
    next: null,
    reprocessedAs: null,
    createdAt: db.now,
    updatedAt: db.now,
  };
  countIfOpen(db, item, 1);
  changeCase(transaction, db.cases.put(item), 'open', { action: 'opened' });
}

function endingFor(operation: Operation, actor?: Actor): Ending | undefined {
  const { status, reason, listed } = operation;
  // Its replacements, or the routes that it has handed over to, have the last word.
  if (!listed) return undefined;
  if (reason === 'superseded' || reason === 'stale') return { action: 'superseded' };
  if (reason === 'read-again') return { action: 'resolved' };
  if (cancellationOf(operation)) return { action: 'closed', skipped: 'cancelled' };
  if (status === 'failed' || reason === 'cancelled') return { action: 'closed', ...actor };
  return { action: 'resolved', ...(status === 'skipped' && { skipped: reason ?? '' }) };
}

/** A part that was given up outweighs one that went through, and that outweighs one that was left out. */
const weightOf = (ending: Ending | undefined): number =>
  !ending
    ? 0
    : ending.action === 'closed'
      ? 4
      : ending.action === 'superseded'
        ? 2
        : ending.skipped === undefined
          ? 3
          : 1;

/** Lets the case that waits on a finished operation follow it. */
export function endCase(transaction: Transaction, operation: Operation, actor?: Actor): void {
  const item = transaction.db.cases.peek(operation.caseId);
  const isOwn = item?.status === 'open' && item.operation === operation.id;
  const progress: CaseProgress | undefined = isOwn ? { pending: [operation.id] } : item?.detail.progress;
  const index = progress?.pending.indexOf(operation.id) ?? -1;
  const counted = countOf(progress, operation.id);
  if (!item || !progress) return;
  if (index >= 0) progress.pending.splice(index, 1);
  else if (counted) counted.open -= 1;
  else return;
  const own = endingFor(operation, actor);
  if (weightOf(own) > weightOf(progress.ending)) progress.ending = own;
  const { pending, ending = { action: 'resolved' } } = progress;
  if (pending.length === 0 && !progress.counted?.open) changeCase(transaction, item, ending.action, ending);
}
