// Figures about many operations.
import { sql as raw } from 'kysely';
import { MINUTE } from '../../model/durations';
import { storable } from '../../model/work/ids';
import type { Status } from '../../model/work/operations';
import { notCompleted } from '../partial-index';
import type { Sql } from '../tables';
import type { OperationFilter } from './history/history';
import { allRoutes } from './work';

type Counting = Pick<OperationFilter, 'view' | 'route' | 'status'> & Record<'from' | 'to' | 'step', number>;

interface StepCount {
  /** Minutes since 1970. */
  minute: number;
  status: Status;
  count: number;
}

async function inWholeMinutes(sql: Sql, { view, route, status, from, to, step }: Counting): Promise<StepCount[]> {
  const start = raw<number>`minute - minute % ${raw.lit(step)}`;
  const counted = view === 'records' ? 'listed' : 'count';
  let query = sql
    .selectFrom('tallies')
    .select([start.as('start'), 'status', (select) => select.fn.sum(counted).as('total')])
    .where('minute', '>=', from / MINUTE)
    .where('minute', '<', (to + 1) / MINUTE)
    .where(counted, '>', 0)
    .groupBy([start, 'status']);
  if (route !== undefined) query = query.where('route', '=', storable(route));
  if (status) query = query.where('status', 'in', status);
  return (await query.execute()).map((row) => ({ minute: row.start, status: row.status, count: Number(row.total) }));
}

/** Tallies know only whole minutes, so a part of one is counted in the operations themselves. */
async function inPartOfMinute(sql: Sql, { view, route, status, from, to }: Counting): Promise<StepCount[]> {
  if (from > to) return [];
  // Route and status are checked afterwards, so that the planner has only the index on the time to choose.
  const rows = await sql
    .selectFrom('operations')
    .select(['route', 'status', 'listed', (select) => select.fn.countAll().as('total')])
    .where('createdAt', '>=', from)
    .where('createdAt', '<=', to)
    .groupBy(['listed', 'status', 'route'])
    .execute();
  return rows
    .filter((row) => view !== 'records' || row.listed)
    .filter((row) => (route === undefined || row.route === storable(route)) && (status?.includes(row.status) ?? true))
    .map((row) => ({ minute: Math.floor(from / MINUTE), status: row.status, count: Number(row.total) }));
}

/** Operations by status in steps of `step` minutes, between two inclusive times. A step may come more than once. */
export async function countsInSteps(sql: Sql, counting: Counting): Promise<StepCount[]> {
  const start = Math.ceil(counting.from / MINUTE) * MINUTE;
  const end = Math.floor((counting.to + 1) / MINUTE) * MINUTE;
  if (start > end) return inPartOfMinute(sql, counting);
  return [
    ...(await inPartOfMinute(sql, { ...counting, to: start - 1 })),
    ...(await inWholeMinutes(sql, { ...counting, from: start, to: end - 1 })),
    ...(await inPartOfMinute(sql, { ...counting, from: end })),
  ];
}

/** When the oldest and the newest operation in History arrived. */
export async function arrivalSpan(sql: Sql): Promise<Record<'first' | 'last', number | undefined>> {
  const times = sql.selectFrom('operations').select('createdAt').limit(1);
  return {
    first: (await times.orderBy('createdAt').executeTakeFirst())?.createdAt,
    last: (await times.orderBy('createdAt', 'desc').executeTakeFirst())?.createdAt,
  };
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
