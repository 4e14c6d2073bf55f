// What a write transaction asks and changes of many waits. It sees only those that the unit of work has saved.
import { sql } from 'kysely';
import type { WaitEntry } from '../../model/work/steps';
import { runAll, updates } from '../bulk';
import { notCompleted } from '../partial-index';
import type { Sql } from '../tables';

export async function dueWaits(tx: Sql, time: number, limit: number): Promise<number[]> {
  const due = tx.selectFrom('waits').select('id').where('dueAt', '<=', time);
  return (await due.orderBy('dueAt').orderBy('id').limit(limit).execute()).map(({ id }) => id);
}

export async function firstDueAfter(tx: Sql, time: number): Promise<number | undefined> {
  const query = tx.selectFrom('waits').select('dueAt').where('dueAt', '>', time).orderBy('dueAt').limit(1);
  return (await query.executeTakeFirst())?.dueAt ?? undefined;
}

/** Makes the waits for these signals due, and returns them. */
export function markSignalled(tx: Sql, subjects: string[]): Promise<Pick<WaitEntry, 'id' | 'signal'>[]> {
  return tx
    .updateTable('waits')
    .set({ dueAt: 0 })
    .where('signal', 'in', subjects)
    .returning(['id', 'signal'])
    .execute();
}

export async function markDue(tx: Sql, ids: number[]): Promise<void> {
  await runAll(tx, updates(tx, 'waits', { dueAt: 0 }, ids));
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
    .where('reason', 'is', null)
    .where('route', '=', route)
    .where(sql<boolean>`replace(detail, ${mark}, '') <> detail`)
    .limit(limit)
    .execute();
  return rows.map(({ id }) => id);
}
