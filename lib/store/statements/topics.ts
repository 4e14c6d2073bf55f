import { deleteRows } from '../bulk';
import type { Sql } from '../tables';

/** Forgets some of the topics that have had no message since `time`, and no retained value. Returns how many. */
export async function removeTopics(tx: Sql, time: number, limit: number): Promise<number> {
  const old = await tx.selectFrom('topics').select('id').where('touchedAt', '<', time).limit(limit).execute();
  await deleteRows(
    tx,
    'topics',
    old.map(({ id }) => id),
  );
  return old.length;
}
