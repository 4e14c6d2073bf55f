// The second half of migration 002. Format 1 kept all waiting jobs in the queue that has the running ones, with one
// priority for each lane, which the table `job_lanes` listed.
import { sql } from 'kysely';
import { fromKysely, type PgBoss } from 'pg-boss';
import type { Lane } from '../../../model/work/operations';
import type { Database, QueueEntry } from '../../database';
import type { Sql } from '../../tables';
import { RUNNING_QUEUE } from './heartbeats';
import { operationOf } from './jobs';

const JOBS_PER_FETCH = 5000;

/** Removes and returns the waiting jobs of one priority that are due first. */
async function removeJobs(boss: PgBoss, tx: Sql, priority: number): Promise<Pick<QueueEntry, 'operation' | 'dueAt'>[]> {
  const db = fromKysely(tx);
  const jobs = await boss.fetch(RUNNING_QUEUE, {
    db,
    batchSize: JOBS_PER_FETCH,
    minPriority: priority,
    maxPriority: priority,
    ignoreStartAfter: true,
    includeMetadata: true,
  });
  const ids = jobs.map(({ id }) => id);
  if (ids.length > 0) await boss.deleteJob(RUNNING_QUEUE, ids, { db });
  return jobs.map((job) => ({ operation: operationOf(job), dueAt: job.startAfter.getTime() }));
}

/** Moves the waiting jobs of a format 1 store to the queues of their lanes, all or none. */
export function upgradeJobs(database: Database, boss: PgBoss): Promise<void> {
  return database.write(async (tx, now) => {
    const found = await sql`select from pg_class where oid = to_regclass('job_lanes')`.execute(tx);
    if (found.rows.length === 0) return;
    // Format 1 ordered its jobs with a trigger, which goes with this function.
    await sql`drop function job_in_due_order cascade`.execute(tx);
    const lanes = await sql<{ id: string; priority: number }>`select id, priority from job_lanes`.execute(tx);
    for (const { id, priority } of lanes.rows) {
      const cut = id.lastIndexOf('\n');
      const [route, lane] = [id.slice(0, cut), id.slice(cut + 1) as Lane];
      for (let jobs; (jobs = await removeJobs(boss, tx, priority)).length > 0;) {
        const entries = jobs.map((job) => ({ ...job, route, lane }));
        await database.queue.offer(tx, entries, now);
      }
    }
    await tx.schema.dropTable('job_lanes').execute();
  });
}
