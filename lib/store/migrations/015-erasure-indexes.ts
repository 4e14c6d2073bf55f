// Indexes by which an erasure finds remembered keys, signals, the keys that runs list, and records that were never read.
// A source key can be kept for its deletion alone.
import { hash } from 'node:crypto';
import { sql, type RawBuilder } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from '../tables';

const ROWS_AT_ONCE = 500;

// The search terms of this format. Later changes to the product's own must not change what this migration does.
const composed = (text: string): string => (/\p{M}{31}/u.test(text) ? text : text.normalize());

function searchTerm(text: string): string {
  const plain = text
    .toWellFormed()
    .replaceAll('\0', '\u2400')
    .replace(/[\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]+/gu, '')
    .replace(/[\ufb00-\ufb06\uff01-\uff9d]+/g, (part) => part.normalize('NFKC'))
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"');
  return composed(composed(plain).toLowerCase().toUpperCase());
}

const stored = (term: string): string => (term.length <= 100 ? term : ` ${hash('sha256', term, 'base64url')}`);
const nameIn = (id: string): string => id.slice(id.indexOf('\n') + 1);

function termOfKey(key: string): string | undefined {
  const term = searchTerm(key);
  const isUsual = [term, term.replaceAll('/', ' / ')].some((each) => key === each || key === each.toLowerCase());
  return isUsual || term === '' || key.startsWith('\n') ? undefined : stored(term);
}

interface Row {
  id: string | number;
  text: string;
}

async function* pagesOf(tx: Sql, table: string, column: string, only = sql`true`): AsyncGenerator<Row[]> {
  for (let after: RawBuilder<unknown> = sql`true`; ;) {
    const { rows }: { rows: Row[] } = await sql<Row>`select id, ${sql.id(column)} as text from ${sql.id(table)}
      where ${after} and ${only} order by id limit ${sql.lit(ROWS_AT_ONCE)}`.execute(tx);
    if (rows.length === 0) return;
    yield rows;
    after = sql`id > ${rows.at(-1)?.id}`;
  }
}

async function addTerms(tx: Sql, table: string, from: string, termOf: typeof termOfKey): Promise<void> {
  await sql`alter table ${sql.id(table)} add column term text`.execute(tx);
  for await (const page of pagesOf(tx, table, from)) {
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
  for await (const page of pagesOf(tx, 'runs', 'state', sql`state like '%"keys":["%'`)) {
    for (const { id, text } of page) {
      const { keys = [], vanished } = JSON.parse(text) as { keys?: string[]; vanished?: { keys: string[] } };
      const terms = new Set([...keys, ...(vanished?.keys ?? [])].map((key) => stored(searchTerm(key))));
      const rows = [...terms].map((term) => sql`(${term}, ${id})`);
      for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
        await sql`insert into "runKeys" values ${sql.join(rows.slice(start, start + ROWS_AT_ONCE))}`.execute(tx);
      }
    }
  }
}

export async function addErasureIndexes(tx: Sql, dialect: Dialect): Promise<void> {
  for (const table of ['lines', 'sourceKeys']) await addTerms(tx, table, 'id', termOfKey);
  await addTerms(tx, 'signals', 'subject', (value) => stored(searchTerm(value)));
  await createRunKeys(tx, dialect);
  await sql`alter table "sourceKeys" add column erased ${sql.raw(dialect.idType)}`.execute(tx);
  await sql`create table "erasedKeys" (id text primary key, route text not null)`.execute(tx);
  await sql`create index operations_unsent on operations (id) where "caseId" is not null and attempts = 0`.execute(tx);
}
