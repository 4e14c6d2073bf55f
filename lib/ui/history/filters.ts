import type { Filters } from '../app/place';
import type { Query } from '../client/api';

const HOUR = 3_600_000;

/** Periods that reach up to now, and so move with the clock. */
export const PERIODS = { hour: HOUR, day: 24 * HOUR, week: 7 * 24 * HOUR, month: 30 * 24 * HOUR };
export type Period = keyof typeof PERIODS;

export function queryOf({ route, status, run, key, q, period = '', from, to }: Filters): Query {
  const start = Object.hasOwn(PERIODS, period) ? new Date(Date.now() - PERIODS[period as Period]).toISOString() : from;
  return { route, status, run, key, q, from: start, to };
}

/** The URL holds UTC times, so that a link means the same in every time zone. A time field shows local time. */
export function toLocalField(instant: string | undefined): string {
  const date = new Date(instant ?? NaN);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export const fromLocalField = (value: string): string => (value && new Date(value).toJSON()) || '';
