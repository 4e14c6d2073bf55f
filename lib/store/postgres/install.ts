// What a schema needs besides the tables that both databases have. Instances may run all of it at the same time.
import { sql } from 'kysely';
import { fromKysely, type Db, type PgBoss } from 'pg-boss';
import { problem, ProblemError } from '../../model/problems/problem';
import type { Database } from '../database';
import { moveWaitingJobs } from '../migrations/002-waiting-jobs';
import { migrate } from '../migrations/migrate';
import type { Sql } from '../tables';
import type { Connections } from './connection/connections';
import { bossOn, withoutTransaction } from './queue/boss';
import { RUNNING_QUEUE } from './queue/heartbeats';

/** Looks before it creates, since even `if not exists` needs a right that a schema's owner may lack. */
async function createSchema(tx: Sql, schema: string): Promise<void> {
  const { rows } = await sql<{ encoding: string; found: boolean }>`select
    current_setting('server_encoding') as encoding,
    exists (select from pg_namespace where nspname = ${schema}) as found`.execute(tx);
  const { encoding = '', found } = rows[0] ?? {};
  if (encoding !== 'UTF8') throw new ProblemError(problem('system', 'store-encoding', { encoding }));
  if (!found) await tx.schema.createSchema(schema).execute();
}

export class Installer {
  /** Creates or migrates pg-boss's tables, and later builds the indexes that an update of pg-boss has asked for. */
  private readonly boss: PgBoss;
  /** Where its statements go while it starts. Left to itself, it would race other instances, and lose with an error. */
  private starting: Db | undefined;
  private committed: Promise<void> = Promise.resolve();

  constructor(
    connections: Connections,
    private readonly schema: string,
  ) {
    const executeSql: Db['executeSql'] = async (text, values) => {
      if (this.starting) return this.starting.executeSql(withoutTransaction(text), values);
      await this.committed;
      return connections.query(withoutTransaction(text), values);
    };
    this.boss = bossOn({ executeSql }, schema, true);
  }

  /** `boss` is the one that the queue uses. */
  async run(database: Database, boss: PgBoss): Promise<void> {
    await (this.committed = database.write(async (tx, now) => {
      await createSchema(tx, this.schema);
      await migrate({ ...database, write: (work) => work(tx, now) });
      this.starting = fromKysely(tx);
      await this.boss.start().finally(() => (this.starting = undefined));
    }));
    await boss.start();
    await boss.createQueue(RUNNING_QUEUE);
    await database.write((tx, now) => moveWaitingJobs(tx, database.queue, now));
  }

  stop(): Promise<void> {
    return this.boss.stop({ graceful: false });
  }
}
