// The filters `from` and `to`.
import { Type, type Static } from '@sinclair/typebox';
import { readIsoDate, timestampOf } from '../../document/values/date';
import { about, NAME, shape } from '../../model/api/json-schema';
import { DAY } from '../../model/durations';
import { problem, ProblemError } from '../../model/problems/problem';

// A plus that was not escaped in the query arrives as a space.
const UNESCAPED_PLUS = /(?<=:\d\d(?:\.\d+)?) (?=\d\d:?\d\d$)/;

export const PERIOD = shape({
  from: Type.Optional(about('Arrived at or after this ISO 8601 date or time. Without a zone it is UTC.', NAME)),
  to: Type.Optional(about('Arrived at or before this time, or by the end of this date', NAME)),
});

function readTime(name: 'from' | 'to', text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  const date = readIsoDate(text.replace(UNESCAPED_PLUS, '+'));
  if (!date) throw new ProblemError(problem('data', 'bad-time', { name, value: text }));
  const value = timestampOf(date);
  return name === 'to' && date.time === undefined ? value + DAY - 1 : value;
}

/** Milliseconds since 1970, both inclusive. */
export function readPeriod(given: Static<typeof PERIOD>): { from: number | undefined; to: number | undefined } {
  const period = { from: readTime('from', given.from), to: readTime('to', given.to) };
  if ((period.from ?? -Infinity) > (period.to ?? Infinity)) throw new ProblemError(problem('data', 'period-reversed'));
  return period;
}
