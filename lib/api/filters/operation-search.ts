// Finds operations.
import { Type, type Static } from '@sinclair/typebox';
import { about, ID, listOf, NAME, oneOf, shape } from '../../model/api/json-schema';
import { STATUSES, type Operation } from '../../model/work/operations';
import type { Context } from '../context';
import { matchingCases } from './case-search';
import { KEY, ROUTE_ID, SEARCH } from './parameters';
import { PERIOD, readPeriod } from './period';

export const CHART_FILTER = Type.Partial(
  shape({
    view: about('`records` has one row for each record on each route', oneOf(['operations', 'records'])),
    route: ROUTE_ID,
    status: listOf(oneOf(STATUSES)),
    ...PERIOD.properties,
  }),
);

export type OperationFilter = Static<typeof OPERATION_FILTER>;
export const OPERATION_FILTER = Type.Partial(
  shape({
    ...CHART_FILTER.properties,
    run: ID,
    key: KEY,
    search: SEARCH,
    part: about('What `search` finds, or part of a key, a search field value, a reason or a case’s cause', NAME),
    q: about('Part of a key or reason, or an operation’s id', NAME),
  }),
);

/** The operations whose row shows a cause with these words. An export reads many pages, and asks only once. */
const causeMatches = new WeakMap<Context, { words: string; ids: number[] }>();

async function withCause(words: string, context: Context): Promise<number[]> {
  const known = causeMatches.get(context);
  if (known?.words === words) return known.ids;
  const ids: number[] = [];
  for await (const item of matchingCases({ cause: words, status: ['open', 'closed'] }, context))
    ids.push(item.operation);
  causeMatches.set(context, { words, ids: ids.sort((a, b) => b - a) });
  return ids;
}

/** One page, newest first. */
export async function matchingOperations(
  filter: OperationFilter,
  context: Context,
  range: { before?: number; limit: number },
): Promise<Operation[]> {
  const alsoMatching = filter.part === undefined ? undefined : await withCause(filter.part, context);
  return context.services.engine.read('findOperations', { ...filter, ...readPeriod(filter), ...range, alsoMatching });
}
