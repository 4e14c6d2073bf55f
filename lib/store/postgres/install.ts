// What a schema needs besides the tables that both databases have. Instances may run all of it at the same time.
import { sql } from 'kysely';
import type { PgBoss } from 'pg-boss';
import { problem, ProblemError } from '../../model/problem';
import type { Database } from '../database';
import { migrate } from '../migrations/migrate';
import { QUEUE } from './queue';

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
 * pg-boss fetches in the order of `created_on`, which a caller cannot set. The trigger makes that the due time, plus a
 * microsecond for each ticket that is due at the same time and goes first.
 */
const LANES_AND_ORDER = `
  create table job_lanes (id text primary key, priority integer generated always as identity);
  create function job_in_due_order() returns trigger language plpgsql as $$ begin
    new.created_on := new.start_after + (new.data ->> 'place')::integer * interval '1 microsecond';
    return new;
  end $$;
  create trigger job_in_due_order before insert on job for each row execute function job_in_due_order()`;

function addLanes(database: Database): Promise<void> {
  return database.write(async (tx) => {
    const { rows } = await sql`select from pg_class where oid = to_regclass('job_lanes')`.execute(tx);
    if (rows.length === 0) await sql.raw(LANES_AND_ORDER).execute(tx);
  });
}

/** Our tables come before pg-boss's, so that a store of a later version is refused untouched. */
export async function install(database: Database, schema: string, boss: PgBoss): Promise<void> {
  await createSchema(database, schema);
  await migrate(database);
  await boss.start();
  await boss.createQueue(QUEUE);
  await addLanes(database);
}
