// The texts that the index is made of: all that a search compares, in the form in which it does, and nothing else.
import { sql as raw } from 'kysely';
import { searchTerm } from '../../document/values/search-term';
import { folded } from '../../document/values/text';
import { catalogues } from '../../locales/catalogues';
import { ownPartOf } from '../../masking/own-part';
import { searchableTexts } from '../../masking/searchable';
import type { Case } from '../../model/cases/cases';
import { describe, type Language } from '../../model/problems/problem';
import type { StoredRecord } from '../../model/records/record';
import { allValues, searchValuesOf } from '../../model/records/search-values';
import { selectRows } from '../bulk';
import { decode } from '../encoding';
import { bodiesOfCases } from '../queries/byte-counts';
import { isTypedTerm, unindexed } from '../queries/history/search';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';
import { idsOf, kindOf, type Range, type TextKind } from './blocks';

const LANGUAGES = Object.keys(catalogues) as Language[];
/** These bound the time that reading and masking one block takes. */
const MOST_TERMS = 20_000;
const MOST_RECORD_BYTES = 512 * 1024;

/** Null stands for more text than a block may have. */
type Texts = string[] | null;

async function columnOf(sql: Sql, column: 'key' | 'reason', [low, high]: Range): Promise<string[]> {
  const rows = await sql
    .selectFrom('operations')
    .select(raw.ref<string>(column).as('text'))
    .where('id', '>=', low)
    .where('id', '<=', high)
    .where(unindexed(column), '<>', '')
    .execute();
  return rows.map(({ text }) => text);
}

async function keys(sql: Sql, [low, high]: Range): Promise<Texts> {
  const terms = await sql
    .selectFrom('searchTerms')
    .select('term')
    .where('operation', '>=', low)
    .where('operation', '<=', high)
    .where(isTypedTerm)
    .limit(MOST_TERMS)
    .execute();
  if (terms.length === MOST_TERMS) return null;
  return [...(await columnOf(sql, 'key', [low, high])), ...terms.map(({ term }) => term)];
}

async function casesIn(sql: Sql, [low, high]: Range): Promise<Case[]> {
  const rows = await sql.selectFrom('cases').selectAll().where('id', '>=', low).where('id', '<=', high).execute();
  return rows.map((row) => mappings.cases.fromRow(row));
}

/** What finds a case by its own number, or by that of its operation. */
export const numberText = (id: number): string => `#${id}#`;

function textsOfCause({ id, operation, code, key, detail }: Case): string[] {
  const words = [key ?? '', ...LANGUAGES.map((language) => describe(detail.problem, language))];
  return [numberText(id), numberText(operation), code, ...words.flatMap((text) => [folded(text), searchTerm(text)])];
}

function textsOfRecord(encoded: string): string[] {
  const record = decode<StoredRecord>(encoded);
  // A team is shown less of a shared record, and so its masks may have other numbers.
  const views = record.shared ? [record, ownPartOf(record, record.teams ?? [])] : [record];
  return views.flatMap((view) => Array.from(searchableTexts(view), searchTerm));
}

async function records(sql: Sql, range: Range): Promise<Texts> {
  const cases = await casesIn(sql, range);
  if (cases.length === 0) return [];
  const ids = cases.map(({ id }) => id);
  const sizes = new Map([...(await bodiesOfCases(sql, ids)).values()].map(({ body, size }) => [body, size]));
  if ([...sizes.values()].reduce((sum, size) => sum + size, 0) > MOST_RECORD_BYTES) return null;
  const bodies = await selectRows(sql, 'bodies', [...sizes.keys()]);
  return [
    ...cases.flatMap((item) => allValues(searchValuesOf(item)).map(searchTerm)),
    ...bodies.flatMap(({ record }) => textsOfRecord(record)),
  ];
}

const READERS: Record<TextKind, (sql: Sql, ids: Range) => Promise<Texts>> = {
  causes: async (sql, ids) => (await casesIn(sql, ids)).flatMap(textsOfCause),
  records,
  keys,
  reasons: (sql, ids) => columnOf(sql, 'reason', ids),
};

export const textsOfBlock = (sql: Sql, block: number): Promise<Texts> => READERS[kindOf(block)](sql, idsOf(block));
