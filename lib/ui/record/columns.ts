import { idOf, OWN_TEXT, valuesIn, type Branch, type Path, type Value } from '../../document/editing/parts';

const MOST_COLUMNS = 12;

/** The same for a field in each of the list's items. */
export const columnOf = (list: Branch, { path }: Value): string =>
  idOf(path.slice(list.path.length + 1).filter((key) => key !== OWN_TEXT));

/** Each column of a list's table, with the path of one of its fields. Undefined if there are too many for a table. */
export function columnsOf(list: Branch): Map<string, Path> | undefined {
  const columns = new Map<string, Path>();
  for (const field of valuesIn(list)) {
    if (columns.set(columnOf(list, field), field.path).size > MOST_COLUMNS) return undefined;
  }
  return columns;
}
