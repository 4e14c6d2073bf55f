// On PostgreSQL each lane gets a pg-boss queue of its own. `002-waiting-jobs.ts` moves the waiting jobs there.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from './rows';

export async function createLanes(tx: Sql, dialect: Dialect): Promise<void> {
  if (dialect.name !== 'postgres') return;
  await sql`create table lanes (
    id text primary key, size bigint not null, "firstDue" bigint, "lastDelayed" bigint not null,
    origin bigint not null, "nextRank" bigint not null)`.execute(tx);
}
