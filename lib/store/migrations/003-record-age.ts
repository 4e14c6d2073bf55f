// What tells an older record of a key from a newer one, and a changed part from a repeated one.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from './rows';

export async function addRecordAge(tx: Sql, { idType }: Dialect): Promise<void> {
  const add = (table: string, column: string, type: 'text' | typeof idType): Promise<void> =>
    tx.schema.alterTable(table).addColumn(column, type).execute();

  await tx.schema.alterTable('lines').renameColumn('version', 'digest').execute();
  await add('lines', 'sentAge', idType);
  await add('lines', 'sentVersion', 'text');
  await add('lines', 'lastInserted', idType);
  await add('deliveries', 'part', 'text');
  await add('operations', 'age', idType);
  await add('operations', 'version', 'text');

  // A replacement is as old as the operation that began its chain. Each round follows the chains one link further.
  const inherited = sql`(select coalesce(earlier.age, earlier.id) from operations as earlier
    where earlier.id = operations.origin)`;
  const inherit = sql`update operations set age = ${inherited}
    where origin is not null and coalesce(reason, '') <> 'duplicate' and ${inherited} < coalesce(age, id) returning id`;
  while ((await inherit.execute(tx)).rows.length > 0);
}
