// What tells an older record of a key from a newer one.
import type { Dialect } from '../database';
import type { Sql } from '../tables';

export async function addRecordAge(tx: Sql, dialect: Dialect): Promise<void> {
  await tx.schema.alterTable('lines').addColumn('newest', dialect.idType).execute();
}
