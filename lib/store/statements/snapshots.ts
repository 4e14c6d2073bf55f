// What a write transaction does with snapshots and drafts.
import type { Configuration, Draft, Snapshot } from '../../model/config/snapshots';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';
import type { UnitOfWork } from '../unit-of-work/unit-of-work';

export function newestSnapshot(tx: Sql, digest?: string): Promise<{ id: number; usedAt: number } | undefined> {
  return tx
    .selectFrom('snapshots')
    .select(['id', 'usedAt'])
    .$if(digest !== undefined, (query) => query.where('digest', '=', digest ?? ''))
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
}

export async function addSnapshot(tx: Sql, { nodes, ...head }: Snapshot, digest: string, now: number): Promise<void> {
  const { id } = head;
  await tx
    .insertInto('snapshots')
    .values({ id, digest, usedAt: now, state: JSON.stringify(head), nodes: JSON.stringify(nodes) })
    .execute();
}

export async function completeSnapshot(tx: Sql, id: number, nodes: Configuration, digest: string): Promise<void> {
  await tx
    .updateTable('snapshots')
    .set({ digest, nodes: JSON.stringify(nodes) })
    .where('id', '=', id)
    .execute();
}

export async function markInUse(tx: Sql, id: number, now: number): Promise<void> {
  await tx.updateTable('snapshots').set({ usedAt: now }).where('id', '=', id).execute();
}

export async function loadDrafts(db: UnitOfWork): Promise<Draft[]> {
  const drafts = db.table(mappings.drafts);
  await drafts.load((await db.tx.selectFrom('drafts').select('id').execute()).map(({ id }) => id));
  return drafts.all();
}
