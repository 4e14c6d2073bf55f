// An operation that lacks entries has a wait, whether or not it has a case. Saving one of them makes that wait due.
// Both sides lock the whole store once they meet, so neither can miss the other.
import { entryTerm } from '../../document/values/entry-key';
import type { CaseCause } from '../../model/work/attempts';
import type { Operation } from '../../model/work/operations';
import { ENTRY_SIGNAL, idOfEntry, type EntryName, type Lack, type MissingEntries } from '../../model/work/tables';
import { matchingEntries } from '../../store/statements/entries';
import { addLacks, deleteLacks, lacksWithTerms } from '../../store/statements/lacks';
import { markDue } from '../../store/statements/waits';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { openCase } from '../cases/cases';
import { changeDetail } from '../operations/detail';
import { setStatus } from '../operations/status';
import { noteDue } from '../steps/due';
import type { Transaction } from '../transaction';

export const nameOfLack = ({ tableName, key }: Lack): EntryName => ({ table: tableName, key });

/** Whether one of the entries has been saved since the attempt looked for it. */
export async function hasEntryCome(db: UnitOfWork, { entries }: MissingEntries): Promise<boolean> {
  db.needWholeStore();
  return (await matchingEntries(db.reading, entries)).some(Boolean);
}

export async function awaitEntries(
  transaction: Transaction,
  operation: Operation,
  { recordWords: _recordWords, ...cause }: CaseCause,
  { entries, waitLimit }: MissingEntries,
): Promise<void> {
  const { db } = transaction;
  const { id, route } = operation;
  const until = waitLimit === undefined ? undefined : db.now + waitLimit;
  changeDetail(operation, (detail) => void (detail.lacking = { cause, until }));
  if (until === undefined) openCase(transaction, operation, cause);
  else {
    setStatus(db, operation, 'waiting', 'entry-missing');
    // What a person has started runs on a paused route, but not days later.
    operation.manual = 0;
    noteDue(db, until);
  }
  await db.waits.load([id]);
  db.waits.put({ id, signal: ENTRY_SIGNAL, dueAt: until ?? null });
  await deleteLacks(db.reading, [id]);
  await addLacks(
    db.reading,
    entries.map(({ table, key }) => ({ operation: id, route, tableName: table, key, keyTerm: entryTerm(key) })),
  );
}

/** For an operation that goes on, or has ended. Its `Lack` rows are left to the caller, who may delete many at once. */
export async function endLacking(db: UnitOfWork, operation: Operation): Promise<void> {
  changeDetail(operation, (detail) => void (detail.lacking = undefined));
  const wait = await db.waits.find(operation.id);
  if (wait?.signal === ENTRY_SIGNAL) db.waits.remove(wait);
}

/** Makes the operations due that lack an entry with one of these terms, which is now there. Returns each one's route. */
export async function takeUp(db: UnitOfWork, table: string, terms: string[]): Promise<string[]> {
  const lacks = await lacksWithTerms(db.reading, table, terms);
  if (lacks.length === 0) return [];
  db.needWholeStore();
  const names = [...new Map(lacks.map(nameOfLack).map((name) => [idOfEntry(name), name])).values()];
  const found = await matchingEntries(db.reading, names);
  const keys = new Set(names.flatMap(({ key }, at) => (found[at] ? key : [])));
  const routes = new Map(lacks.filter(({ key }) => keys.has(key)).map(({ operation, route }) => [operation, route]));
  await markDue(db.tx, [...routes.keys()]);
  for (const wait of db.waits.all()) if (routes.has(wait.id)) wait.dueAt = 0;
  noteDue(db, 0);
  return [...routes.values()];
}
