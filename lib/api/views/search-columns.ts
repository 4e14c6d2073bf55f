// The columns that search fields add to an export.
import type { Context } from '../context';

/** The names of the deployed search fields, each once. */
export const searchFieldNames = ({ services }: Context): string[] => [
  ...new Set([...services.engine.routes.values()].flatMap(({ planner }) => planner.intake.searchFields.names)),
];

/** For csv-stringify, which reads a key as a path. So a field's key is its place in `fieldCells`. */
export const csvColumns = (names: string[]): { key: string; header: string }[] =>
  names.map((name, index) => ({ key: `cells[${index}]`, header: `fields.${name}` }));

export function fieldCells(names: string[], fields: Record<string, string>): string[] {
  return names.map((name) => (Object.hasOwn(fields, name) ? (fields[name] ?? '') : ''));
}
