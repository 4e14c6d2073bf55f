// A field's type and pattern, from a value that the target has there.
import type { MapField } from '../../model/config/map-fields';

type Typed = Pick<MapField, 'as' | 'pattern' | 'optional'>;

const DATES: [RegExp, string][] = [
  [/^\d{4}-\d\d-\d\d$/, 'YYYY-MM-DD'],
  [/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z$/, 'iso UTC'],
  [/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?[-+]\d\d:\d\d$/, 'YYYY-MM-DDTHH:mm:ssZ'],
  [/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d$/, 'YYYY-MM-DDTHH:mm:ss'],
  [/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/, 'YYYY-MM-DD HH:mm:ss'],
  [/^\d\d\.\d\d\.\d{4}$/, 'DD.MM.YYYY'],
  [/^\d\d\.\d\d\.\d{4} \d\d:\d\d$/, 'DD.MM.YYYY HH:mm'],
  [/^\/Date\(\d+\)\/$/, 'odata'],
];

/** A whole number in a text may be a code, and one decimal a version, so only an amount counts as a number. */
export function typeOfText(text: string): Typed {
  const pattern = DATES.find(([spelling]) => spelling.test(text))?.[1];
  if (pattern) return { as: 'date', pattern };
  const mark = /^-?\d+([.,])\d\d$/.exec(text)?.[1];
  return mark ? { as: 'number', pattern: `0${mark}00` } : {};
}

export function typeOfValue(value: unknown): Typed {
  if (typeof value === 'number' || typeof value === 'boolean') return { as: typeof value };
  if (typeof value !== 'string') return { optional: true };
  const typed = typeOfText(value);
  return typed.as === 'date' ? typed : { ...typed, as: 'text' };
}
