// Figures about many operations.
import { sql as raw } from 'kysely';
import { storable } from '../../model/ids';
import type { Status } from '../../model/work';
import { notCompleted } from '../partial-index';
import type { Sql } from '../tables';
import type { OperationFilter } from './history';
import { allRoutes } from './work';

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
