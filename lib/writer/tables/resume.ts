// What becomes of an operation that lacks entries, once one of them is saved or it has waited for long enough.
import { isDeferred } from '../../model/cases/cases';
import { withoutEntries } from '../../model/cases/missing-entries';
import { detailOf, type Operation } from '../../model/work/operations';
import type { WaitEntry } from '../../model/work/steps';
import { idOfEntry, type Entry, type EntryName } from '../../model/work/tables';
import { matchingEntries } from '../../store/statements/entries';
import { deleteLacks, lacksOf } from '../../store/statements/lacks';
import { beginReprocessing, changeCase, openCase } from '../cases/cases';
import { enqueue, setStatus } from '../operations/status';
import { advance, keyQueueOf, loadKeyQueues } from '../ordering/key-queues';
import { joinKeyQueue } from '../ordering/newer-wins';
import { noteDue } from '../steps/due';
import type { Transaction } from '../transaction';
import { endLacking, nameOfLack } from './lacks';

interface Wanted extends EntryName {
  entry: Entry | undefined;
}

/** It keeps its place among the records of its key. One that was deferred has none, and may be outdated by now. */
async function goOn(transaction: Transaction, operation: Operation, wasDeferred: boolean): Promise<void> {
  const { db } = transaction;
  await endLacking(db, operation);
  setStatus(db, operation, 'queued');
  const keyQueue = await keyQueueOf(db, operation);
  if (keyQueue) await advance(db, keyQueue, operation);
  else if (wasDeferred && operation.key !== null)
    await joinKeyQueue(transaction, operation, operation.key, { mayBeOld: true });
  else enqueue(db, operation);
}

async function resume(transaction: Transaction, wait: WaitEntry, wanted: Wanted[]): Promise<void> {
  const { db } = transaction;
  const operation = db.operations.get(wait.id);
  const { lacking } = detailOf(operation);
  if (!lacking || operation.reason !== 'entry-missing') return endLacking(db, operation);
  const saved = wanted.filter(({ entry }) => entry);
  const rest = withoutEntries(lacking.cause.problem, saved);
  const isAtLimit = wait.dueAt !== 0;
  wait.dueAt = null;
  if (operation.status === 'waiting') {
    if (saved.length === wanted.length) await goOn(transaction, operation, false);
    else if (isAtLimit) openCase(transaction, operation, { ...lacking.cause, ...(rest && { problem: rest }) });
    else noteDue(db, (wait.dueAt = lacking.until ?? db.now));
    return;
  }
  const item = db.cases.peek(operation.caseId);
  if (!item || saved.length === 0) return;
  const user = saved.toSorted((a, b) => Number(b.entry?.changedAt) - Number(a.entry?.changedAt))[0]?.entry?.changedBy;
  const step = { action: 'entered', ...(user && { user }) } as const;
  // A record that lacks more gets a new case for that, which takes the place of this one.
  if (rest && (saved.length < wanted.length || rest.code !== 'entry-missing'))
    beginReprocessing(transaction, item, operation.id, step);
  else changeCase(transaction, item, 'resolved', step);
  await goOn(transaction, operation, isDeferred(item));
}

export async function resumeLacking(transaction: Transaction, due: WaitEntry[]): Promise<void> {
  const { db } = transaction;
  const ids = due.map(({ id }) => id).sort((a, b) => a - b);
  await db.loadOperations(ids);
  await loadKeyQueues(db, ids);
  const lacks = await lacksOf(db.reading, ids);
  const names = [...new Map(lacks.map(nameOfLack).map((name) => [idOfEntry(name), name])).values()];
  const found = await matchingEntries(db.reading, names);
  const entries = new Map(names.map((name, at) => [idOfEntry(name), found[at]]));
  const byOperation = Map.groupBy(lacks, ({ operation }) => operation);
  for (const id of ids) {
    const own = (byOperation.get(id) ?? []).map(nameOfLack);
    const wanted = own.map((name) => ({ ...name, entry: entries.get(idOfEntry(name)) }));
    // One that has gone on before it may have superseded it.
    const wait = db.waits.peek(id);
    if (wait) await resume(transaction, wait, wanted);
  }
  await deleteLacks(
    db.reading,
    ids.filter((id) => !db.waits.peek(id)),
  );
}
