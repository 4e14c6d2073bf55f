// Marks the operations that stand for their record in History, and counts them apart.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from './rows';

export async function addListed(tx: Sql, { idType }: Dialect): Promise<void> {
  const addNumber = (table: string, name: string, initial: number): Promise<void> =>
    tx.schema
      .alterTable(table)
      .addColumn(name, idType, (column) => column.notNull().defaultTo(initial))
      .execute();

  await addNumber('operations', 'listed', 1);
  await addNumber('tallies', 'listed', 0);
  await tx.schema.alterTable('operations').addColumn('detail', 'text').execute();

  await sql`update operations set listed = 0 where status = 'failed' and reason = 'reprocessed'`.execute(tx);
  for (const { id, state } of await tx.selectFrom('routes').selectAll().execute()) {
    if ((JSON.parse(state) as { kind: string }).kind !== 'dispatch') continue;
    await sql`update operations set listed = 0 where route = ${id} and status = 'completed'
      and exists (select 1 from operations as child where child.parent = operations.id)
      and not exists (select 1 from attempts where operation = operations.id and detail like '%"calls":%')`.execute(tx);
  }
  await sql`delete from tallies`.execute(tx);
  await sql`insert into tallies (minute, route, status, count, listed)
    select "createdAt" / 60000, route, status, count(*), sum(listed) from operations group by 1, 2, 3`.execute(tx);

  for (const { id, state } of await tx.selectFrom('routes').selectAll().execute()) {
    const { rows } = await sql<{ status: string; total: number }>`select status, sum(count - listed) as total
      from tallies where route = ${id} group by status`.execute(tx);
    const unlisted = Object.fromEntries(rows.map(({ status, total }) => [status, Number(total)]));
    const counted = JSON.stringify({ ...(JSON.parse(state) as object), unlisted });
    await tx.updateTable('routes').set({ state: counted }).where('id', '=', id).execute();
  }
}
