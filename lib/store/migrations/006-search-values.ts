// Search fields and delivery ids, with the index that finds operations by them and by keys in any letter case.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import { pagesOf, type Sql } from './rows';
import { termOfKey } from './spellings';

async function indexKeys(tx: Sql): Promise<void> {
  for await (const page of pagesOf(tx.selectFrom('operations').select(['id', 'key']), 5000)) {
    const rows = page.map(({ id, key }) => ({ term: key && termOfKey(key), operation: id })).filter(({ term }) => term);
    if (rows.length > 0) await tx.insertInto('searchTerms').values(rows).execute();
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
  await indexKeys(tx);
}
