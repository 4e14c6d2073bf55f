// What Execution reads.
import { foldKey } from '../../model/records/keys';
import { scopedId, storable } from '../../model/work/ids';
import type { Operation } from '../../model/work/operations';
import type { Run } from '../../model/work/runs';
import { selectRows } from '../bulk';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';
import { waitingIdsOfRun } from './work';

/** Newest first. */
export async function findRuns(
  sql: Sql,
  { route, before, limit }: { route?: string; before?: number; limit: number },
): Promise<Run[]> {
  let query = sql.selectFrom('runs').selectAll().orderBy('id', 'desc').limit(limit);
  if (route !== undefined) query = query.where('route', '=', storable(route));
  if (before !== undefined) query = query.where('id', '<', before);
  return (await query.execute()).map((row) => mappings.runs.fromRow(row));
}

export async function lastRuns(sql: Sql, routes: string[]): Promise<Run[]> {
  const runs: Run[] = [];
  for (const route of routes) runs.push(...(await findRuns(sql, { route, limit: 1 })));
  return runs;
}

/** Each run's oldest operation that waits. */
export async function firstWaitingOfRuns(sql: Sql, runs: number[]): Promise<Operation[]> {
  const ids: number[] = [];
  for (const run of runs) ids.push(...(await waitingIdsOfRun(sql, { run, after: 0, limit: 1 })));
  return selectRows(sql, 'operations', ids);
}

/** In the order of their text, from the one after `after`. */
export async function vanishedKeys(
  sql: Sql,
  { route, after = '', limit }: { route: string; after?: string; limit: number },
): Promise<string[]> {
  const rows = await sql
    .selectFrom('sourceKeys')
    .select(['id', 'spelling'])
    .where('route', '=', storable(route))
    .where('source', '<', 0)
    .where('state', '=', 'vanished')
    .where('id', '>', storable(scopedId(route, foldKey(after))))
    .orderBy('id')
    .limit(limit)
    .execute();
  return rows.map(({ id, spelling }) => spelling ?? id.slice(scopedId(route, '').length));
}
