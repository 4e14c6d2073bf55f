// What a write transaction asks during an outage.
import { notCompleted } from '../partial-index';
import type { Sql } from '../tables';

const MOST_RESUMED = 5000;
/** Bounds the search for an operation that is not waiting behind another of its key. */
const MOST_PASSED = 1000;

/** The operations of a route that have become cases since that time because their attempts were used up. */
export async function exhaustedSince(tx: Sql, route: string, time: number): Promise<number[]> {
  const rows = await tx
    .selectFrom('operations')
    .select('id')
    .where(notCompleted)
    .where('status', '=', 'clarification')
    .where('route', '=', route)
    .where('updatedAt', '>=', time)
    .where('reason', 'in', ['attempts-exhausted', 'attempt-failed'])
    .limit(MOST_RESUMED)
    .execute();
  return rows.map(({ id }) => id);
}

/** An untried operation of the route. `share` says from where: 0 is the oldest that waits, and 1 the newest. */
export async function sampleUntried(tx: Sql, route: string, share: number): Promise<number | undefined> {
  const queued = tx
    .selectFrom('operations')
    .select(['id', 'lane'])
    .where(notCompleted)
    .where('status', '=', 'queued')
    .where('route', '=', route);
  const oldest = await queued.orderBy('id').limit(1).executeTakeFirst();
  const newest = await queued.orderBy('id', 'desc').limit(1).executeTakeFirst();
  if (!oldest || !newest) return undefined;
  const from = Math.round(oldest.id + (newest.id - oldest.id) * share);
  const rows = await queued.where('id', '<=', from).orderBy('id', 'desc').limit(MOST_PASSED).execute();
  return rows.find(({ lane }) => lane === 'fresh')?.id;
}
