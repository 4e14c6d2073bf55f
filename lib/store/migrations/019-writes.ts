// Recorded writes. Work that is under way may have sent idempotency keys, and keeps them.
import { sql, type Kysely } from 'kysely';
import type { Dialect } from '../database';

export async function createWrites(tx: Kysely<unknown>, { idType }: Dialect): Promise<void> {
  await sql`create table writes (
    operation ${sql.raw(idType)} not null, name text not null, status text not null, state text not null,
    request text, reply text, "checkId" text, primary key (operation, name))`.execute(tx);
  await sql`create index "writes_by_checkId" on writes ("checkId") where "checkId" is not null`.execute(tx);
  await sql`update operations
    set detail = case when detail is null or detail = '{}' then '{"keepsKeys":true}' else '{"keepsKeys":true,' || substr(detail, 2) end
    where status in ('queued', 'running', 'retrying', 'waiting', 'clarification') and (attempts > 0 or origin is not null)`.execute(
    tx,
  );
}
