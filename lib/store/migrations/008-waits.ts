// Signals, the operations that wait at a step, and a counter for their status.
import type { Dialect } from '../database';
import type { Sql } from './rows';

export async function createWaits(tx: Sql, { idType }: Dialect): Promise<void> {
  await tx.schema
    .createTable('waits')
    .addColumn('id', idType, (column) => column.primaryKey())
    .addColumn('signal', 'text')
    .addColumn('dueAt', idType)
    .execute();
  await tx.schema
    .createTable('signals')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('createdAt', idType, (column) => column.notNull())
    .addColumn('payload', 'text', (column) => column.notNull())
    .addColumn('deliveries', 'text', (column) => column.notNull())
    .execute();
  for (const [table, column] of [
    ['waits', 'signal'],
    ['waits', 'dueAt'],
    ['signals', 'createdAt'],
  ] as const) {
    await tx.schema.createIndex(`${table}_by_${column}`).on(table).column(column).execute();
  }
  for (const table of ['routes', 'runs'] as const) {
    // Text of a user's that spells this has its quotes escaped, and so does not match.
    await tx
      .updateTable(table)
      .set((eb) => ({
        state: eb.fn<string>('replace', ['state', eb.val('"counts":{'), eb.val('"counts":{"waiting":0,')]),
      }))
      .execute();
  }
}
