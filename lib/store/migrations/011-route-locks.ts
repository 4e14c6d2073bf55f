// On PostgreSQL, commits on unrelated routes run side by side. Sequences give them ids and arrival times, and each
// notes what it adds to the totals in a row of its own.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from './rows';

export async function createIncrements(tx: Sql, dialect: Dialect): Promise<void> {
  if (dialect.name !== 'postgres') return;
  await sql`create table increments (
    id text primary key, waiting bigint not null, "lastId" bigint not null, clock bigint not null,
    "seenAt" bigint not null)`.execute(tx);
  await sql`create sequence operation_ids minvalue 0`.execute(tx);
  await sql`create sequence arrival_times minvalue 0`.execute(tx);
}
