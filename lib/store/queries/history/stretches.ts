// Parts of indexes in the order of ids, from which History's pages are read.
import { sql as raw, type Expression, type SelectQueryBuilder } from 'kysely';
import type { Status } from '../../../model/work/operations';
import { notCompleted } from '../../partial-index';
import type { Sql, Tables } from '../../tables';
import type { Range } from '../../text-index/blocks';

export type Condition = Expression<boolean>;

export interface Stretch {
  /** Its newest ids within the range whose operations meet the condition. */
  read(range: Range, limit: number, condition?: Condition): Promise<number[]>;
  /** The only status that is wanted of it, and on which route. */
  holds?: { status: Status; route: string | undefined };
}

/** The leading columns of an index, in its order. */
type Fixed = { status?: Status; route?: string; run?: number; key?: string };
type Ids = SelectQueryBuilder<Tables, 'operations', { id: number }>;

const ids = (sql: Sql): Ids => sql.selectFrom('operations').select('id');
export const first = async (query: Ids): Promise<number | undefined> => (await query.limit(1).executeTakeFirst())?.id;

/** The id of the last operation that had arrived by then. */
export const lastUntil = async (sql: Sql, time: number): Promise<number> =>
  (await first(ids(sql).where('createdAt', '<=', time).orderBy('createdAt', 'desc').orderBy('id', 'desc'))) ?? 0;

/** Follows the index on `fixed` and the id. */
export function along(sql: Sql, fixed: Fixed, [low, high]: Range, direction: 'asc' | 'desc' = 'desc'): Ids {
  let query = ids(sql).where('id', '>=', low).where('id', '<=', high);
  for (const [index, [name, value]] of Object.entries(fixed).entries()) {
    const column = raw.ref(name);
    // Asked for one value in the order of ids, PostgreSQL may walk the whole table, expecting matches everywhere. A list
    // of values in the order of the index leaves it no choice.
    query =
      index === 0
        ? query.where(column, 'in', [value, value]).orderBy(column, direction)
        : query.where(column, '=', value);
  }
  // A partial index is used only by a query that repeats its condition.
  if (fixed.status) query = query.where(notCompleted);
  if (fixed.run !== undefined) query = query.where('run', 'is not', null);
  if (fixed.key !== undefined) query = query.where('key', 'is not', null);
  return query.orderBy('id', direction);
}

/** Planners do not look into coalesce, so the condition cannot tempt them away from the stretch's index. */
export const opaque = (condition: Condition): Condition => raw<boolean>`coalesce(${condition}, false)`;

/** `last` is an id above which it has nothing. */
export const operationsWith = (sql: Sql, fixed: Fixed, last = Infinity): Stretch => ({
  async read([low, high], limit, condition) {
    const query = along(sql, fixed, [low, Math.min(high, last)]).limit(limit);
    return (await (condition ? query.where(opaque(condition)) : query).execute()).map(({ id }) => id);
  },
});

export const operationsWithTerm = (sql: Sql, term: string): Stretch => ({
  async read([low, high], limit, condition) {
    let query = sql
      .selectFrom('searchTerms')
      .select('operation')
      .where('term', 'in', [term, term])
      .where('operation', '>=', low)
      .where('operation', '<=', high)
      .orderBy('term', 'desc')
      .orderBy('operation', 'desc')
      .limit(limit);
    if (condition) query = query.where(opaque(raw`(select ${condition} from operations where id = operation)`));
    return (await query.execute()).map(({ operation }) => operation);
  },
});

export const hasTerm = (term: string): Condition =>
  raw<boolean>`(select true from "searchTerms" where term = ${term} and operation = operations.id)`;
