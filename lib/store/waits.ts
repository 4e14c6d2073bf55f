// What a write transaction asks and changes of many waits. It sees only those that the ledger has saved.
import { sql } from 'kysely';
import { deleteRows } from './bulk';
import { notCompleted } from './partial-index';
import type { Sql } from './tables';

export interface DueWait {
  id: number;
  /** The bytes that handing it its signal would move. */
  size: number;
}

export async function dueWaits(tx: Sql, time: number, limit: number): Promise<DueWait[]> {
  const size = sql<number>`coalesce((select octet_length(payload) from signals where signals.id = waits.signal)
    + coalesce((select octet_length(record) from bodies where bodies.id = -waits.id), 0), 0)`;
  const due = tx
    .selectFrom('waits')
    .select(['id', size.as('size')])
    .where('dueAt', '<=', time);
  return due.orderBy('dueAt').limit(limit).execute();
}

export async function firstDueAfter(tx: Sql, time: number): Promise<number | undefined> {
  const query = tx.selectFrom('waits').select('dueAt').where('dueAt', '>', time).orderBy('dueAt').limit(1);
  return (await query.executeTakeFirst())?.dueAt ?? undefined;
}

/** Makes the waits for a signal due, and returns their ids. */
export async function markSignalled(tx: Sql, signal: string): Promise<number[]> {
  const rows = await tx.updateTable('waits').set({ dueAt: 0 }).where('signal', '=', signal).returning('id').execute();
  return rows.map(({ id }) => id);
}

/** Makes the waits that are due at `from` or later end so many milliseconds earlier. */
export async function bringWaitsForward(tx: Sql, from: number, by: number): Promise<void> {
  await tx
    .updateTable('waits')
    .set({ dueAt: sql`"dueAt" - ${by}` })
    .where('dueAt', '>=', Math.max(from, 1))
    .execute();
}

export async function waitingAtStep(tx: Sql, route: string, step: string, limit: number): Promise<number[]> {
  const mark = `"checkpoint":{"id":${JSON.stringify(step)},`;
  const rows = await tx
    .selectFrom('operations')
    .select('id')
    .where(notCompleted)
    .where('status', '=', 'waiting')
    .where('route', '=', route)
    .where(sql<boolean>`replace(detail, ${mark}, '') <> detail`)
    .limit(limit)
    .execute();
  return rows.map(({ id }) => id);
}

/** Removes the oldest signals from before `time`, and returns how many. */
export async function removeSignals(tx: Sql, time: number, limit: number): Promise<number> {
  const old = await tx
    .selectFrom('signals')
    .select('id')
    .where('createdAt', '<', time)
    .orderBy('createdAt')
    .limit(limit)
    .execute();
  await deleteRows(
    tx,
    'signals',
    old.map(({ id }) => id),
  );
  return old.length;
}
