// What a write transaction asks and changes of operations by their business key.
import type { Operation } from '../model/work';
import { unindexed } from './queries/search';
import type { Sql } from './tables';

/** Operations of one key begin in order, so the newest that was sent is among the last few that had an attempt. */
const ENOUGH = 20;

export async function lastAttempted(tx: Sql, routes: string[], key: string): Promise<number[]> {
  const rows = await tx
    .selectFrom('operations')
    .select('id')
    .where('key', '=', key)
    .where('key', 'is not', null)
    .where(unindexed('route'), 'in', routes)
    .where('attempts', '>', 0)
    .orderBy('id', 'desc')
    .limit(ENOUGH)
    .execute();
  return rows.map(({ id }) => id);
}

/** The ledger does not save keys, since that would rewrite their index at every change of status. */
export async function saveKey(tx: Sql, { id, key, status, caseId }: Operation): Promise<void> {
  await tx.updateTable('operations').set({ key }).where('id', '=', id).execute();
  if (status === 'clarification') await tx.updateTable('cases').set({ key }).where('id', '=', caseId).execute();
}
