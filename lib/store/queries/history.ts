// What History reads. Each page is found through an index in the order of ids, so its cost does not grow with the table.
import { sql as raw, type SelectQueryBuilder } from 'kysely';
import type { Attempt, Operation, Status } from '../../model/work';
import { selectRows } from '../bulk';
import * as mappings from '../mappings';
import { storable, within, type Sql, type Tables } from '../tables';
import { contains, unindexed } from './search';
import { allRoutes, operationsWithRecords, type OperationWithRecord } from './work';

const MINUTE = 60_000;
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
type Ids = SelectQueryBuilder<Tables, 'operations', { id: number }>;

const ids = (sql: Sql): Ids => sql.selectFrom('operations').select('id');
const first = async (query: Ids): Promise<number | undefined> => (await query.limit(1).executeTakeFirst())?.id;

const lastUntil = async (sql: Sql, time: number): Promise<number> =>
  (await first(ids(sql).where('createdAt', '<=', time).orderBy('createdAt', 'desc').orderBy('id', 'desc'))) ?? 0;

/** Ids and times of arrival sort alike, so times and runs narrow the search to a range of ids. */
async function boundsOf(sql: Sql, { from, to, run, before }: Search): Promise<[number, number]> {
  let low = from === undefined ? 1 : (await lastUntil(sql, from - 1)) + 1;
  let high = before === undefined ? Number.MAX_SAFE_INTEGER : before - 1;
  if (to !== undefined) high = Math.min(high, await lastUntil(sql, to));
  if (run !== undefined) {
    const ofRun = ids(sql).where('run', '=', run);
    low = Math.max(low, (await first(ofRun.orderBy('id'))) ?? 1);
    high = Math.min(high, (await first(ofRun.orderBy('id', 'desc'))) ?? 0);
  }
  return [low, high];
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

/** One query for each stretch of an index that can hold matches. */
async function stretches(sql: Sql, base: Ids, { route, status, run, key }: Search): Promise<Ids[]> {
  const ofRoute = route === undefined ? base : base.where(unindexed('route'), '=', route);
  const alsoOfRun = (query: Ids): Ids => (run === undefined ? query : query.where(raw`run + 0`, '=', run));
  if (key !== undefined) {
    const ofKey = alsoOfRun(ofRoute.where('key', '=', storable(key)));
    return [status ? ofKey.where(unindexed('status'), 'in', status) : ofKey];
  }
  const everyStatus =
    run !== undefined ? ofRoute.where('run', '=', run) : route === undefined ? base : base.where('route', '=', route);
  if (!status) return [everyStatus];

  const routes = (await allRoutes(sql)).filter(({ id }) => route === undefined || id === route);
  const found = [...new Set(status)]
    .filter((wanted) => wanted !== 'completed')
    .flatMap((wanted) => {
      const ofStatus = alsoOfRun(base.where(raw<boolean>`status <> 'completed'`).where('status', '=', wanted));
      return routes.filter(({ counts }) => counts[wanted] > 0).map(({ id }) => ofStatus.where('route', '=', id));
    });
  if (!status.includes('completed')) return found;
  const newest = await newestCompleted(sql, route);
  return [...found, everyStatus.where(unindexed('status'), '=', 'completed').where('id', '<=', newest)];
}

/** Newest first. */
export async function findOperations(sql: Sql, given: Search): Promise<Operation[]> {
  const search = { ...given, route: given.route && storable(given.route) };
  const { q, limit } = search;
  const [low, high] = await boundsOf(sql, search);
  if (low > high) return [];
  let base = ids(sql).orderBy('id', 'desc').limit(limit);
  if (low > 1) base = base.where('id', '>=', low);
  if (high < Number.MAX_SAFE_INTEGER) base = base.where('id', '<=', high);
  if (q !== undefined) {
    const id = Number(/^#?(\d{1,15})$/.exec(q)?.[1] ?? 0);
    base = base.where((where) => where.or([contains('key', q), contains('reason', q), where(raw`id + 0`, '=', id)]));
  }
  const found = new Set<number>();
  for (const query of await stretches(sql, base, search)) for (const { id } of await query.execute()) found.add(id);
  const newest = [...found].sort((a, b) => b - a).slice(0, limit);
  return (await selectRows(sql, 'operations', newest)).sort((a, b) => b.id - a.id);
}

export interface OperationStory extends OperationWithRecord {
  attempts: Attempt[];
  children: Operation[];
  waitsFor: number | null;
}

export async function operationStory(sql: Sql, id: number): Promise<OperationStory | undefined> {
  const [found] = await operationsWithRecords(sql, [id]);
  if (!found) return undefined;
  const { route, key, inLine, status } = found.operation;
  const attempts = await sql.selectFrom('attempts').selectAll().where('operation', '=', id).orderBy('number').execute();
  const born = sql.selectFrom('operations').selectAll().where('parent', '=', id).orderBy('id').limit(MOST_CHILDREN);
  const queuedInLine = inLine && status === 'queued' && key !== null;
  const [line] = queuedInLine ? await selectRows(sql, 'lines', [within(route, key)]) : [];
  return {
    ...found,
    attempts: attempts.map((row) => mappings.attempts.fromRow(row)),
    children: await born.execute(),
    waitsFor: line && line.head !== id ? line.head : null,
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
        .where(raw<boolean>`status <> 'completed'`)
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
