import type { BulkView } from '../../model/api/views';
import type { Bulk } from '../../model/cases/bulk';
import { describe, problem } from '../../model/problems/problem';
import type { Context } from '../context';
import { timeText } from './wording';

type Counts = Pick<BulkView, 'succeeded' | 'failed' | 'skipped' | 'waiting'>;

/** Records that were still under way at the last save, or when the action ended, count as they stand now. */
async function countsOf({ action, done, progress }: Bulk, { services }: Context): Promise<Counts> {
  if (!progress && action === 'close') return { succeeded: done, failed: 0, skipped: 0, waiting: 0 };
  if (!progress) return { succeeded: null, failed: null, skipped: null, waiting: null };
  const { succeeded, failed, skipped, pending } = progress;
  const counts = { succeeded, failed, skipped, waiting: 0 };
  const fates = pending.length > 0 ? await services.engine.read('fatesOf', pending) : [];
  for (const { outcome } of fates) counts[outcome === 'pending' ? 'waiting' : outcome] += 1;
  return counts;
}

export async function bulkView(bulk: Bulk, context: Context): Promise<BulkView> {
  const { id, action, total, done, passed, returnedIn = null, actor, startedAt } = bulk;
  // An earlier version kept the ids in memory, so what it left running cannot go on.
  const isCutOff = bulk.status === 'running' && !bulk.progress;
  const returned = returnedIn === null ? undefined : await context.services.engine.read('caseById', returnedIn);
  const causes = [isCutOff ? problem('system', 'bulk-cut-off') : bulk.problem, returned?.detail.problem];
  return {
    id,
    action,
    status: isCutOff ? 'halted' : bulk.status,
    total,
    done,
    passed,
    ...(await countsOf(bulk, context)),
    cause: causes.flatMap((cause) => (cause ? describe(cause, context.language) : [])).join(' ') || null,
    case: returnedIn,
    user: actor?.user ?? null,
    note: actor?.note ?? null,
    cancelledBy: bulk.cancelledBy ?? null,
    startedAt: startedAt === undefined ? null : timeText(startedAt),
  };
}
