// The entries of tables that tell of a person. They outlive the records that have remembered them.
import { entryTerm } from '../../document/values/entry-key';
import { searchTerm } from '../../document/values/search-term';
import type { ErasureSearch, SizedItem } from '../../model/cases/erasure';
import type { Operation } from '../../model/work/operations';
import { idOfEntry, type Entry } from '../../model/work/tables';
import { idChunks } from '../bulk';
import type { Sql } from '../tables';
import type { Person } from './family';
import { isDistinctive } from './unread';

type Found = Pick<Entry, 'tableName' | 'key'>;

/** Only an e-mail address is surely no code that a clerk has entered for everyone, such as a payment method. */
const ADDRESS = /^[^@]+@[^@]+\.[^@]+$/;

async function rememberedBy(sql: Sql, erased: Operation[]): Promise<Found[]> {
  const found: Found[] = [];
  for (const ids of idChunks(erased.map(({ id }) => id))) {
    const changes = sql.selectFrom('entryChanges').select(['tableName', 'key']).where('operation', 'is not', null);
    found.push(...(await changes.where('operation', 'in', ids).execute()));
  }
  return found;
}

async function namedBy(sql: Sql, terms: string[], routes: readonly string[] | undefined): Promise<Found[]> {
  const found: Found[] = [];
  for (const some of idChunks(terms)) {
    for (const column of ['keyTerm', 'valueTerm'] as const) {
      const remembered = sql.selectFrom('entries').select(['tableName', 'key', 'route']).where('route', 'is not', null);
      const rows = await remembered.where(column, 'in', some).execute();
      found.push(...rows.filter(({ route }) => routes?.includes(route ?? '') ?? true));
    }
    // The trail also has the entries that have been deleted since.
    const addresses = routes ? [] : some.filter((term) => ADDRESS.test(term));
    const changes = sql.selectFrom('entryChanges').select(['tableName', 'key']);
    if (addresses.length > 0) found.push(...(await changes.where('keyTerm', 'in', addresses).execute()));
  }
  return found;
}

/** Those that the erased operations have remembered, and those whose key or value names the person. */
export async function entryItems(
  sql: Sql,
  { search, route, visibleRoutes, onlyDeletions }: ErasureSearch,
  routes: string[],
  erased: Operation[],
  { terms, keys }: Person,
): Promise<SizedItem[]> {
  const further = [...terms, ...[...keys].map(searchTerm)].filter(isDistinctive);
  const values = onlyDeletions ? [] : [...new Set([search, ...further].map(entryTerm))];
  const isNarrowed = route !== undefined || visibleRoutes !== undefined;
  const found = [
    ...(await rememberedBy(sql, erased)),
    ...(await namedBy(sql, values, isNarrowed ? routes : undefined)),
  ];
  const names = new Map(found.map(({ tableName: table, key }) => [idOfEntry({ table, key }), { table, key }]));
  return [...names].map(([id, name]) => ({ kind: 'entry', id, ...name }));
}
