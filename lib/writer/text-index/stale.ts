// Whoever changes or removes a text that may be indexed says so here. Searches read a stale block until it is indexed anew.
import { chunksOf } from '../../model/protocol/chunks';
import { putRows } from '../../store/bulk';
import { blocksWithRemovals, dropBlocks, staleBlocks } from '../../store/statements/text-blocks';
import { blockOf, KINDS, reachedBy, TEXT_KINDS, type TextKind } from '../../store/text-index/blocks';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

/** What one commit drops, unless a single block has more. */
const DROPPED_AT_ONCE = { blocks: 64, characters: 20_000 };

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
  const rows = [...new Set(blocks)].map((block) => ({ block, route: '', removals: 1, changedAt: db.now }));
  await putRows(db.reading, staleBlocks, rows);
}

/** Drops some of the blocks that have the grams of removed text. The caller has the files scrubbed. */
export async function dropRemovedText(db: UnitOfWork): Promise<{ dropped: number; more: boolean }> {
  const found = await blocksWithRemovals(db.reading, DROPPED_AT_ONCE.blocks + 1);
  const [some = []] = chunksOf(found.slice(0, DROPPED_AT_ONCE.blocks), ({ size }) => size, DROPPED_AT_ONCE.characters);
  await dropBlocks(
    db.reading,
    some.map(({ id }) => id),
  );
  return { dropped: some.length, more: found.length > some.length };
}
