// A period of whole days, as a clock in the reader's time zone shows them.
import { Type, type Static } from '@sinclair/typebox';
import { readIsoDate } from '../../document/values/date';
import { about, NAME, shape } from '../../model/api/json-schema';
import { DAY } from '../../model/durations';
import { problem, ProblemError } from '../../model/problems/problem';
import { QUARTER, quarterOf } from '../../model/work/figures';
import { wallClock } from '../workbook/wall-clock';

const USUAL_DAYS = 30;
const MOST_DAYS = 731;

export const DAYS = Type.Partial(
  shape({
    from: about('The first day, such as 2026-03-01. Unless given, the period has 30 days.', NAME),
    to: about('The last day. Today unless given.', NAME),
    timeZone: about('The zone of those days, such as Europe/Berlin. UTC unless given.', NAME),
  }),
);

export interface Days {
  timeZone: string;
  dates: string[];
  /** The first quarter of an hour of each day, and of the day after the last. */
  bounds: number[];
}

function readDay(name: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  const date = readIsoDate(value.trim());
  if (!date || date.time !== undefined) throw new ProblemError(problem('data', 'bad-day', { name, value }));
  return date.day;
}

/** Where the clocks change at midnight, a day may begin at one o'clock, or its eve may have an hour twice. */
function firstQuarterOf(day: number, guess: number, localTime: (time: number) => number): number {
  let quarter = guess;
  while (localTime(quarter * QUARTER) < day) quarter += 1;
  while (localTime((quarter - 1) * QUARTER) >= day) quarter -= 1;
  return quarter;
}

export function readDays(given: Static<typeof DAYS>): Days {
  const timeZone = given.timeZone?.trim() ?? 'UTC';
  const localTime = wallClock(timeZone);
  // No place has such an offset, and the counts are kept by quarters of an hour.
  if (localTime(0) % QUARTER !== 0 && /^[+-]/.test(timeZone))
    throw new ProblemError(problem('data', 'bad-time-zone', { value: timeZone }));
  const from = readDay('from', given.from);
  const last = readDay('to', given.to) ?? Math.max(from ?? 0, Math.floor(localTime(Date.now()) / DAY) * DAY);
  const first = from ?? last - (USUAL_DAYS - 1) * DAY;
  const length = (last - first) / DAY + 1;
  if (length < 1) throw new ProblemError(problem('data', 'period-reversed'));
  if (length > MOST_DAYS) throw new ProblemError(problem('data', 'period-too-long', { limit: MOST_DAYS }));
  const bounds: number[] = [];
  for (let day = first, guess = quarterOf(first); day <= last + DAY; day += DAY) {
    const bound = firstQuarterOf(day, guess, localTime);
    bounds.push(bound);
    guess = bound + DAY / QUARTER;
  }
  const dates = Array.from({ length }, (_, index) => new Date(first + index * DAY).toISOString().slice(0, 10));
  return { timeZone, dates, bounds };
}
