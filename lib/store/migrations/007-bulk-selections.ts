// Keeps the ids that a running bulk action covers, so that it can go on after a restart.
import type { Dialect } from '../database';
import type { Sql } from './rows';

export async function createSelections(tx: Sql, { idType }: Dialect): Promise<void> {
  await tx.schema
    .createTable('selections')
    .addColumn('id', idType, (column) => column.notNull())
    .addColumn('state', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('selections_key', ['id'])
    .execute();
}
