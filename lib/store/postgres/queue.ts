// The queue in pg-boss. A ticket is a job with its operation's id. All share one pg-boss queue, in which each lane of
// each route has a priority of its own, so a job can be touched or deleted by its id alone.
import { sql } from 'kysely';
import { fromKysely, type JobInsert, type PgBoss } from 'pg-boss';
import type { Lane } from '../../model/work';
import type { Queue, Ticket } from '../database';
import { within, type Sql } from '../tables';
import type { Connections } from './connections';

export const QUEUE = 'operations';
/** The lanes' priorities count from 1. */
const NO_LANE = 0;
const JOBS_PER_STATEMENT = 5000;
/** The last moment that has an ISO form which PostgreSQL reads. */
const LATEST = Date.UTC(9999, 0);
/** Pulses further apart than this mean that the database was away, or this instance was. */
const LONGEST_GAP = 5000;
/** The share of the takeover time that others get, after such a gap, to show that they are alive. */
const GRACE = 0.6;

const jobId = (operation: number): string => operation.toString(16).padStart(32, '0');
const operationOf = (id: string): number => Number.parseInt(id.replaceAll('-', ''), 16);

export class BossQueue implements Queue {
  private readonly priorities = new Map<string, number>();
  /** This instance's unbroken row of pulses. */
  private readonly pulses = { first: 0, last: -Infinity };

  constructor(
    private readonly boss: PgBoss,
    private readonly connections: Connections,
    private readonly takeover: number,
  ) {}

  async offer(tx: Sql, tickets: Ticket[]): Promise<void> {
    const jobs: JobInsert[] = [];
    let place = 0;
    let previous: number | undefined;
    for (const ticket of tickets.toSorted((a, b) => a.dueAt - b.dueAt || a.operation - b.operation)) {
      place = ticket.dueAt === previous ? place + 1 : 0;
      previous = ticket.dueAt;
      jobs.push({
        id: jobId(ticket.operation),
        priority: await this.priorityOf(ticket.route, ticket.lane),
        startAfter: new Date(Math.min(ticket.dueAt, LATEST)),
        data: { place },
      });
    }
    for (let start = 0; start < jobs.length; start += JOBS_PER_STATEMENT) {
      await this.boss.insert(QUEUE, jobs.slice(start, start + JOBS_PER_STATEMENT), { db: fromKysely(tx) });
    }
  }

  async take(tx: Sql, route: string, lane: Lane, limit: number): Promise<number[]> {
    const priority = await this.priorityOf(route, lane);
    const jobs = await this.boss.fetch(QUEUE, {
      db: fromKysely(tx),
      batchSize: limit,
      minPriority: priority,
      maxPriority: priority,
      includeMetadata: true,
    });
    // pg-boss picks them in order, but answers them in none.
    return jobs
      .map(({ id, startAfter }) => ({ operation: operationOf(id), dueAt: startAfter.getTime() }))
      .sort((a, b) => a.dueAt - b.dueAt || a.operation - b.operation)
      .map(({ operation }) => operation);
  }

  async release(tx: Sql, operations: number[]): Promise<void> {
    await this.boss.deleteJob(QUEUE, operations.map(jobId), { db: fromKysely(tx) });
  }

  async nextDue(tx: Sql, route: string, lane: Lane): Promise<number | undefined> {
    const priority = await this.priorityOf(route, lane);
    const { rows } = await sql<{ due: Date }>`select start_after as due from job
      where name = ${QUEUE} and priority = ${priority} and state < 'active' and not blocked
      order by created_on limit 1`.execute(tx);
    return rows[0]?.due.getTime();
  }

  /**
   * Reads pg-boss's heartbeats in the caller's transaction. Its own supervisor stays off: that would act outside the
   * write lock, take an outage of the database for the death of every worker, and drop jobs that have waited long.
   */
  async findLost(tx: Sql, held: number[]): Promise<number[]> {
    if (held.length > 0) await this.keepAlive(tx, held.map(jobId));
    const { pulses, takeover } = this;
    const now = performance.now();
    if (now - pulses.last > LONGEST_GAP) pulses.first = now;
    pulses.last = now;
    if (now - pulses.first < takeover * GRACE) return [];
    const { rows } = await sql<{ id: number }>`select id from operations
      where status <> 'completed' and status = 'running'
        and "updatedAt" < extract(epoch from now()) * 1000 - ${takeover} and not exists (
        select from job where name = ${QUEUE} and job.id = lpad(to_hex(operations.id), 32, '0')::uuid
          and heartbeat_on > now() - ${takeover} * interval '1 ms')
      order by id`.execute(tx);
    return rows.map(({ id }) => id);
  }

  /** An attempt that began without waiting has no job yet. It gets one here, so only if it lasts until a pulse. */
  private async keepAlive(tx: Sql, ids: string[]): Promise<void> {
    const db = fromKysely(tx);
    const touched = (await this.boss.touch(QUEUE, ids, { db })) as { affected?: number };
    if (touched.affected === ids.length) return;
    await this.boss.insert(
      QUEUE,
      ids.map((id) => ({ id, priority: NO_LANE, data: { place: 0 } })),
      { db },
    );
    await this.boss.fetch(QUEUE, { db, batchSize: ids.length, minPriority: NO_LANE, maxPriority: NO_LANE });
  }

  /** A lane is numbered outside the caller's transaction, so that a rollback cannot take back a remembered number. */
  private async priorityOf(route: string, lane: Lane): Promise<number> {
    const id = within(route, lane);
    let priority = this.priorities.get(id);
    if (priority === undefined) {
      const { rows } = await this.connections.query(
        'insert into job_lanes (id) values ($1) on conflict (id) do update set id = excluded.id returning priority',
        [id],
      );
      priority = (rows[0] as { priority: number }).priority;
      this.priorities.set(id, priority);
    }
    return priority;
  }
}
