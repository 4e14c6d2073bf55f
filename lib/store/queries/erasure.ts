// What erasures would do, have done, and have yet to do.
import type { ErasedKey, Erasure } from '../../model/cases/erasure';
import { selectRows } from '../bulk';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';

export { planErasure, planLateAlerts } from '../erasure/plan';

/** Newest first. */
export async function findErasures(
  sql: Sql,
  { before, limit }: { before?: number; limit: number },
): Promise<Erasure[]> {
  let query = sql.selectFrom('erasures').selectAll().orderBy('id', 'desc').limit(limit);
  if (before !== undefined) query = query.where('id', '<', before);
  return (await query.execute()).map((row) => mappings.erasures.fromRow(row));
}

export const erasedKeys = (sql: Sql): Promise<ErasedKey[]> => sql.selectFrom('erasedKeys').selectAll().execute();

/** Whether what was erased may still be readable in a SQLite store's files. */
export async function isScrubbing(sql: Sql): Promise<boolean> {
  const [row] = await selectRows(sql, 'totals', [1]);
  const scrub = row && mappings.totals.fromRow(row).scrub;
  return scrub !== undefined && scrub.urgent > scrub.done;
}

/** The files and imports that have, or may yet get, rows which are only staged. */
export async function stagedFileIds(sql: Sql): Promise<string[]> {
  const [row] = await selectRows(sql, 'totals', [1]);
  const { files = [] } = row ? mappings.totals.fromRow(row) : {};
  return files.filter(({ status }) => status !== 'stored').map(({ id }) => id);
}
