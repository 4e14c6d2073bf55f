// A date in the target's spelling and zone. The server's zone never counts.
import { dateIn, isComparable, readComparable } from '../../document/values/comparison';
import { readTicks, type ParsedDate } from '../../document/values/date';
import { DAY } from '../../model/durations';
import { excerpt, problem, ProblemError } from '../../model/problems/problem';
import { isoOffset, type DatePattern } from './date-pattern';

/** Seconds or milliseconds since 1970, from 2001 on. No date without separators has as many digits. */
const COUNT = /^[1-9]\d{9}(\d{3})?$/;

function dateOf(text: string): ParsedDate {
  const [count, thousandths] = COUNT.exec(text) ?? [];
  const read = count ? readTicks(`/Date(${count}${thousandths ? '' : '000'})/`) : readComparable(text);
  if (read && !isComparable(read) && read.code === 'ambiguous-date') throw new ProblemError(read);
  const date = read && isComparable(read) ? dateIn(read) : undefined;
  if (date) return date;
  throw new ProblemError(problem('data', 'map-not-a-date', { value: excerpt(text, 60) }));
}

/** A day, or a time without a zone, is taken to be in the pattern's zone already, and is not moved. */
function written({ day, time, offset: own }: ParsedDate, { parts, zone }: DatePattern): string {
  const local = day + Math.round(time ?? 0);
  const offset = zone ? zone(local - (own ?? zone(local))) : own;
  const clock = new Date(own === undefined ? local : local - own + (offset ?? 0));
  if (parts) return parts.map((part) => part(clock, offset ?? 0)).join('');
  const iso = clock.toISOString();
  if (time === undefined) return iso.slice(0, 10);
  return iso.replace(/(?:\.000)?Z$/, offset === undefined ? '' : isoOffset(offset));
}

/** The offsets that a time without one may have. It has two in the hour that the clocks skip or repeat. */
function offsetsFor({ day, time, offset }: ParsedDate, { zone }: DatePattern): number[] {
  if (!zone || time === undefined || offset !== undefined) return [];
  const local = day + time;
  const around = [...new Set([zone(local - DAY), zone(local + DAY)])];
  const fitting = around.filter((each) => zone(local - each) === each);
  return fitting.length === 1 ? fitting : around;
}

/** Throws if the text is no date, or could be two. */
export function dateText(text: string, pattern: DatePattern): string {
  const date = dateOf(text.trim());
  const [result = written(date, pattern), other = result] = offsetsFor(date, pattern).map((offset) =>
    written(date, { ...pattern, zone: () => offset }),
  );
  if (other !== result) throw new ProblemError(problem('data', 'map-time-unclear', { value: date.text }));
  if (!date.otherwise || written(date.otherwise, pattern) === result) return result;
  throw new ProblemError(problem('data', 'ambiguous-offset', { value: date.text }));
}
