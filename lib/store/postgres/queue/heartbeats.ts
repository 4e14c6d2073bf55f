// Finds the attempts whose instance has died. An attempt that lasts gets an active job, which its
// instance then touches. pg-boss's own supervisor stays off: it would act outside the write lock, take an outage of
// the database for the death of every worker, and drop jobs that have waited long.
import { fromKysely, type PgBoss } from 'pg-boss';
import type { Running } from '../../database';
import { notCompleted } from '../../partial-index';
import type { Sql } from '../../tables';
import { jobId, operationOf } from './jobs';

export const RUNNING_QUEUE = 'operations';
/** Heartbeats further apart than this mean that the database was away, or this instance was. */
const LONGEST_GAP = 5000;
/** The share of the takeover time that others get, after such a gap, to show that they are alive. */
const GRACE = 0.6;
/** In milliseconds. Until then, an attempt's start serves as its heartbeat. */
const JOB_AFTER = 250;
const JOBS_PER_PAGE = 1000;

export class Heartbeats {
  /** The times of this instance's heartbeats since the last gap. */
  private readonly streak = { first: 0, last: -Infinity };
  /** The operations that have a job and that this instance may release: those it holds, and those it found lost. */
  private withJob = new Set<number>();

  constructor(
    private readonly boss: PgBoss,
    private readonly takeover: number,
  ) {}

  async findLost(tx: Sql, running: Running[], now: number): Promise<number[]> {
    const held = running.filter(({ updatedAt }) => Math.abs(now - updatedAt) >= JOB_AFTER).map(({ id }) => id);
    if (held.length > 0) await this.touch(tx, held.map(jobId));
    const { streak } = this;
    if (Math.abs(now - streak.last) > LONGEST_GAP) streak.first = now;
    streak.last = now;
    const lost =
      now - streak.first < this.takeover * GRACE ? [] : await this.silentSince(tx, now - this.takeover, held);
    this.withJob = new Set([...held, ...lost]);
    return lost;
  }

  async release(tx: Sql, operations: number[]): Promise<void> {
    const ids = operations.filter((operation) => this.withJob.has(operation)).map(jobId);
    if (ids.length > 0) await this.boss.deleteJob(RUNNING_QUEUE, ids, { db: fromKysely(tx) });
  }

  private async touch(tx: Sql, ids: string[]): Promise<void> {
    const db = fromKysely(tx);
    const { affected } = await this.boss.touch(RUNNING_QUEUE, ids, { db });
    if (affected === ids.length) return;
    // pg-boss skips the ids that exist. Fetching makes the others active, which is their first heartbeat.
    const jobs = ids.map((id) => ({ id }));
    await this.boss.insert(RUNNING_QUEUE, jobs, { db });
    await this.boss.fetch(RUNNING_QUEUE, { db, batchSize: ids.length });
  }

  /** Returns the operations of other instances that began before `time` and have had no heartbeat since. */
  private async silentSince(tx: Sql, time: number, held: number[]): Promise<number[]> {
    const running = await tx
      .selectFrom('operations')
      .select('id')
      .where(notCompleted)
      .where('status', '=', 'running')
      .where('updatedAt', '<', time)
      .orderBy('id')
      .execute();
    const silent = new Set(running.map(({ id }) => id));
    for (const operation of held) silent.delete(operation);
    let after: string | undefined;
    while (silent.size > 0) {
      const jobs = await this.boss.findJobs(RUNNING_QUEUE, { db: fromKysely(tx), limit: JOBS_PER_PAGE, after });
      for (const job of jobs) {
        // A heartbeat in the future is from before the clock was set back, and a living instance has renewed it since.
        const at = job.heartbeatOn?.getTime() ?? 0;
        if (at > time && at < time + 2 * this.takeover + LONGEST_GAP) silent.delete(operationOf(job));
      }
      if (jobs.length < JOBS_PER_PAGE) break;
      after = jobs.at(-1)?.id;
    }
    return [...silent];
  }
}
