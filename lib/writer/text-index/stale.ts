// Whoever changes or removes a text that may be indexed says so here. Searches read a stale block until it is indexed anew.
import { chunksOf } from '../../model/protocol/chunks';
import { deleteRows, putRows } from '../../store/bulk';
import { blocksWithRemovals, cutBlock, staleBlocks } from '../../store/statements/text-blocks';
import { blockOf, KINDS, reachedBy, TEXT_KINDS, type TextKind } from '../../store/text-index/blocks';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

/** What one commit drops. SQLite seeks and overwrites each gram by itself, which takes about 25 ms for these. */
const DROPPED_AT_ONCE = { blocks: 64, sqlite: 10_000, postgres: Infinity };

export function noteChangedText(db: UnitOfWork, kind: TextKind, { id, route }: { id: number; route: string }): void {
  if (id >= reachedBy(db.totals.textIndex, kind)) return;
  db.table(staleBlocks).put({ block: blockOf(kind, id), route, removals: 0, changedAt: db.now });
}

/** For a transaction on the whole store. */
export async function noteRemovedText(
  db: UnitOfWork,
  removed: Record<'cases' | 'operations', number[]>,
): Promise<void> {
  const blocks = KINDS.flatMap((kind) =>
    removed[TEXT_KINDS[kind].table]
      .filter((id) => id < reachedBy(db.totals.textIndex, kind))
      .map((id) => blockOf(kind, id)),
  );
  await noteRemovals(db, blocks, db.now);
}

export async function noteRemovals({ reading }: UnitOfWork, blocks: number[], changedAt: number): Promise<void> {
  const rows = [...new Set(blocks)].map((block) => ({ block, route: '', removals: 1, changedAt }));
  await putRows(reading, staleBlocks, rows);
}

/** Drops some of the grams of blocks that have lost text. The caller has the files scrubbed. */
export async function dropRemovedText(db: UnitOfWork): Promise<{ hasDropped: boolean; more: boolean }> {
  const found = await blocksWithRemovals(db.reading, DROPPED_AT_ONCE.blocks + 1);
  const characters = DROPPED_AT_ONCE[db.dialect.name];
  const [some = []] = chunksOf(found.slice(0, DROPPED_AT_ONCE.blocks), ({ size }) => size, characters);
  const large = some.find(({ size }) => size > characters);
  const ids = some.map(({ id }) => id);
  await (large ? cutBlock(db.reading, large.id, characters) : deleteRows(db.reading, 'textBlocks', ids));
  return { hasDropped: some.length > 0, more: large !== undefined || found.length > some.length };
}
