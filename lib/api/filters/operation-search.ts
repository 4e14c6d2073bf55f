// Finds operations.
import { Type, type Static } from '@sinclair/typebox';
import { about, ID, listOf, NAME, oneOf, shape } from '../../model/api/json-schema';
import { STATUSES, type Operation } from '../../model/work/operations';
import type { Range } from '../../store/text-index/blocks';
import type { Context } from '../context';
import { stepOfCases, type CaseFilter } from './case-search';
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
    file: about('The `file.id` of an operation', NAME),
    key: KEY,
    search: SEARCH,
    part: about('What `search` finds, or part of a key, a search field value, a reason or a case’s cause', NAME),
    q: about('Part of a key or reason, or an operation’s id', NAME),
  }),
);

const CASES_AT_ONCE = 200;

/** One page, newest first. `part` also finds those whose case has it in its cause or, if it is open, in its record. */
export async function matchingOperations(
  filter: OperationFilter,
  context: Context,
  range: { before?: number; limit: number },
): Promise<Operation[]> {
  const { engine } = context.services;
  const { part, route, search } = filter;
  const wanted = { ...filter, ...readPeriod(filter), ...range };
  let page = await engine.read('findOperations', wanted);
  if (part === undefined || search !== undefined) return page;
  const ofCases: CaseFilter[] = [
    { route, search: part, status: ['open'] },
    { route, cause: part, status: ['open', 'closed'] },
  ];
  for (const cases of ofCases) {
    let before: number | undefined;
    do {
      // Once the page is full, only newer operations than its last can change it.
      const last = page[range.limit - 1]?.id ?? 0;
      const operations: Range = [last + 1, (range.before ?? Number.MAX_SAFE_INTEGER) - 1];
      const { found, next } = await stepOfCases(cases, context, { before, limit: CASES_AT_ONCE, operations });
      const ids = [...new Set(found.map(({ operation }) => operation))];
      const among = ids.filter((id) => !page.some((listed) => listed.id === id));
      const more = among.length > 0 ? await engine.read('findOperations', { ...wanted, part: undefined, among }) : [];
      page = [...page, ...more].sort((a, b) => b.id - a.id).slice(0, range.limit);
      before = next;
    } while (before !== undefined);
  }
  return page;
}
