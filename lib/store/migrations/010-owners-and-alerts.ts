// A case's owner, stored alerts, the traces of erasures, and the routes by which a team sees a bulk action.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from './rows';

export async function addOwnersAndAlerts(tx: Sql, { idType }: Dialect): Promise<void> {
  const index = (table: string, column: string): Promise<void> =>
    tx.schema
      .createIndex(`${table}_by_${column}`)
      .on(table)
      .columns([column, 'id'])
      .where(sql.raw<boolean>(`"${column}" is not null`))
      .execute();

  await tx.schema.alterTable('cases').addColumn('owner', 'text').execute();
  await index('cases', 'owner');
  await tx.schema.alterTable('bulks').addColumn('routes', 'text').execute();
  await tx.schema
    .createTable('alerts')
    .addColumn('id', idType, (column) => column.primaryKey())
    .addColumn('listener', 'text', (column) => column.notNull())
    .addColumn('operation', idType)
    .addColumn('state', 'text', (column) => column.notNull())
    .execute();
  for (const column of ['listener', 'operation']) await index('alerts', column);
  await tx.schema
    .createTable('erasures')
    .addColumn('id', idType, (column) => column.primaryKey())
    .addColumn('routes', 'text')
    .addColumn('state', 'text', (column) => column.notNull())
    .execute();
}
