// Finds operations.
import { Type, type Static } from '@sinclair/typebox';
import { about, ID, listOf, NAME, oneOf, shape } from '../model/json-schema';
import { STATUSES, type Operation } from '../model/work';
import type { Context } from './context';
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
    part: about('What `search` finds, or part of a key or reason', NAME),
    q: about('Part of a key or reason, or an operation’s id', NAME),
  }),
);

/** One page, newest first. */
export function matchingOperations(
  filter: OperationFilter,
  { services }: Context,
  range: { before?: number; limit: number },
): Promise<Operation[]> {
  return services.engine.read('findOperations', { ...filter, ...readPeriod(filter), ...range });
}
