// Finds and writes entries. The reader and the writer match keys with the same code, so they never disagree.
import { entryTerm, matchingEntry } from '../../document/values/entry-key';
import { idOfEntry, type Entry, type EntryChange, type EntryName } from '../../model/work/tables';
import { idChunks, putRows, selectRows, type Shape } from '../bulk';
import type { Sql } from '../tables';

const ENTRIES: Shape = {
  table: 'entries',
  key: ['tableName', 'key'],
  update: ['value', 'valueTerm', 'route', 'revision', 'changedAt', 'changedBy'],
};

/** For each name, the entries of its table that have the term of its key. */
async function candidatesFor(sql: Sql, names: readonly EntryName[]): Promise<Entry[][]> {
  const terms = names.map(({ key }) => entryTerm(key));
  const rows = await selectRows(sql, 'entries', [...new Set(terms)], 'keyTerm');
  const alike = Map.groupBy(rows, ({ tableName, keyTerm }) => idOfEntry({ table: tableName, key: keyTerm }));
  return names.map(({ table }, at) => alike.get(idOfEntry({ table, key: terms[at] ?? '' })) ?? []);
}

/** What a map would find for each name. */
export async function matchingEntries(sql: Sql, names: readonly EntryName[]): Promise<(Entry | undefined)[]> {
  const candidates = await candidatesFor(sql, names);
  return names.map(({ key }, at) => matchingEntry(key, candidates[at] ?? []));
}

/** The entries with exactly these keys, by key. */
export async function entriesAt(sql: Sql, table: string, keys: readonly string[]): Promise<Map<string, Entry>> {
  const candidates = await candidatesFor(
    sql,
    keys.map((key) => ({ table, key })),
  );
  return new Map(candidates.flatMap((alike, at) => alike.filter(({ key }) => key === keys[at])).map(byKey));
}

const byKey = (entry: Entry): [string, Entry] => [entry.key, entry];

export const putEntries = (tx: Sql, entries: Entry[]): Promise<void> => putRows(tx, ENTRIES, entries);

export const addToTrail = (tx: Sql, changes: EntryChange[]): Promise<void> =>
  putRows(tx, { table: 'entryChanges', key: [] }, changes);

/** Returns how many there were. */
export async function deleteEntries(tx: Sql, table: string, keys: string[]): Promise<number> {
  let count = 0;
  for (const some of idChunks(keys)) {
    const deletion = tx.deleteFrom('entries').where('tableName', '=', table).where('key', 'in', some);
    count += (await deletion.returning('key').execute()).length;
  }
  return count;
}

export async function deleteTrailOf(tx: Sql, { table, key }: EntryName): Promise<void> {
  await tx
    .deleteFrom('entryChanges')
    .where('keyTerm', '=', entryTerm(key))
    .where('tableName', '=', table)
    .where('key', '=', key)
    .execute();
}
