// What History reads. Each page is found through an index in the order of ids, so its cost does not grow with the table.
import { sql as raw, type SelectQueryBuilder } from 'kysely';
import { scopedId, storable } from '../../model/ids';
import { isWaiting, type Attempt, type Operation, type Status } from '../../model/work';
import { selectRows } from '../bulk';
import * as mappings from '../mappings';
import { notCompleted } from '../partial-index';
import type { Sql, Tables } from '../tables';
import { contains } from './search';
import { allRoutes, operationsWithRecords, type OperationWithRecord } from './work';

const MINUTE = 60_000;
const LAST_ID = Number.MAX_SAFE_INTEGER;
const MOST_CHILDREN = 500;

export interface OperationFilter {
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
function matching(stretch: Ids, { route, status, run, q }: Search): Ids {
  const id = Number(/^#?(\d{1,15})$/.exec(q ?? '')?.[1] ?? 0);
  return stretch.where((where) => {
    const conditions = [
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

export interface OperationStory extends OperationWithRecord {
  attempts: Attempt[];
  children: Operation[];
  waitsFor: number | null;
}

/** The head of the operation's key queue or, if it is that itself, of the one on a route whose place its own has taken. */
async function waitedFor(sql: Sql, { id, route, key, inLine, status, lane }: Operation): Promise<number | null> {
  if (!inLine || key === null || !isWaiting(status)) return null;
  const predecessors = lane === null ? (await allRoutes(sql)).filter(({ successor }) => successor === route) : [];
  for (const each of [route, ...predecessors.map((earlier) => earlier.id)]) {
    const [keyQueue] = await selectRows(sql, 'lines', [scopedId(each, key)]);
    if (keyQueue?.head && keyQueue.head !== id) return keyQueue.head;
  }
  return null;
}

export async function operationStory(sql: Sql, id: number): Promise<OperationStory | undefined> {
  const [found] = await operationsWithRecords(sql, [id]);
  if (!found) return undefined;
  const attempts = await sql.selectFrom('attempts').selectAll().where('operation', '=', id).orderBy('number').execute();
  const born = sql.selectFrom('operations').selectAll().where('parent', '=', id).orderBy('id').limit(MOST_CHILDREN);
  return {
    ...found,
    attempts: attempts.map((row) => mappings.attempts.fromRow(row)),
    children: await born.execute(),
    waitsFor: await waitedFor(sql, found.operation),
  };
}

/** Operations by status in steps of `step` minutes, between two minutes since 1970. */
export async function talliesInSteps(
  sql: Sql,
  { route, status, from, to, step }: Pick<OperationFilter, 'route' | 'status'> & Record<'from' | 'to' | 'step', number>,
): Promise<{ minute: number; status: Status; count: number }[]> {
  const start = raw<number>`minute - minute % ${raw.lit(step)}`;
  let query = sql
    .selectFrom('tallies')
    .select([start.as('start'), 'status', (select) => select.fn.sum('count').as('total')])
    .where('minute', '>=', from)
    .where('minute', '<=', to)
    .groupBy([start, 'status']);
  if (route !== undefined) query = query.where('route', '=', storable(route));
  if (status) query = query.where('status', 'in', status);
  return (await query.execute()).map((row) => ({ minute: row.start, status: row.status, count: Number(row.total) }));
}

/** When the oldest waiting operation of each route arrived. */
export async function oldestWaiting(sql: Sql): Promise<Map<string, number>> {
  const oldest = new Map<string, number>();
  for (const { id, counts } of await allRoutes(sql)) {
    for (const status of (['queued', 'running', 'retrying'] as const).filter((waiting) => counts[waiting] > 0)) {
      const row = await sql
        .selectFrom('operations')
        .select('createdAt')
        .where(notCompleted)
        .where('status', '=', status)
        .where('route', '=', id)
        .orderBy('id')
        .limit(1)
        .executeTakeFirst();
      if (row) oldest.set(id, Math.min(row.createdAt, oldest.get(id) ?? Infinity));
    }
  }
  return oldest;
}
