// What may hold a key's text after its operations have gone.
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
  const rows = await tx
    .selectFrom(table)
    .select('id')
    .where(sql<boolean>`upper(id) like ${patternOf(term)}`)
    .execute();
  return rows.map(({ id }) => id).filter((id) => searchTerm(id.slice(id.indexOf('\n') + 1)) === term);
}

/** The ids of the runs, or of the alerts about runs, that list keys. */
export async function idsListingKeys(tx: Sql, table: 'runs' | 'alerts'): Promise<number[]> {
  const rows = await tx.selectFrom(table).select('id').where('state', 'like', '%"keys":["%').execute();
  return rows.map(({ id }) => id);
}
