// The second half of migration 2, which needs a started pg-boss. Format 1 kept all waiting jobs in one queue, with a
// priority for each lane, which the table `job_lanes` listed.
import { sql } from 'kysely';
import type { Queue, QueueEntry } from '../database';
import type { Sql } from './rows';

export async function moveWaitingJobs(tx: Sql, queue: Queue, now: number): Promise<void> {
  const found = await sql`select from pg_class where oid = to_regclass('job_lanes')`.execute(tx);
  if (found.rows.length === 0) return;
  // Format 1 ordered its jobs with a trigger, which goes with this function.
  await sql`drop function job_in_due_order cascade`.execute(tx);
  for (const { id, priority } of await tx.selectFrom('job_lanes').select(['id', 'priority']).execute()) {
    const cut = id.lastIndexOf('\n');
    const { rows } = await sql<{ job: string; dueAt: number }>`
      delete from job where name = 'operations' and priority = ${priority} and state < 'active'
      returning replace(id::text, '-', '') as job, floor(extract(epoch from start_after) * 1000)::bigint as "dueAt"
    `.execute(tx);
    const lane: Pick<QueueEntry, 'route' | 'lane'> = { route: id.slice(0, cut), lane: id.slice(cut + 1) };
    const entries = rows.map(({ job, dueAt }) => ({ ...lane, operation: Number.parseInt(job, 16), dueAt }));
    await queue.offer(tx, entries, now);
  }
  await tx.schema.dropTable('job_lanes').execute();
}
