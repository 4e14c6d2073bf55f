// Records that a write is about to leave, and what has become of it.
import { isDeferred } from '../../model/cases/cases';
import { problem } from '../../model/problems/problem';
import type { WriteReport } from '../../model/protocol/commands';
import { detailOf, type Operation } from '../../model/work/operations';
import { mayBeAtTarget, type Write, type WriteId } from '../../model/work/writes';
import * as mappings from '../../store/unit-of-work/mappings';
import { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { isAttemptUnderWay } from '../attempts/under-way';
import { beginReprocessing, openCase } from '../cases/cases';
import { changeDetail } from '../operations/detail';
import { enqueue, setStatus } from '../operations/status';
import type { Command, Footprint, Transaction } from '../transaction';

const footprintOf = (reports: WriteReport[]): Footprint => ({
  rows: { routes: reports.map(({ route }) => route), operations: reports.map(({ write }) => write.operation) },
});

const load = (db: UnitOfWork, reports: WriteReport[]): Promise<void> =>
  db.loadOperations(reports.map(({ write }) => write.operation));

function operationOf(db: UnitOfWork, { write, idempotencyKey }: WriteReport): Operation | undefined {
  const operation = db.operations.peek(write.operation);
  return operation?.idempotencyKey === idempotencyKey ? operation : undefined;
}

/** The attempt knows the whole row, so nothing is read. */
export function saveWrite(db: UnitOfWork, write: Write): void {
  const { operation, name, state } = db.writes.put(write);
  if (state.alias) db.deliveries.put({ id: state.alias, operation, part: name });
}

async function find(db: UnitOfWork, id: WriteId): Promise<Write | undefined> {
  await db.loadWrites([id.operation]);
  return db.writes.peek(mappings.writeId(id));
}

async function madeByOther(db: UnitOfWork, reports: WriteReport[]): Promise<Write | undefined> {
  const alias = reports[0]?.write.state.alias;
  const known = alias === undefined ? undefined : await db.deliveries.find(alias);
  if (!known || reports.some(({ write }) => write.operation === known.operation)) return undefined;
  const other =
    (await db.findOperation(known.operation)) &&
    (await find(db, { operation: known.operation, name: known.part ?? '' }));
  if (other?.status !== 'sent' && other?.status !== 'succeeded') return undefined;
  return { ...other, reply: other.reply ?? (await find(db, other.state.batch?.shared ?? other))?.reply ?? null };
}

/** A message may outlive its attempt. It may write for as long as no other attempt can make the same write unawares. */
function mayWrite(operation: Operation | undefined, attempt: number): boolean {
  if (!operation || operation.status === 'failed') return false;
  return operation.attempts === attempt || attempt <= (detailOf(operation).checkpoint?.after ?? 0);
}

export const beginWrite: Command<'beginWrite'> = {
  touches: footprintOf,
  prepare: ({ db }, inputs) => load(db, inputs.flat()),

  async apply({ db }, reports) {
    if (!reports.every((report) => mayWrite(operationOf(db, report), report.attempt))) return null;
    const made = await madeByOther(db, reports);
    if (made) return { made };
    for (const { write } of reports) saveWrite(db, write);
    return {};
  },
};

/** An answer that comes after its attempt has ended takes the question off the clerk's desk. */
function resolveCase(transaction: Transaction, operation: Operation, { name, status }: Write): void {
  const { db } = transaction;
  const item = db.cases.peek(operation.caseId);
  const asks = item?.status === 'open' && item.code === 'outcome-unknown' && item.detail.call?.write === name;
  if (!asks || status === 'sent' || item.operation !== operation.id || isDeferred(item)) return;
  beginReprocessing(transaction, item, operation.id, { action: 'answered' });
  setStatus(db, operation, 'retrying');
  enqueue(db, operation);
}

function noteBookedTwice(transaction: Transaction, operation: Operation, { state: { node, target } }: Write): void {
  const cause = { problem: problem('target', 'booked-twice', { node: node.name, target }) };
  if (operation.status === 'completed' || operation.status === 'waiting') openCase(transaction, operation, cause);
  else changeDetail(operation, (detail) => void (detail.lateFailure ??= cause));
}

async function noteLate(
  transaction: Transaction,
  operation: Operation,
  { write, attempt }: WriteReport,
): Promise<void> {
  const { db } = transaction;
  const stored = await find(db, write);
  const hasArrived = write.status === 'succeeded' && stored?.status !== 'succeeded';
  const wasSentAgain = stored && stored.state.sentAt > write.state.sentAt && mayBeAtTarget(stored);
  if (wasSentAgain && write.status === 'succeeded' && write.state.effect === 'once')
    noteBookedTwice(transaction, operation, write);
  if (stored && stored.state.attempt > attempt && !hasArrived) return;
  saveWrite(db, write);
  resolveCase(transaction, operation, write);
}

export const updateWrite: Command<'updateWrite'> = {
  touches: footprintOf,
  prepare: ({ db }, inputs) => load(db, inputs.flat()),

  async apply(transaction, reports) {
    const { db } = transaction;
    for (const report of reports) {
      const operation = operationOf(db, report);
      if (!operation) continue;
      if (isAttemptUnderWay(operation, report.attempt)) saveWrite(db, report.write);
      else await noteLate(transaction, operation, report);
    }
  },
};
