// Search fields and delivery ids, with the index that finds operations by them and by keys in any letter case.
import { sql } from 'kysely';
import { termOfUnusualKey } from '../../document/values/search-term';
import { putRows } from '../bulk';
import type { Dialect } from '../database';
import { storedTerm } from '../statements/search-terms';
import type { Sql } from '../tables';

const ROWS_AT_ONCE = 5000;

async function indexKeys(tx: Sql, { rowsPerStatement }: Dialect): Promise<void> {
  const operations = tx.selectFrom('operations').select(['id', 'key']).orderBy('id').limit(ROWS_AT_ONCE);
  for (let last: number | undefined = 0; last !== undefined;) {
    const page: { id: number; key: string | null }[] = await operations.where('id', '>', last).execute();
    const rows = page.flatMap(({ id, key }) => {
      const term = key && termOfUnusualKey(key);
      return term ? { term: storedTerm(term), operation: id } : [];
    });
    await putRows(tx, { table: 'searchTerms', key: [] }, rows, rowsPerStatement);
    last = page.at(-1)?.id;
  }
}

export async function addSearchValues(tx: Sql, dialect: Dialect): Promise<void> {
  for (const table of ['operations', 'cases']) {
    await tx.schema.alterTable(table).addColumn('searchValues', 'text').execute();
  }
  await tx.schema
    .createTable('searchTerms')
    .addColumn('term', 'text', (column) => column.notNull())
    .addColumn('operation', dialect.idType, (column) => column.notNull())
    .addPrimaryKeyConstraint('searchTerms_key', ['term', 'operation'])
    .modifyEnd(sql.raw(dialect.clustered))
    .execute();
  await tx.schema.createIndex('searchTerms_by_operation').on('searchTerms').column('operation').execute();
  await sql`create index tallies_by_route on tallies (route, minute) where listed > 0`.execute(tx);
  await indexKeys(tx, dialect);
}
