// Change markers: the times or increasing numbers by which a source says when a record changed.
import type { Marker, MarkerRange } from '../../model/work/runs';
import { readCompactDate, readIsoDate, readTicks, timestampOf } from './date';
import { compareDecimals, isLongNumber } from './decimal';

/**
 * `local` and `date` name no zone. Their `order` is the wall clock's reading, counted as if it were UTC. `compact` is
 * the length of one that is written without dashes and colons.
 */
export type ParsedMarker =
  | { form: 'number'; order: number | bigint }
  | { form: 'instant'; order: number }
  | { form: 'date' | 'local'; order: number; separator: string; compact?: number };

/** XML Schema lets a date name its zone, which does not change the day. */
const ZONE_OF_DAY = /(?<=^\d{4}-\d\d-\d\d)(?:Z|[-+]\d\d:\d\d)$/;

/** Of two meanings the earlier counts, since it reads more. OData's `$filter` wants the time back in ISO 8601. */
function parseTicks(text: string): ParsedMarker | undefined {
  const date = readTicks(text);
  if (!date) return undefined;
  const order = Math.min(timestampOf(date), timestampOf(date.otherwise ?? date));
  return /\d[-+]/.test(text) ? { form: 'instant', order } : { form: 'local', order, separator: 'T' };
}

function parseTime(text: string): ParsedMarker | undefined {
  const compact = readCompactDate(text);
  const date = compact ?? readIsoDate(text.replace(ZONE_OF_DAY, ''));
  if (!date) return parseTicks(text);
  const order = timestampOf(date);
  if (date.offset !== undefined) return { form: 'instant', order };
  const form = date.time === undefined ? 'date' : 'local';
  if (compact) return { form, order, separator: text.includes('T') ? 'T' : '', compact: text.length };
  return { form, order, separator: text.charAt('YYYY-MM-DD'.length) };
}

/** A cursor that was rounded up would skip records. */
function roundedDown(text: string): number {
  const double = Number(text);
  const isAbove = Number.isFinite(double) && isLongNumber(text) && compareDecimals(String(double), text) > 0;
  return isAbove ? double - Math.abs(double) * Number.EPSILON : double;
}

/** Digits alone are a number here. Whether they are a date shows only in a whole reading: see `parseRange`. */
export function parseMarker(value: unknown): ParsedMarker | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? { form: 'number', order: value } : undefined;
  if (typeof value === 'bigint') return { form: 'number', order: value };
  if (value instanceof Date)
    return Number.isNaN(value.getTime()) ? undefined : { form: 'instant', order: value.getTime() };
  if (typeof value !== 'string') return undefined;
  const text = value.trim();
  if (/^-?\d{1,40}$/.test(text)) return { form: 'number', order: BigInt(text) };
  return /^-?\d{1,40}\.\d{1,40}$/.test(text) ? { form: 'number', order: roundedDown(text) } : parseTime(text);
}

/** A cursor of digits is a date if it is kept as text. */
export function parseCursor(value: unknown): ParsedMarker | undefined {
  return (typeof value === 'string' ? parseTime(value.trim()) : undefined) ?? parseMarker(value);
}

/** Numbers are dates if both ends of the range are, unless the cursor has been counting. */
export function parseRange({ lowest, highest }: MarkerRange, cursor?: ParsedMarker): (ParsedMarker | undefined)[] {
  const times = [lowest, highest].map((marker) => parseTime(String(marker)));
  return cursor?.form !== 'number' && times.every(Boolean) ? times : [lowest, highest].map(parseMarker);
}

/** Writes a marker in the form that its source uses, so that the source can compare it with its own. */
export function writeMarker(marker: ParsedMarker): Marker {
  if (marker.form === 'number') {
    const { order } = marker;
    return typeof order === 'number' || Number.isSafeInteger(Number(order)) ? Number(order) : String(order);
  }
  const text = new Date(marker.order).toISOString();
  if (marker.form === 'instant') return text;
  const written = marker.form === 'date' ? text.slice(0, 10) : text.slice(0, 19).replace('T', marker.separator);
  return marker.compact ? written.replace(/[-:]/g, '').slice(0, marker.compact) : written;
}

/** As numbers, 20260305 would come before 202603041030. */
export function areComparable(a: ParsedMarker, b: ParsedMarker): boolean {
  if (a.form !== 'number' || b.form !== 'number') return a.form !== 'number' && b.form !== 'number';
  const [x, y] = [String(a.order), String(b.order)];
  return x.length === y.length || !readCompactDate(x) || !readCompactDate(y);
}
