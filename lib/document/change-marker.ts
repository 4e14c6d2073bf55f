// Change markers: the times or increasing numbers by which a source says when a record changed.
import type { Marker } from '../model/routes';
import { readIsoDate, timestampOf } from './date';

/** `local` and `date` name no zone. Their `order` is the wall clock's reading, counted as if it were UTC. */
export type ParsedMarker =
  | { form: 'number'; order: number | bigint }
  | { form: 'instant' | 'date'; order: number }
  | { form: 'local'; order: number; separator: string };

function parseTime(text: string): ParsedMarker | undefined {
  const date = readIsoDate(text);
  if (!date) return undefined;
  const order = timestampOf(date);
  if (date.time === undefined) return { form: 'date', order };
  if (date.offset !== undefined) return { form: 'instant', order };
  return { form: 'local', order, separator: text.charAt('YYYY-MM-DD'.length) };
}

export function parseMarker(value: unknown): ParsedMarker | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? { form: 'number', order: value } : undefined;
  if (typeof value === 'bigint') return { form: 'number', order: value };
  if (value instanceof Date)
    return Number.isNaN(value.getTime()) ? undefined : { form: 'instant', order: value.getTime() };
  if (typeof value !== 'string') return undefined;
  const text = value.trim();
  if (/^-?\d{1,40}$/.test(text)) return { form: 'number', order: BigInt(text) };
  return /^-?\d{1,15}\.\d{1,9}$/.test(text) ? { form: 'number', order: Number(text) } : parseTime(text);
}

/** Writes a marker in the form that its source uses, so that the source can compare it with its own. */
export function writeMarker(marker: ParsedMarker): Marker {
  if (marker.form === 'number') {
    const { order } = marker;
    return typeof order === 'number' || Number.isSafeInteger(Number(order)) ? Number(order) : String(order);
  }
  const text = new Date(marker.order).toISOString();
  if (marker.form === 'local') return text.slice(0, 19).replace('T', marker.separator);
  return marker.form === 'date' ? text.slice(0, 10) : text;
}

export const areComparable = (a: ParsedMarker, b: ParsedMarker): boolean =>
  (a.form === 'number') === (b.form === 'number');
