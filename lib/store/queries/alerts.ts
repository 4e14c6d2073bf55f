import type { Alert } from '../../model/cases/alerts';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';

/** A listener's oldest alerts with an id above `after`. */
export async function alertsOf(
  sql: Sql,
  { listener, after, limit }: { listener: string; after: number; limit: number },
): Promise<Alert[]> {
  const own = sql.selectFrom('alerts').selectAll().where('listener', '=', listener).where('listener', 'is not', null);
  return (await own.where('id', '>', after).orderBy('id').limit(limit).execute()).map((row) =>
    mappings.alerts.fromRow(row),
  );
}
