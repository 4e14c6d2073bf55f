// What is known of connections, their OAuth tokens, and the operations that wait for a target.
import { sql } from 'kysely';
import { rewrite, type Sql } from './rows';

export async function createTargets(tx: Sql): Promise<void> {
  await sql`create table targets (id text primary key, state text not null)`.execute(tx);
  await sql`create table grants (id text primary key, state text not null)`.execute(tx);
  await sql`create index operations_parked on operations (route, lane, id) where lane like '@%'`.execute(tx);
  await rewrite<{ lanes: object }>(tx, 'routes', (route) => ({ ...route, lanes: { ...route.lanes, live: 0 } }));
}
