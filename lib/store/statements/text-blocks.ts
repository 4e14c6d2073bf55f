// What a write transaction asks and changes of the text index.
import { sql as raw } from 'kysely';
import { putRows, selectRows } from '../bulk';
import type { Sql, StaleBlock } from '../tables';
import type { TextKind } from '../text-index/blocks';
import { isOfKinds } from '../text-index/candidates';
import type { Mapping } from '../unit-of-work/rows';

/** Never loaded. Each route has rows of its own, so that transactions with a scope do not wait for each other. */
export const staleBlocks: Mapping<StaleBlock, StaleBlock> = {
  table: 'staleBlocks',
  key: ['block', 'route'],
  update: ['changedAt'],
  add: ['removals'],
  idOf: ({ block, route }) => `${block} ${route}`,
  lockOf: ({ route }) => route,
  toRow: (row) => row,
  fromRow: (row) => ({ ...row }),
};

export async function gramsStoredFor(tx: Sql, block: number): Promise<string> {
  return (await selectRows(tx, 'textBlocks', [block]))[0]?.grams ?? '';
}

export async function addBlocks(tx: Sql, blocks: { id: number; grams: string }[]): Promise<void> {
  const rows = blocks.filter(({ grams }) => grams !== '');
  await putRows(tx, { table: 'textBlocks', key: ['id'] }, rows);
}

/** Takes about so many characters of grams off a stale block. */
export async function cutBlock(tx: Sql, id: number, characters: number): Promise<void> {
  const stored = await gramsStoredFor(tx, id);
  const grams = stored.slice(0, Math.max(0, stored.lastIndexOf(' ', stored.length - characters)));
  await tx.updateTable('textBlocks').set({ grams }).where('id', '=', id).execute();
}

/** Blocks that still have the grams of removed or replaced text. */
export function blocksWithRemovals(tx: Sql, limit: number): Promise<{ id: number; size: number }[]> {
  const size = raw<number | null>`(select octet_length(grams) from "textBlocks" where id = block)`;
  return tx
    .selectFrom('staleBlocks')
    .select(['block as id', size.$notNull().as('size')])
    .where('removals', '>', 0)
    .where(size, 'is not', null)
    .orderBy('block')
    .limit(limit)
    .execute();
}

/** Stale blocks in which nothing has changed within `rest` of now. A later time is from a clock that was wrong. */
export async function blocksAtRest(
  tx: Sql,
  { kinds, now, rest, limit }: { kinds: TextKind[]; now: number; rest: number; limit: number },
): Promise<number[]> {
  const rows = await tx
    .selectFrom('staleBlocks')
    .select('block')
    .where(isOfKinds('block', kinds))
    .groupBy('block')
    .having(raw`abs(max("changedAt") - ${now})`, '>=', rest)
    .orderBy('block', 'desc')
    .limit(limit)
    .execute();
  return rows.map(({ block }) => block);
}

export async function hasStaleBlocks(tx: Sql): Promise<boolean> {
  return (await tx.selectFrom('staleBlocks').select('block').limit(1).execute()).length > 0;
}

export async function makeAllStale(tx: Sql, kinds: TextKind[]): Promise<void> {
  await raw`insert into "staleBlocks" (block, route, removals, "changedAt")
    select id, '', 0, 0 from "textBlocks" where ${isOfKinds('id', kinds)} on conflict do nothing`.execute(tx);
}

export async function firstIdFrom(tx: Sql, table: 'cases' | 'operations', id: number): Promise<number | undefined> {
  return (await tx.selectFrom(table).select('id').where('id', '>=', id).orderBy('id').limit(1).executeTakeFirst())?.id;
}
