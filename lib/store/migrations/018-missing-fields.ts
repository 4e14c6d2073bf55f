// Rows get the fields that their release did not write, so that no other code has to know of that.
import { rewrite, rowsOf, update, type Sql } from './rows';

interface Bulk {
  action: string;
  status: string;
  done: number;
  progress?: object;
}

/** Format 1 kept a bulk action's ids in memory, so what it left running cannot go on. Nor did it count outcomes. */
function withProgress(bulk: Bulk): object {
  if (bulk.progress) return bulk;
  return {
    ...bulk,
    ...(bulk.status === 'running' && { status: 'halted', problem: { class: 'system', code: 'bulk-cut-off' } }),
    ...(bulk.action !== 'close' && { uncounted: true }),
    progress: { succeeded: bulk.action === 'close' ? bulk.done : 0, failed: 0, skipped: 0, pending: [], waveSize: 1 },
  };
}

export async function addMissingFields(tx: Sql): Promise<void> {
  await rewrite(tx, 'bulks', withProgress);
  await rewrite<{ leap?: object }>(tx, 'totals', ({ leap, ...totals }) => ({ ...totals, clockJump: leap }));
  const cases = tx.selectFrom('cases').select(['id', 'detail', 'reprocessedAs']).where('status', '=', 'reprocessing');
  for await (const { id, detail, reprocessedAs } of rowsOf(cases)) {
    const progress = { pending: reprocessedAs === null ? [] : [reprocessedAs] };
    await update(tx, 'cases', id, { detail: JSON.stringify({ progress, ...JSON.parse(detail) }) });
  }
}
