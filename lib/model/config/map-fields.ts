// The fields of a map, as they are saved.
import { isJsonObject } from '../objects';

/** The first of each is the default. */
export const MAP_CHOICES = {
  format: ['json', 'xml', 'csv'],
  delimiter: [',', ';', 'tab', '|'],
  as: ['', 'text', 'number', 'boolean', 'date'],
  missing: ['case', 'wait', 'keep', 'fallback'],
} as const;

export type MapFormat = (typeof MAP_CHOICES.format)[number];

export interface MapField {
  to?: string;
  from?: string;
  value?: unknown;
  expression?: string;
  as?: string;
  pattern?: string | number;
  optional?: boolean;
  table?: string;
  missing?: string;
  fallback?: unknown;
}

export const ORIGINS = ['from', 'value', 'expression'] as const;
export type Origin = (typeof ORIGINS)[number];

export const isFieldList = (given: unknown): given is MapField[] => Array.isArray(given) && given.every(isJsonObject);

/** Where a field says that its value comes from. An empty `value` is a constant only if nothing else is given. */
export function originsOf(field: MapField): Origin[] {
  const given = ORIGINS.filter((origin) => (field[origin] ?? '') !== '');
  return given.length === 0 && field.value !== undefined ? ['value'] : given;
}

/** Without the blanks and defaults that a form leaves in it. */
export function tidiedField(field: MapField): MapField {
  const { to, as, pattern, optional, table, missing, fallback } = field;
  const lookup = table
    ? { table, missing: missing === 'case' ? '' : missing, fallback: missing === 'fallback' ? fallback : '' }
    : {};
  const rest = Object.entries({ as, pattern, optional: optional || '', ...lookup }).filter(
    ([, value]) => (value ?? '') !== '',
  );
  return { to, ...Object.fromEntries([...originsOf(field).map((origin) => [origin, field[origin]]), ...rest]) };
}
