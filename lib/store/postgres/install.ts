// What a schema needs besides the tables that both databases have. Instances may run all of it at the same time.
import { sql } from 'kysely';
import type { PgBoss } from 'pg-boss';
import { problem, ProblemError } from '../../model/problem';
import type { Database } from '../database';
import { migrate } from '../migrations/migrate';
import { RUNNING_QUEUE } from './heartbeats';
import { upgradeJobs } from './upgrade-jobs';

/** Looks before it creates, since even `if not exists` needs a right that a schema's owner may lack. */
function createSchema(database: Database, schema: string): Promise<void> {
  return database.write(async (tx) => {
    const { rows } = await sql<{ encoding: string; found: boolean }>`select
      current_setting('server_encoding') as encoding,
      exists (select from pg_namespace where nspname = ${schema}) as found`.execute(tx);
    const { encoding = '', found } = rows[0] ?? {};
    if (encoding !== 'UTF8') throw new ProblemError(problem('system', 'store-encoding', { encoding }));
    if (!found) await tx.schema.createSchema(schema).execute();
  });
}

/**
 * `installer` creates or migrates pg-boss's tables, and `boss` is the one that the queue uses. Our tables come first,
 * so that a store of a later version is refused untouched.
 */
export async function install(database: Database, schema: string, installer: PgBoss, boss: PgBoss): Promise<void> {
  await createSchema(database, schema);
  await migrate(database);
  await installer.start();
  await boss.start();
  await boss.createQueue(RUNNING_QUEUE);
  await upgradeJobs(database, boss);
}
