// Searches cases by their text. No index serves that, so it goes in steps, between which the reader does other work.
import { caseNumberIn, numberIn, searchTerm } from '../../../document/values/search-term';
import { ownPartOf } from '../../../masking/own-part';
import { mayHaveTerm, searchableTexts } from '../../../masking/searchable';
import type { Case } from '../../../model/cases/cases';
import { describe, type Language } from '../../../model/problems/problem';
import { chunksOf } from '../../../model/protocol/chunks';
import type { StoredRecord } from '../../../model/records/record';
import { allValues, searchValuesOf } from '../../../model/records/search-values';
import { selectRows } from '../../bulk';
import { decode, hasTaggedValues } from '../../encoding';
import type { Sql } from '../../tables';
import { bodiesOfCases } from '../byte-counts';
import { findCases, type CaseSearch } from './list';

const CASES_PER_STEP = 200;
const BYTES_PER_STEP = 2 * 1024 * 1024;

/** Those of whoever searches, unless they see all routes. */
type Teams = readonly string[] | undefined;

function isNamed(item: Case, term: string, language: Language): boolean {
  if (item.id === caseNumberIn(term)) return true;
  const number = numberIn(term);
  if (item.id === number || item.operation === number || searchTerm(item.key ?? '').includes(term)) return true;
  if (allValues(searchValuesOf(item)).some((value) => searchTerm(value) === term)) return true;
  // The numbers in a cause are statuses, positions and other operations, which nobody means by a bare number.
  return /\p{L}/u.test(term) && searchTerm(describe(item.detail.problem, language)).includes(term);
}

function hasText(record: string, term: string, teams: Teams): boolean {
  for (const text of searchableTexts(ownPartOf(decode<StoredRecord>(record), teams)))
    if (searchTerm(text).includes(term)) return true;
  return false;
}

/** Those of the bodies whose record has the term. */
async function bodiesWithText(sql: Sql, ids: number[], term: string, teams: Teams): Promise<Set<number | undefined>> {
  const mayHave = mayHaveTerm(term);
  const bodies = await selectRows(sql, 'bodies', [...new Set(ids)]);
  const likely = bodies.filter(({ record }) => hasTaggedValues(record) || mayHave(record));
  return new Set(likely.filter(({ record }) => hasText(record, term, teams)).map(({ id }) => id));
}

/** One step, newest first. `next` is the `before` of the following step, if there may be one. */
export async function searchCases(
  sql: Sql,
  {
    search,
    language,
    teams,
    ...filter
  }: Omit<CaseSearch, 'limit'> & { search: string; language: Language; teams?: Teams },
): Promise<{ found: Case[]; next?: number }> {
  const term = searchTerm(search);
  const page = term ? await findCases(sql, { ...filter, limit: CASES_PER_STEP }) : [];
  if (page.length === 0) return { found: [] };
  const bodies = await bodiesOfCases(
    sql,
    page.map(({ id }) => id),
  );
  const [cases = []] = chunksOf(page, ({ id }) => bodies.get(id)?.size ?? 0, BYTES_PER_STEP);
  const unnamed = new Set(cases.filter((item) => !isNamed(item, term, language)));
  const withText = await bodiesWithText(
    sql,
    [...unnamed].flatMap(({ id }) => bodies.get(id)?.body ?? []),
    term,
    teams,
  );
  const isLast = page.length < CASES_PER_STEP && cases.length === page.length;
  return {
    found: cases.filter((item) => !unnamed.has(item) || withText.has(bodies.get(item.id)?.body)),
    next: isLast ? undefined : cases.at(-1)?.id,
  };
}
