// What maps and people read of tables.
import { sql as raw } from 'kysely';
import { entryTerm } from '../../../document/values/entry-key';
import type { Entry, EntryChange, EntryName, TableState } from '../../../model/work/tables';
import { selectRows } from '../../bulk';
import { matchingEntries } from '../../statements/entries';
import type { Sql } from '../../tables';
import * as mappings from '../../unit-of-work/mappings';

/** Maps read on the same thread, so one query of a search looks at no more entries than this. */
const STRETCH = 20_000;

export async function entryValues(sql: Sql, names: EntryName[]): Promise<(string | undefined)[]> {
  return (await matchingEntries(sql, names)).map((entry) => entry?.value);
}

export async function allTables(sql: Sql): Promise<TableState[]> {
  return (await sql.selectFrom('tableStates').select('state').execute()).map((row) =>
    mappings.tableStates.fromRow(row),
  );
}

export async function tableRevision(sql: Sql, table: string): Promise<number> {
  const [row] = await selectRows(sql, 'tableStates', [table]);
  return row ? mappings.tableStates.fromRow(row).revision : 0;
}

export interface EntrySearch {
  table: string;
  /** A part of the key or the value. */
  search?: string;
  after?: string;
  limit: number;
}

/** With `next`, more may follow that key, however few were found. */
export interface EntryPage {
  items: Entry[];
  next: string | null;
}

/** In the order of their keys. */
export async function findEntries(sql: Sql, { table, search, after = '', limit }: EntrySearch): Promise<EntryPage> {
  const rest = sql.selectFrom('entries').where('tableName', '=', table).where('key', '>', after).orderBy('key');
  let query = rest.selectAll().limit(limit + 1);
  const term = entryTerm(search ?? '');
  const end = term ? await rest.select('key').limit(1).offset(STRETCH).executeTakeFirst() : undefined;
  if (end) query = query.where('key', '<=', end.key);
  if (term) {
    const pattern = `%${term.replace(/[!%_]/g, '!$&')}%`;
    query = query.where(raw<boolean>`("keyTerm" like ${pattern} escape '!' or "valueTerm" like ${pattern} escape '!')`);
  }
  const found = await query.execute();
  const items = found.slice(0, limit);
  return { items, next: (found.length > limit ? items.at(-1) : end)?.key ?? null };
}

/** Newest first. */
export function entryChanges(
  sql: Sql,
  { table, key, before, limit }: { table: string; key?: string; before?: number; limit: number },
): Promise<EntryChange[]> {
  let query = sql.selectFrom('entryChanges').selectAll().where('tableName', '=', table);
  if (key !== undefined) query = query.where('keyTerm', '=', entryTerm(key)).where('key', '=', key);
  if (before !== undefined) query = query.where('revision', '<', before);
  return query.orderBy('revision', 'desc').limit(limit).execute();
}
