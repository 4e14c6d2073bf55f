// Finds cases.
import { Type, type Static } from '@sinclair/typebox';
import { composed } from '../../document/values/text';
import { about, FLAG, listOf, NAME, oneOf, shape } from '../../model/api/json-schema';
import { CASE_STATUSES, type Case } from '../../model/cases/cases';
import { problem, ProblemError } from '../../model/problems/problem';
import { foldKey } from '../../model/records/keys';
import type { CaseSearch } from '../../store/queries/cases/list';
import type { Context } from '../context';
import { KEY, ROUTE_ID } from './parameters';

const GROUP_ID = /^[\da-f]{16}$/;
const READ_AT_ONCE = 500;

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
      'Any text in the record or key, words of the cause, a whole search field value or delivery id, or a number as `#437`',
      NAME,
    ),
    q: about('Part of a key, words of the cause, or the id of a case or its operation', NAME),
  }),
);

/** The owner that `mine` stands for. */
export function ownName({ caller: { user } }: Context): string {
  if (user === null) throw new ProblemError(problem('data', 'needs-login'));
  return user;
}

/** One step of a search. `next` is the `before` of the following step, if there may be one. */
export async function stepOfCases(
  { route, status, cause, key, owner, mine, search, q }: CaseFilter,
  context: Context,
  range: Pick<CaseSearch, 'before' | 'limit' | 'operations'>,
): Promise<{ found: Case[]; next?: number }> {
  const { engine } = context.services;
  const group = cause !== undefined && GROUP_ID.test(cause) ? cause : undefined;
  const words = group ? undefined : cause;
  const filter = {
    route,
    status,
    group,
    key: key && foldKey(composed(key.trim())),
    owner: mine ? ownName(context) : owner,
    ...range,
  };
  if ((search ?? words ?? q) !== undefined) {
    const { language } = context;
    return engine.read('searchCases', { ...filter, search, words, q, language, teams: engine.visibleTeams });
  }
  const found = await engine.read('findCases', filter);
  return { found, next: found.length < range.limit ? undefined : found.at(-1)?.id };
}

/** Yields the matching cases, newest first. `limit` is how many the caller is likely to take. */
export async function* matchingCases(
  filter: CaseFilter,
  context: Context,
  first: { before?: number; limit: number } = { limit: READ_AT_ONCE },
): AsyncGenerator<Case> {
  for (let range = first; ;) {
    const { found, next } = await stepOfCases(filter, context, range);
    yield* found;
    if (next === undefined) return;
    range = { before: next, limit: Math.min(2 * range.limit, READ_AT_ONCE) };
  }
}
