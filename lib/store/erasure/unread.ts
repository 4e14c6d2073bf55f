// Finds a person in the records that have become cases before their key and search fields could be read. No index has
// their values, so their text is searched.
import { sql as raw } from 'kysely';
import { isUtf8 } from 'node:buffer';
import { searchTerm } from '../../document/values/search-term';
import { searchableTexts } from '../../masking/searchable';
import { chunksOf } from '../../model/protocol/chunks';
import { MIB } from '../../model/protocol/memory';
import type { StoredRecord } from '../../model/records/record';
import { searchValuesOf } from '../../model/records/search-values';
import { detailOf, type Operation } from '../../model/work/operations';
import { probeRecords, selectRows } from '../bulk';
import { decode, encode, hasTaggedValues } from '../encoding';
import type { Sql } from '../tables';
import { idsOf, recordOf, type Family } from './family';
import { withSheetsAsText } from './workbook-text';

const ROWS_AT_ONCE = 500;
/** Each costs a pass over every such record. */
const MOST_TERMS = 200;
const WORD = String.raw`[\p{L}\p{N}]`;
/** What joins the parts of an address or a number. */
const JOINT = '[._@-]';
/** How a record begins whose payload is the bytes that were sent, up to their Base64. */
const RAW_BODY = encode({ payload: Buffer.alloc(0) }).slice(0, -'"}}'.length);
const HAS_ESCAPES = /\\u|[%&]/;

/** A short or numeric value may be anyone's quantity or postcode. */
export const isDistinctive = (term: string): boolean => term.length >= 5 && /\p{L}/u.test(term);

/** Matches the term as a whole value, with or without spaces in it. */
export function patternOf(term: string): RegExp {
  const letters = Array.from(term, (letter) => letter.replace(/[$()*+./?[\\\]^{|}]/, '\\$&'));
  return new RegExp(`(?<!${WORD}${JOINT}?)${letters.join(' ?')}(?!${JOINT}?${WORD})`, 'giu');
}

function termsIn(record: StoredRecord, terms: string[]): string[] {
  const found = new Set<string>();
  for (const text of searchableTexts(record)) {
    const words = text.replaceAll('\0', '').split(/\s+/).map(searchTerm);
    const [joined, spaced] = [words.join(''), words.join(' ')];
    for (const term of terms) if (joined.includes(term) && patternOf(term).test(spaced)) found.add(term);
  }
  return [...found];
}

/** Spares decoding and masking most records. It sees secrets, so its passing decides nothing. */
function mayHold(json: string, terms: string[]): boolean {
  let parts = [json];
  if (json.startsWith(RAW_BODY)) {
    const end = json.indexOf('"', RAW_BODY.length);
    const bytes = Buffer.from(json.slice(RAW_BODY.length, end), 'base64');
    if (!isUtf8(bytes) || bytes.includes(0)) return true;
    parts = [bytes.toString(), json.slice(end)];
  }
  return parts.some((part) => {
    if (hasTaggedValues(part) || HAS_ESCAPES.test(part)) return true;
    const text = searchTerm(part.replace(/\\[nrt]|\\/g, ''));
    return terms.some((term) => term.includes('\\') || text.includes(term));
  });
}

async function* unsentCases(sql: Sql, upTo = Number.MAX_SAFE_INTEGER): AsyncGenerator<Operation[]> {
  for (let after: number | undefined = 0; after !== undefined;) {
    // The condition is that of the index `operations_unsent`.
    const { rows }: { rows: Operation[] } = await raw<Operation>`select * from operations
      where "caseId" is not null and attempts = 0 and id > ${after} and id <= ${upTo}
      order by id limit ${raw.lit(ROWS_AT_ONCE)}`.execute(sql);
    yield rows;
    after = rows.length < ROWS_AT_ONCE ? undefined : rows.at(-1)?.id;
  }
}

/** The terms that each record holds, by the id of its body. Null for one that cannot be searched. */
async function search(sql: Sql, operations: Operation[], terms: string[]): Promise<Map<number, string[] | null>> {
  const found = new Map<number, string[] | null>();
  const sizes = await probeRecords(sql, [...new Set(operations.map(({ body }) => body))], 0);
  for (const some of chunksOf(sizes, ({ size }) => size, 4 * MIB)) {
    for (const { id, record } of await selectRows(
      sql,
      'bodies',
      some.map((each) => each.id),
    )) {
      if (!mayHold(record, terms)) continue;
      const readable = await withSheetsAsText(decode<StoredRecord>(record));
      found.set(id, readable ? termsIn(readable, terms) : null);
    }
  }
  return found;
}

/** Adds to the family those that are surely the person's. The `doubtful` ones may be somebody else's. */
export async function addUnread(
  sql: Sql,
  family: Family,
  { routes, dispatches, upTo }: { routes: string[]; dispatches: Set<string>; upTo?: number },
): Promise<{ unread: Operation[]; doubtful: Operation[] }> {
  const { person } = family;
  const terms = [...new Set([...person.terms, ...[...person.keys].map(searchTerm)])].slice(0, MOST_TERMS);
  // Another person's order may refer to the key, and a colleague may have had the field's other value.
  const [sought = ''] = person.terms;
  // A dispatch finds a key for what it cannot route, but not the search fields of its routes.
  const isUnread = (each: Operation): boolean =>
    (each.key === null || dispatches.has(each.route)) && !detailOf(each).shrunk;
  const unread: Operation[] = [];
  const doubtful: Operation[] = [];
  for await (const page of unsentCases(sql, upTo)) {
    const candidates = page.filter((each) => routes.includes(each.route) && !family.get(each.id) && isUnread(each));
    const held = await search(sql, candidates, terms);
    for (const operation of candidates) {
      const found = held.get(operation.body) ?? [];
      const isNameless =
        operation.key === null && !searchValuesOf(operation).fields.some(([name]) => person.fields.has(name));
      if (found.length > 0 || held.get(operation.body) === null)
        (isNameless && found.includes(sought) && isDistinctive(sought) ? unread : doubtful).push(operation);
    }
  }
  await family.addAlone(unread);
  // A clerk may have mended it, or a list of several people.
  for (const replacement of await selectRows(sql, 'operations', idsOf(unread), 'origin')) {
    const record = await recordOf(sql, replacement.body);
    if (record && termsIn(record, terms).some(isDistinctive)) await family.add([replacement], () => false);
  }
  return { unread, doubtful: doubtful.filter(({ id }) => !family.get(id)) };
}
