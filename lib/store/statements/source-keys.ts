// The keys of a route that a run has not returned.
import { sql, type SelectQueryBuilder } from 'kysely';
import type { Sql, Tables } from '../tables';

export interface Unseen {
  route: string;
  source: number;
  run: number;
}

const unseen = (tx: Sql, { route, source, run }: Unseen): SelectQueryBuilder<Tables, 'sourceKeys', object> =>
  tx.selectFrom('sourceKeys').where('route', '=', route).where('source', '=', source).where('seenIn', '<', run);

export async function countUnseen(tx: Sql, which: Unseen): Promise<number> {
  const row = await unseen(tx, which)
    .select(sql<number>`count(*)`.as('count'))
    .executeTakeFirstOrThrow();
  return Number(row.count);
}

export async function unseenIds(tx: Sql, which: Unseen, limit: number): Promise<string[]> {
  return (await unseen(tx, which).select('id').limit(limit).execute()).map(({ id }) => id);
}

/** The same, without the keys that were erased. */
export async function nameableIds(tx: Sql, which: Unseen, limit: number): Promise<string[]> {
  return (await unseen(tx, which).where('erased', 'is', null).select('id').limit(limit).execute()).map(({ id }) => id);
}

export async function hasErasedKeys(tx: Sql): Promise<boolean> {
  return (await tx.selectFrom('erasedKeys').select('id').limit(1).execute()).length > 0;
}
