// The digests of runs' records leave the key queues for a table of their own, which also says what became of each.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from './rows';

const NO_KEYS = { delivered: 0, waiting: 0, clarification: 0, closed: 0, skipped: 0, vanished: 0 };

async function copyDigests(tx: Sql, route: string): Promise<void> {
  const prefix = `${route}\n`;
  const length = sql.lit(Array.from(prefix).length);
  // Where History no longer has the key's last operation, its record counts as delivered, as it did before.
  await sql`insert into "sourceKeys" (id, route, source, since, "seenIn", request, digest, operation, state)
    select known.id, cast(${route} as text), 1, 0, 0, 0, known.digest, known.operation,
      case coalesce(operations.status, 'completed')
        when 'completed' then 'delivered' when 'clarification' then 'clarification' when 'failed' then 'closed'
        when 'skipped' then 'skipped' else 'waiting' end
    from (
      select id, digest, (select max(id) from operations
        where key = substr(lines.id, ${length} + 1) and route || '' = ${route}
          and not (status = 'skipped' and attempts = 0)) as operation
      from lines where digest is not null and substr(id, 1, ${length}) = ${prefix}
    ) as known left join operations on operations.id = known.operation`.execute(tx);
}

export async function createSourceKeys(tx: Sql, { idType, clustered }: Dialect): Promise<void> {
  let table = tx.schema.createTable('sourceKeys').addColumn('id', 'text', (column) => column.primaryKey());
  for (const name of ['route', 'state']) table = table.addColumn(name, 'text', (column) => column.notNull());
  for (const name of ['source', 'since', 'seenIn', 'request'])
    table = table.addColumn(name, idType, (column) => column.notNull());
  await table
    .addColumn('digest', 'text')
    .addColumn('operation', idType)
    .addColumn('alsoIn', idType)
    .modifyEnd(sql.raw(clustered))
    .execute();
  await tx.schema.createIndex('sourceKeys_by_route').on('sourceKeys').columns(['route', 'source', 'seenIn']).execute();

  for (const { id, state } of await tx.selectFrom('routes').selectAll().execute()) {
    await copyDigests(tx, id);
    const counts = await tx
      .selectFrom('sourceKeys')
      .select(['state', sql<number>`count(*)`.as('count')])
      .where('route', '=', id)
      .groupBy('state')
      .execute();
    if (counts.length === 0) continue;
    const keys = { ...NO_KEYS, ...Object.fromEntries(counts.map((each) => [each.state, Number(each.count)])) };
    const sources = [
      { id: 1, trigger: '', key: '', count: Object.values<number>(keys).reduce((sum, count) => sum + count) },
    ];
    const changed = JSON.stringify({ ...(JSON.parse(state) as object), hasRuns: true, keys, sources });
    await tx.updateTable('routes').set({ state: changed }).where('id', '=', id).execute();
  }
  await tx.schema.alterTable('lines').dropColumn('digest').execute();
}
