// What a write transaction asks and changes of operations by their business key.
import { sequenceOf, type Operation } from '../../model/work/operations';
import { idChunks } from '../bulk';
import { unindexed } from '../queries/history/search';
import type { Sql } from '../tables';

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

/**
 * The id of the newest record of an operation's key and route, if that is a later one which was or will be sent. It
 * leaves out what a person has put in again since `since`.
 */
export async function newerRecord(tx: Sql, operation: Operation, since: number): Promise<number | undefined> {
  const row = await tx
    .selectFrom('operations')
    .select('id')
    .where('key', '=', operation.key)
    .where('key', 'is not', null)
    .where(unindexed('route'), '=', operation.route)
    .where('listed', '=', 1)
    .where(unindexed('status'), 'not in', ['skipped', 'failed'])
    .where((eb) => eb(eb.fn.coalesce('sequence', 'id'), '>', sequenceOf(operation)))
    .where((eb) => eb.or([eb('manual', '=', 0), eb('createdAt', '<', since)]))
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  return row?.id;
}

/** The unit of work does not save keys, since that would rewrite their index at every change of status. */
export async function saveKey(tx: Sql, { id, key, spelling, status, caseId }: Operation): Promise<void> {
  await tx.updateTable('operations').set({ key, spelling }).where('id', '=', id).execute();
  if (status === 'clarification') await tx.updateTable('cases').set({ key }).where('id', '=', caseId).execute();
}

/** Nor does it save search values. `gone` are the stored terms that no longer find the operation. */
export async function saveSearchValues(tx: Sql, { id, searchValues }: Operation, gone: string[]): Promise<void> {
  await tx.updateTable('operations').set({ searchValues }).where('id', '=', id).execute();
  await tx.updateTable('cases').set({ searchValues }).where('operation', '=', id).execute();
  await tx.deleteFrom('searchTerms').where('operation', '=', id).where('term', 'in', gone).execute();
}

/** `gone` are the stored terms of the keys that the run no longer lists. */
export async function unindexRunKeys(tx: Sql, run: number, gone: string[]): Promise<void> {
  for (const terms of idChunks(gone)) {
    await tx.deleteFrom('runKeys').where('run', '=', run).where('term', 'in', terms).execute();
  }
}
