// Rows get the fields that their release did not write, so that no other code has to know of that.
import type { Dialect } from '../database';
import { rewrite, rowsOf, update, type Sql } from './rows';

const MASK = '********';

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

interface Totals {
  ids: Record<string, number>;
  leap?: object;
}

/** Nothing is known of what a release has left in a SQLite file, or of whether its last erasure was cut off. */
function firstScrub({ ids: { operations, signals, erasures } }: Totals): object {
  return { scrub: { due: operations || signals ? 1 : 0, urgent: erasures ? 1 : 0, done: 0 } };
}

/** Where a reply has named a fresh token and repeated it, migration 4 has masked the repeat only in the attempt. */
async function maskRepeatedTokens(tx: Sql): Promise<void> {
  const cases = tx.selectFrom('cases').select(['id', 'operation', 'detail']).where('detail', 'like', `%${MASK}%`);
  for await (const { id, operation, detail } of rowsOf(cases)) {
    const last = tx
      .selectFrom('attempts')
      .select('detail')
      .where('operation', '=', operation)
      .orderBy('number', 'desc');
    const [own = '', masked = ''] = [detail, (await last.executeTakeFirst())?.detail].map(
      (text) => JSON.parse(text ?? '{}').reply?.text as string,
    );
    const tokens = own.match(/[\w~+/-][\w.~+/-]{6,}[\w=]+/g)?.filter((token) => !masked.includes(token)) ?? [];
    const hide = (text: string): string => tokens.reduce((left, token) => left.replaceAll(token, MASK), text);
    if (tokens.length > 0 && hide(own) === masked) await update(tx, 'cases', id, { detail: hide(detail) });
  }
}

export async function addMissingFields(tx: Sql, dialect: Dialect): Promise<void> {
  await maskRepeatedTokens(tx);
  await rewrite(tx, 'bulks', withProgress);
  await rewrite<Totals>(tx, 'totals', ({ leap, ...totals }) => ({
    ...(dialect.name === 'sqlite' && firstScrub(totals)),
    ...totals,
    clockJump: leap,
  }));
  const cases = tx.selectFrom('cases').select(['id', 'detail', 'reprocessedAs']).where('status', '=', 'reprocessing');
  for await (const { id, detail, reprocessedAs } of rowsOf(cases)) {
    const progress = { pending: reprocessedAs === null ? [] : [reprocessedAs] };
    await update(tx, 'cases', id, { detail: JSON.stringify({ progress, ...JSON.parse(detail) }) });
  }
}
