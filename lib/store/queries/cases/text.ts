// Searches cases by their text. It reads those that the text index cannot rule out, in steps between which the reader does other work.
import { searchTerm } from '../../../document/values/search-term';
import type { Case } from '../../../model/cases/cases';
import { chunksOf } from '../../../model/protocol/chunks';
import { selectRows } from '../../bulk';
import type { Sql } from '../../tables';
import type { Range } from '../../text-index/blocks';
import { candidatesFor, textIndexState } from '../../text-index/candidates';
import { bodiesOfCases } from '../byte-counts';
import { casesAmong, casesIn, lastBefore, type CaseFilter } from './list';
import { causeMatches, isNamed, matchesQuery, recordTest, soughtBy, type CaseTexts } from './matches';

const CASES_PER_STEP = 200;
const BYTES_PER_STEP = 2 * 1024 * 1024;
const MOST_LOOKED_AT = 2000;

/** Cases, newest first, and the highest id that is left to look at. */
interface Stretch {
  cases: Case[];
  rest: number;
}

/** An id below which no case has one of those operations. Few cases are newer than the last row of History's first page. */
async function lowestWith(sql: Sql, [low, high]: Range): Promise<number> {
  if (low <= 1) return 1;
  const rows = await sql
    .selectFrom('cases')
    .select('id')
    .where('operation', '>=', low)
    .where('operation', '<=', high)
    .orderBy('operation')
    .limit(MOST_LOOKED_AT)
    .execute();
  return rows.length === MOST_LOOKED_AT ? 1 : Math.min(Number.MAX_SAFE_INTEGER, ...rows.map(({ id }) => id));
}

/** The newest cases that pass the filter and may have the texts. */
async function nextCandidates(sql: Sql, wanted: CaseFilter & CaseTexts, range: Range, limit: number): Promise<Stretch> {
  const { ranges, rest } = await candidatesFor(sql, await textIndexState(sql), soughtBy(wanted), range);
  const [cases, ids]: [Case[], number[]] = [[], []];
  let left = rest;
  for (const [low, high] of ranges) {
    const room = limit - cases.length - ids.length;
    if (high - low < room) {
      for (let id = high; id >= low; id--) ids.push(id);
      continue;
    }
    const read = room > 0 ? await casesIn(sql, wanted, [low, high], room) : [];
    cases.push(...read);
    if (read.length < room) continue;
    left = (read.at(-1)?.id ?? high + 1) - 1;
    break;
  }
  cases.push(...(await casesAmong(sql, wanted, ids)));
  // A filter that few pass leaps further than the index.
  if (cases.length < limit / 2 && left >= range[0])
    left = (await casesIn(sql, wanted, [range[0], left], 1))[0]?.id ?? 0;
  return { cases: cases.sort((a, b) => b.id - a.id), rest: left };
}

/** Those with the term, from as many of the cases as one step may read the records of. */
async function withTerm(sql: Sql, { cases, rest }: Stretch, term: string, texts: CaseTexts): Promise<Stretch> {
  const unnamed = cases.filter((item) => !isNamed(item, term, texts.language)).map(({ id }) => id);
  if (unnamed.length === 0) return { cases, rest };
  const bodies = await bodiesOfCases(sql, unnamed);
  const [read = []] = chunksOf(cases, ({ id }) => bodies.get(id)?.size ?? 0, BYTES_PER_STEP);
  const records = await selectRows(sql, 'bodies', [...new Set(read.flatMap(({ id }) => bodies.get(id)?.body ?? []))]);
  const hasTerm = recordTest(term, texts.teams);
  const withText = new Set<number | undefined>(records.filter(({ record }) => hasTerm(record)).map(({ id }) => id));
  return {
    cases: read.filter(({ id }) => !unnamed.includes(id) || withText.has(bodies.get(id)?.body)),
    rest: cases[read.length]?.id ?? rest,
  };
}

/** One step, which looks at up to `limit` cases, newest first. `next` is the `before` of the following step, if there may be one. */
export async function searchCases(
  sql: Sql,
  { before, limit = CASES_PER_STEP, ...wanted }: CaseFilter & CaseTexts & { before?: number; limit?: number },
): Promise<{ found: Case[]; next?: number }> {
  const { search, words, q, language, operations } = wanted;
  const term = search === undefined ? undefined : searchTerm(search);
  const range: Range = [operations ? await lowestWith(sql, operations) : 1, lastBefore(before)];
  if (term === '' || range[0] > range[1]) return { found: [] };
  const candidates = await nextCandidates(sql, wanted, range, Math.min(limit, CASES_PER_STEP));
  candidates.cases = candidates.cases.filter(
    (item) =>
      (words === undefined || causeMatches(item, words, language)) &&
      (q === undefined || matchesQuery(item, q, language)),
  );
  const { cases, rest } = term === undefined ? candidates : await withTerm(sql, candidates, term, wanted);
  return { found: cases, next: rest < range[0] ? undefined : rest + 1 };
}
