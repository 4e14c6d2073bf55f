// The entries that operations lack. These rows are written at once, so that later commands of a commit see them.
import type { Lack } from '../../model/work/tables';
import { deleteRows, putRows, selectRows } from '../bulk';
import type { Sql } from '../tables';

export const addLacks = (tx: Sql, lacks: Lack[]): Promise<void> => putRows(tx, { table: 'lacks', key: [] }, lacks);

export const lacksOf = (tx: Sql, operations: number[]): Promise<Lack[]> =>
  selectRows(tx, 'lacks', operations, 'operation');

export const deleteLacks = (tx: Sql, operations: number[]): Promise<void> =>
  deleteRows(tx, 'lacks', operations, 'operation');

/** Those that an entry with one of these terms may end. */
export async function lacksWithTerms(tx: Sql, table: string, terms: string[]): Promise<Lack[]> {
  return (await selectRows(tx, 'lacks', terms, 'keyTerm')).filter(({ tableName }) => tableName === table);
}
