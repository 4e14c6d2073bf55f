// Signals are written at once, and not through the ledger, so that these queries see them.
import { sql } from 'kysely';
import { chunksOf } from '../model/chunks';
import type { Signal } from '../model/signals';
import { deleteRows, selectRows } from './bulk';
import type { Sql } from './tables';

export type SignalHead = Omit<Signal, 'payload' | 'delivery'> & { size: number };

const HEAD = ['id', 'subject', 'node', 'team', 'unheardBy', 'digest', 'createdAt'] as const;
const size = sql<number>`octet_length(payload)`.as('size');

export async function insertSignals(tx: Sql, signals: Signal[]): Promise<void> {
  for (const some of chunksOf(signals, () => 1, 500)) await tx.insertInto('signals').values(some).execute();
}

/** Oldest first, without their payloads. */
export function signalsAfter(tx: Sql, subject: string, after: number, limit: number): Promise<SignalHead[]> {
  const query = tx
    .selectFrom('signals')
    .select([...HEAD, size])
    .where('subject', '=', subject);
  return query.where('id', '>', after).orderBy('id').limit(limit).execute();
}

export function signalHead(tx: Sql, id: number): Promise<SignalHead | undefined> {
  return tx
    .selectFrom('signals')
    .select([...HEAD, size])
    .where('id', '=', id)
    .executeTakeFirst();
}

/** Those of the subjects that the node has had under this delivery id. */
export async function subjectsDelivered(tx: Sql, node: string | null, delivery: string): Promise<Set<string>> {
  const rows = await tx.selectFrom('signals').select(['subject', 'node']).where('delivery', '=', delivery).execute();
  return new Set(rows.filter((row) => row.node === null || row.node === node).map(({ subject }) => subject));
}

export async function payloadsOf(tx: Sql, ids: number[]): Promise<Map<number, string>> {
  return new Map((await selectRows(tx, 'signals', [...new Set(ids)])).map(({ id, payload }) => [id, payload]));
}

const isNeeded = sql<boolean>`exists (select 1 from "signalUses"
  where "signalUses".subject = signals.subject and "signalUses"."upTo" is null)`;

/** Once a subject has no signal left, nothing needs to say which were used. */
async function remove(tx: Sql, signals: Pick<Signal, 'id' | 'subject'>[]): Promise<void> {
  await deleteRows(
    tx,
    'signals',
    signals.map(({ id }) => id),
  );
  for (const subjects of chunksOf([...new Set(signals.map(({ subject }) => subject))], () => 1, 500)) {
    await tx
      .deleteFrom('signalUses')
      .where('subject', 'in', subjects)
      .where(sql<boolean>`not exists (select 1 from signals where signals.subject = "signalUses".subject)`)
      .execute();
  }
}

/** Removes the oldest signals from before `time` that no unfinished record has used, and returns how many. */
export async function removeOldSignals(tx: Sql, time: number, limit: number): Promise<number> {
  const query = tx.selectFrom('signals').select(['id', 'subject']).where('createdAt', '<', time);
  const old = await query
    .where(sql<boolean>`not ${isNeeded}`)
    .orderBy('createdAt')
    .limit(limit)
    .execute();
  await remove(tx, old);
  return old.length;
}

/** Those stay that unfinished work has used or waits for. Returns how many go. */
export async function removeSignalsOf(tx: Sql, subjects: string[], dryRun: boolean): Promise<number> {
  let count = 0;
  for (const some of chunksOf([...new Set(subjects)], () => 1, 500)) {
    const signals = await tx
      .selectFrom('signals')
      .select(['id', 'subject'])
      .where('subject', 'in', some)
      .where(sql<boolean>`not ${isNeeded} and not exists (select 1 from waits where waits.signal = signals.subject)`)
      .execute();
    if (!dryRun) await remove(tx, signals);
    count += signals.length;
  }
  return count;
}
