// The queue in pg-boss. Each lane of each route is a pg-boss queue, and an entry is a job in it until it is taken.
import { sql } from 'kysely';
import { createHash } from 'node:crypto';
import { fromKysely, type Db, type PgBoss } from 'pg-boss';
import type { Lane } from '../../../model/work/operations';
import { putRows, selectRows, type Shape } from '../../bulk';
import type { Admit, Queue, QueueEntry, Running } from '../../database';
import type { LaneSummary, Sql } from '../../tables';
import type { Heartbeats } from './heartbeats';
import { jobId, operationOf } from './jobs';
import { ALL_PRIORITIES, assignPriorities, frontPriorities, newRanking, type Prioritise } from './priorities';

const JOBS_PER_STATEMENT = 5000;
/** The last moment that has an ISO form which PostgreSQL reads. */
const LATEST = Date.UTC(9999, 0);
const LANES: Shape = { table: 'lanes', key: ['id'], update: ['size', 'firstDue', 'lastDelayed', 'origin', 'nextRank'] };

/** A route's id may have characters that a queue's name may not. */
const queueName = (route: string, lane: Lane): string =>
  `${lane}/${createHash('sha256').update(route).digest('hex').slice(0, 32)}`;

const inDueOrder = (a: Omit<QueueEntry, 'route' | 'lane'>, b: Omit<QueueEntry, 'route' | 'lane'>): number =>
  a.dueAt - b.dueAt || a.operation - b.operation;

/** Returns nothing for an empty lane. */
const findSummary = async (tx: Sql, name: string): Promise<LaneSummary | undefined> =>
  (await selectRows(tx, 'lanes', [name])).find(({ size }) => size > 0);

const saveSummary = (tx: Sql, summary: LaneSummary): Promise<void> => putRows(tx, LANES, [summary]);

/** A connection for pg-boss on which each statement is undone at once, in the same round trip. */
function undoing(tx: Sql): Db {
  const db = fromKysely(tx);
  return {
    async executeSql(text, values) {
      const [, result] = await Promise.all([
        db.executeSql('savepoint peek'),
        db.executeSql(text, values),
        db.executeSql('rollback to savepoint peek'),
        db.executeSql('release savepoint peek'),
      ]);
      return result;
    },
  };
}

export class BossQueue implements Queue {
  constructor(
    private readonly boss: PgBoss,
    private readonly heartbeats: Heartbeats,
    private readonly needQueue: (name: string) => Promise<void>,
  ) {}

  offer(tx: Sql, entries: QueueEntry[], now: number): Promise<void> {
    return this.add(tx, entries, now, assignPriorities);
  }

  putBack(tx: Sql, entries: QueueEntry[], now: number): Promise<void> {
    return this.add(tx, entries, now, frontPriorities);
  }

  async take(tx: Sql, route: string, lane: Lane, limit: number, _now: number, admit?: Admit): Promise<number[]> {
    const name = await this.queueFor(route, lane);
    const db = fromKysely(tx);
    const jobs = await this.boss.fetch(name, { db, batchSize: limit, includeMetadata: true, ...ALL_PRIORITIES });
    if (jobs.length === 0) return [];
    // pg-boss picks jobs in order, but returns them in none.
    const due = jobs
      .map((job) => ({ job, operation: operationOf(job), dueAt: job.startAfter.getTime() }))
      .sort(inDueOrder);
    const operations = due.map(({ operation }) => operation);
    const count = admit ? await admit(operations) : operations.length;
    await Promise.all([
      this.boss.deleteJob(
        name,
        jobs.map(({ id }) => id),
        { db },
      ),
      sql`update lanes set size = size - ${count}, "firstDue" = null where id = ${name}`.execute(tx),
    ]);
    // pg-boss's own ways to give a job back change its due time. A new job with the same priority takes its place.
    const left = due.slice(count).map(({ job: { id, priority, startAfter } }) => ({ id, priority, startAfter }));
    if (left.length > 0) await this.boss.insert(name, left, { db });
    return operations.slice(0, count);
  }

  release(tx: Sql, operations: number[]): Promise<void> {
    return this.heartbeats.release(tx, operations);
  }

  async bringForward(tx: Sql, route: string, lane: Lane, by: number, now: number): Promise<void> {
    const name = await this.queueFor(route, lane);
    const db = fromKysely(tx);
    const all = {
      db,
      batchSize: JOBS_PER_STATEMENT,
      ignoreStartAfter: true,
      includeMetadata: true,
      ...ALL_PRIORITIES,
    } as const;
    const entries: QueueEntry[] = [];
    for (let jobs; (jobs = await this.boss.fetch(name, all)).length > 0;) {
      await this.boss.deleteJob(
        name,
        jobs.map(({ id }) => id),
        { db },
      );
      for (const job of jobs)
        entries.push({ route, lane, operation: operationOf(job), dueAt: Math.max(0, job.startAfter.getTime() - by) });
    }
    await sql`update lanes set size = 0 where id = ${name}`.execute(tx);
    await this.offer(tx, entries, now);
  }

  async nextDue(tx: Sql, route: string, lane: Lane): Promise<number | undefined> {
    const summary = await findSummary(tx, queueName(route, lane));
    if (summary?.firstDue !== null) return summary?.firstDue;
    // pg-boss shows which job comes first only to a fetch.
    const [first] = await this.boss.fetch(summary.id, {
      db: undoing(tx),
      ignoreStartAfter: true,
      ...ALL_PRIORITIES,
      includeMetadata: true,
    });
    const firstDue = first?.startAfter.getTime() ?? LATEST;
    await saveSummary(tx, { ...summary, firstDue });
    return firstDue;
  }

  findLost(tx: Sql, held: Running[], now: number): Promise<number[]> {
    return this.heartbeats.findLost(tx, held, now);
  }

  private async add(tx: Sql, entries: QueueEntry[], now: number, prioritise: Prioritise): Promise<void> {
    const lanes = Map.groupBy(entries.toSorted(inDueOrder), ({ route, lane }) => `${lane} ${route}`);
    // The connection is pipelined, so all lanes together take two round trips.
    await Promise.all(
      [...lanes.values()].map((own) => this.addToLane(tx, own as [QueueEntry, ...QueueEntry[]], now, prioritise)),
    );
  }

  /** The entries are in due order. */
  private async addToLane(
    tx: Sql,
    entries: [QueueEntry, ...QueueEntry[]],
    now: number,
    prioritise: Prioritise,
  ): Promise<void> {
    const name = await this.queueFor(entries[0].route, entries[0].lane);
    const dueTimes = entries.map(({ dueAt }) => Math.min(dueAt, LATEST));
    const summary = (await findSummary(tx, name)) ?? { id: name, size: 0, firstDue: LATEST, ...newRanking(now) };
    summary.size += entries.length;
    if (summary.firstDue !== null) summary.firstDue = Math.min(summary.firstDue, entries[0].dueAt);
    const priorities = prioritise(summary, dueTimes, now);
    const jobs = entries.map(({ operation, dueAt }, index) => ({
      id: jobId(operation),
      priority: priorities[index],
      startAfter: new Date(Math.min(dueAt, LATEST)),
    }));
    const insert = async (): Promise<void> => {
      for (let start = 0; start < jobs.length; start += JOBS_PER_STATEMENT) {
        await this.boss.insert(name, jobs.slice(start, start + JOBS_PER_STATEMENT), { db: fromKysely(tx) });
      }
    };
    await Promise.all([saveSummary(tx, summary), insert()]);
  }

  /** Returns the name of a lane's queue. It is created if need be. */
  private async queueFor(route: string, lane: Lane): Promise<string> {
    const name = queueName(route, lane);
    await this.needQueue(name);
    return name;
  }
}
