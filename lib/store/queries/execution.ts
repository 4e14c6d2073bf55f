// What Execution reads.
import { storable } from '../../model/ids';
import type { Run } from '../../model/routes';
import * as mappings from '../mappings';
import type { Sql } from '../tables';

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
