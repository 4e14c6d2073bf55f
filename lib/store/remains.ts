// What may hold a record's text after its operations have gone.
import { sql } from 'kysely';
import { searchTerm } from '../document/search-term';
import type { Sql } from './tables';

/** A `like` pattern for the term's letters and digits in their order, whatever lies between them. */
function patternOf(term: string): string {
  // A capital may stand for a letter that the database does not know it for, as SS does for ß.
  const plain = Array.from(term.replace(/[^\dA-RT-Z]/g, '').slice(0, 40));
  return `%${plain.join('%')}%`;
}

/** The ids of the form `scope\nname` whose name is spelt like the term. It reads the table's whole index. */
export async function idsNaming(tx: Sql, table: 'lines' | 'sourceKeys' | 'signals', term: string): Promise<string[]> {
  const id = sql.id(table === 'signals' ? 'subject' : 'id');
  const { rows } = await sql<{ id: string }>`
    select ${id} as id from ${sql.id(table)} where upper(${id}) like ${patternOf(term)}`.execute(tx);
  return rows.map(({ id }) => id).filter((id) => searchTerm(id.slice(id.indexOf('\n') + 1)) === term);
}

/** The ids of the runs, or of the alerts about runs, that list keys. */
export async function idsListingKeys(tx: Sql, table: 'runs' | 'alerts'): Promise<number[]> {
  const rows = await tx.selectFrom(table).select('id').where('state', 'like', '%"keys":["%').execute();
  return rows.map(({ id }) => id);
}

/** The operations in a range of ids that have had an attempt in a batch. */
export async function idsSharingBatch(tx: Sql, [lowest, highest]: [number, number]): Promise<number[]> {
  const rows = await tx
    .selectFrom('attempts')
    .select('operation')
    .distinct()
    .where('operation', '>=', lowest)
    .where('operation', '<=', highest)
    .where('detail', 'like', `%"batch":[${lowest},${highest}]%`)
    .execute();
  return rows.map(({ operation }) => operation);
}

export async function allBulkIds(tx: Sql): Promise<number[]> {
  return (await tx.selectFrom('bulks').select('id').execute()).map(({ id }) => id);
}
