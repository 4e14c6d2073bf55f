// Finds cases. The database holds a cause as a code with parameters, so a search in its text has to happen here.
import { Type, type Static } from '@sinclair/typebox';
import { caseNumberIn } from '../../document/values/search-term';
import { composed, folded } from '../../document/values/text';
import { about, FLAG, listOf, NAME, oneOf, shape } from '../../model/api/json-schema';
import { CASE_STATUSES, type Case } from '../../model/cases/cases';
import { describe, problem, ProblemError, type Language } from '../../model/problems/problem';
import { foldKey } from '../../model/records/keys';
import type { CaseSearch } from '../../store/queries/cases/list';
import type { Context } from '../context';
import { KEY, ROUTE_ID } from './parameters';

const GROUP_ID = /^[\da-f]{16}$/;
const SEARCHED_AT_ONCE = 500;

export type CaseFilter = Static<typeof CASE_FILTER>;
export const CASE_FILTER = Type.Partial(
  shape({
    route: ROUTE_ID,
    status: listOf(oneOf(CASE_STATUSES)),
    cause: about('A case’s `group`, an error code, or words of the cause', NAME),
    key: KEY,
    owner: about('The user to whom it is assigned', NAME),
    mine: about('Only those that are assigned to the caller', FLAG),
    search: about(
      'Any text in the record, key or cause, a whole search field value or delivery id, or a number as `#437`',
      NAME,
    ),
    q: about('Part of a key, words of the cause, or the id of a case or its operation', NAME),
  }),
);

function causeMatches({ code, detail }: Case, words: string, language: Language): boolean {
  const sentences = [...new Set([language, 'en-US'] as const)].map((spoken) => describe(detail.problem, spoken));
  return code === words || sentences.some((sentence) => folded(sentence).includes(folded(words)));
}

function matchesSearch(item: Case, q: string, language: Language): boolean {
  const id = Number(/^#?(\d+)$/.exec(q)?.[1]);
  return (
    item.id === id ||
    item.id === caseNumberIn(q) ||
    item.operation === id ||
    folded(item.key ?? '').includes(folded(q)) ||
    causeMatches(item, q, language)
  );
}

/** Yields the cases that the store can pick, in pages. */
async function* pagesOf(
  filter: CaseSearch,
  search: string | undefined,
  { services: { engine }, language }: Context,
): AsyncGenerator<Case[]> {
  let { before } = filter;
  do {
    if (search === undefined) {
      const found = await engine.read('findCases', { ...filter, before });
      yield found;
      before = found.length < filter.limit ? undefined : found.at(-1)?.id;
    } else {
      const { found, next } = await engine.read('searchCases', {
        ...filter,
        before,
        search,
        language,
        teams: engine.visibleTeams,
      });
      yield found;
      before = next;
    }
  } while (before !== undefined);
}

/** The owner that `mine` stands for. */
export function ownName({ caller: { user } }: Context): string {
  if (user === null) throw new ProblemError(problem('data', 'needs-login'));
  return user;
}

/** Yields the matching cases, newest first. `expected` is how many the caller is likely to take. */
export async function* matchingCases(
  { route, status, cause, key, owner, mine, search, q }: CaseFilter,
  context: Context,
  { before, limit: expected }: { before?: number; limit: number } = { limit: SEARCHED_AT_ONCE },
): AsyncGenerator<Case> {
  const { language } = context;
  const group = cause !== undefined && GROUP_ID.test(cause) ? cause : undefined;
  const words = group ? undefined : cause;
  const limit = words === undefined && q === undefined ? expected : SEARCHED_AT_ONCE;
  const filter = {
    route,
    status,
    group,
    key: key && foldKey(composed(key.trim())),
    owner: mine ? ownName(context) : owner,
    before,
    limit,
  };
  for await (const found of pagesOf(filter, search, context)) {
    yield* found.filter(
      (item) =>
        (words === undefined || causeMatches(item, words, language)) &&
        (q === undefined || matchesSearch(item, q, language)),
    );
  }
}
