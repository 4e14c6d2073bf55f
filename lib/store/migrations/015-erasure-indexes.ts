// Indexes by which an erasure finds remembered keys, signals, the keys that runs list, and records that were never read.
// A source key can be kept for its deletion alone.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import { pagesOf, rowsOf, type Sql } from './rows';
import { searchTerm, stored, termOfKey } from './spellings';

const ROWS_AT_ONCE = 500;

const nameIn = (id: string): string => id.slice(id.indexOf('\n') + 1);
/** In place of a key, the name of a content begins with a line break. */
const termOfName = (name: string): string | undefined => (name.startsWith('\n') ? undefined : termOfKey(name));

async function addTerms(tx: Sql, table: string, from: string, termOf: typeof termOfKey): Promise<void> {
  await sql`alter table ${sql.id(table)} add column term text`.execute(tx);
  const named = tx.selectFrom(table).select(['id', sql.ref<string>(from).as('text')]);
  for await (const page of pagesOf(named, ROWS_AT_ONCE)) {
    const rows = page.map(({ id, text }) => ({ id, term: termOf(nameIn(text)) })).filter(({ term }) => term);
    if (rows.length === 0) continue;
    const choices = rows.map(({ id, term }) => sql`when ${id} then ${term}`);
    await sql`update ${sql.id(table)} set term = case id ${sql.join(choices, sql` `)} end
      where id in (${sql.join(rows.map(({ id }) => id))})`.execute(tx);
  }
  await sql`create index ${sql.id(`${table}_by_term`)} on ${sql.id(table)} (term) where term is not null`.execute(tx);
}

async function createRunKeys(tx: Sql, { idType, clustered }: Dialect): Promise<void> {
  await sql`create table "runKeys" (term text not null, run ${sql.raw(idType)} not null, primary key (term, run))
    ${sql.raw(clustered)}`.execute(tx);
  await sql`create index "runKeys_by_run" on "runKeys" (run)`.execute(tx);
  const runs = tx.selectFrom('runs').select(['id', 'state']).where('state', 'like', '%"keys":["%');
  for await (const { id, state } of rowsOf(runs)) {
    const { keys = [], vanished } = JSON.parse(state) as { keys?: string[]; vanished?: { keys: string[] } };
    const terms = new Set([...keys, ...(vanished?.keys ?? [])].map((key) => stored(searchTerm(key))));
    const rows = [...terms].map((term) => sql`(${term}, ${id})`);
    for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
      await sql`insert into "runKeys" values ${sql.join(rows.slice(start, start + ROWS_AT_ONCE))}`.execute(tx);
    }
  }
}

export async function addErasureIndexes(tx: Sql, dialect: Dialect): Promise<void> {
  for (const table of ['lines', 'sourceKeys']) await addTerms(tx, table, 'id', termOfName);
  await addTerms(tx, 'signals', 'subject', (value) => stored(searchTerm(value)));
  await createRunKeys(tx, dialect);
  await sql`alter table "sourceKeys" add column erased ${sql.raw(dialect.idType)}`.execute(tx);
  await sql`create table "erasedKeys" (id text primary key, route text not null)`.execute(tx);
  await sql`create index operations_unsent on operations (id) where "caseId" is not null and attempts = 0`.execute(tx);
}
