// What History reads. Each page is found through an index in the order of ids, so its cost does not grow with the table.
import { sql as raw, type SelectQueryBuilder } from 'kysely';
import { storable } from '../../model/ids';
import type { Operation, Status } from '../../model/work';
import { selectRows } from '../bulk';
import { notCompleted } from '../partial-index';
import type { Sql, Tables } from '../tables';
import { contains } from './search';
import { allRoutes } from './work';

const MINUTE = 60_000;
const LAST_ID = Number.MAX_SAFE_INTEGER;

export interface OperationFilter {
  /** `records` leaves out the operations that another stands for. */
  view?: 'operations' | 'records';
  route?: string;
  status?: Status[];
  run?: number;
  key?: string;
  /** Part of a key or reason, or an id. No index serves it: operations are read until the page is full. */
  q?: string;
  /** Times of arrival, both inclusive. */
  from?: number;
  to?: number;
}

type Search = OperationFilter & { before?: number; limit: number };
type Range = [low: number, high: number];
/** The leading columns of an index, in its order. */
type Fixed = Pick<OperationFilter, 'route' | 'run' | 'key'> & { status?: Status };
type Ids = SelectQueryBuilder<Tables, 'operations', { id: number }>;

const ids = (sql: Sql): Ids => sql.selectFrom('operations').select('id');
const first = async (query: Ids): Promise<number | undefined> => (await query.limit(1).executeTakeFirst())?.id;

const lastUntil = async (sql: Sql, time: number): Promise<number> =>
  (await first(ids(sql).where('createdAt', '<=', time).orderBy('createdAt', 'desc').orderBy('id', 'desc'))) ?? 0;

/** A stretch of the index on `fixed` and the id. */
function along(sql: Sql, fixed: Fixed, [low, high]: Range, direction: 'asc' | 'desc' = 'desc'): Ids {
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

/** Ids and times of arrival sort alike, so times and runs narrow the search to a range of ids. */
async function rangeOf(sql: Sql, { from, to, run, before }: Search): Promise<Range> {
  const low = from === undefined ? 1 : (await lastUntil(sql, from - 1)) + 1;
  const last = to === undefined ? LAST_ID : await lastUntil(sql, to);
  const range: Range = [low, Math.min(last, (before ?? Infinity) - 1)];
  if (run === undefined) return range;
  return [(await first(along(sql, { run }, range, 'asc'))) ?? 1, (await first(along(sql, { run }, range))) ?? 0];
}

/** Completed operations have no index. The tallies tell where the newest is, which spares walking through a backlog. */
async function newestCompleted(sql: Sql, route: string | undefined): Promise<number> {
  const tally = await sql
    .selectFrom('tallies')
    .select('minute')
    .where('status', '=', 'completed')
    .where('count', '>', 0)
    .$if(route !== undefined, (query) => query.where('route', '=', route ?? ''))
    .orderBy('minute', 'desc')
    .limit(1)
    .executeTakeFirst();
  return tally ? lastUntil(sql, (tally.minute + 1) * MINUTE - 1) : 0;
}

/** The stretches of indexes that can hold matches. */
async function stretches(sql: Sql, { route, status, run, key }: Search, range: Range): Promise<Ids[]> {
  if (key !== undefined) return [along(sql, { key }, range)];
  const narrowest = run !== undefined ? { run } : route !== undefined ? { route } : {};
  if (!status) return [along(sql, narrowest, range)];

  const routes = (await allRoutes(sql)).filter(({ id }) => route === undefined || id === route);
  const found: Ids[] = [];
  for (const wanted of new Set(status)) {
    const having = routes.filter(({ counts }) => counts[wanted] > 0);
    if (wanted !== 'completed') found.push(...having.map(({ id }) => along(sql, { status: wanted, route: id }, range)));
    else if (having.length > 0) {
      found.push(along(sql, narrowest, [range[0], Math.min(range[1], await newestCompleted(sql, route))]));
    }
  }
  return found;
}

/** Checks the whole filter on each operation of a stretch. */
function matching(stretch: Ids, { view, route, status, run, q }: Search): Ids {
  const id = Number(/^#?(\d{1,15})$/.exec(q ?? '')?.[1] ?? 0);
  return stretch.where((where) => {
    const conditions = [
      ...(view === 'records' ? [where('listed', '=', 1)] : []),
      ...(route === undefined ? [] : [where('route', '=', route)]),
      ...(status === undefined ? [] : [where('status', 'in', status)]),
      ...(run === undefined ? [] : [where('run', '=', run)]),
      ...(q === undefined ? [] : [where.or([contains('key', q), contains('reason', q), where('id', '=', id)])]),
    ];
    // Planners do not look into coalesce, so these conditions cannot tempt them away from the stretch's index.
    return raw<boolean>`coalesce(${where.and(conditions)}, false)`;
  });
}

/** Newest first. */
export async function findOperations(sql: Sql, given: Search): Promise<Operation[]> {
  const search = { ...given, route: given.route && storable(given.route), key: given.key && storable(given.key) };
  const found = new Set<number>();
  for (const stretch of await stretches(sql, search, await rangeOf(sql, search))) {
    for (const { id } of await matching(stretch, search).limit(search.limit).execute()) found.add(id);
  }
  const newest = [...found].sort((a, b) => b - a).slice(0, search.limit);
  return (await selectRows(sql, 'operations', newest)).sort((a, b) => b.id - a.id);
}
