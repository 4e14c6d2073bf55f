// Numbers and dates as people and systems write them, read for putting in order. What has two meanings is not guessed.
import { excerpt, problem, type Problem } from '../model/problem';
import { readDate, compareDates, type Moment } from './date';
import { isRounded } from './json';
import { readNumber, compareNumbers, type Amount } from './number';
import { textOf } from './text';

export type Magnitude = Amount | Moment;
export type Ordering = 'lt' | 'lte' | 'gt' | 'gte';

/** No number or date is longer, and the limit keeps exact arithmetic cheap. */
const MAX_LENGTH = 400;

/** Undefined for a missing or blank value, which is neither large nor small. */
export function readMagnitude(value: unknown): Magnitude | Problem | undefined {
  if (typeof value === 'number' && !Number.isNaN(value)) return { kind: 'number', value };
  if (value === null || value === undefined) return undefined;
  const text = textOf(value)?.trim();
  if (text === '') return undefined;
  if (text === undefined) return problem('data', 'not-a-single-value');
  const read = text.length > MAX_LENGTH ? undefined : (readNumber(text) ?? readDate(text.normalize()));
  return read ?? problem('data', 'not-number-or-date', { value: excerpt(text, 60) });
}

export function isMagnitude(read: Magnitude | Problem): read is Magnitude {
  return 'kind' in read;
}

/** A limit typed into a rule. Its author can be asked, so it must have one meaning. */
export function readBound(value: unknown): Magnitude | Problem {
  const read = readMagnitude(value) ?? problem('routing', 'value-missing');
  if (!isMagnitude(read) || read.kind === 'date' || read.ifGrouped === undefined) return read;
  return problem('routing', 'ambiguous-number', { value: read.text ?? '', whole: read.ifGrouped });
}

function fits(ordering: Ordering, difference: number): boolean {
  if (difference === 0) return ordering === 'lte' || ordering === 'gte';
  return difference < 0 === (ordering === 'lt' || ordering === 'lte');
}

export function isInOrder(found: Magnitude, ordering: Ordering, bound: Magnitude): boolean | Problem {
  if (found.kind === 'date') {
    if (bound.kind === 'date') return fits(ordering, compareDates(found, bound));
    return problem('data', 'not-a-number', { value: found.text });
  }
  if (bound.kind === 'date') return problem('data', 'not-a-date', { value: found.text ?? found.value });
  if (found.value === bound.value && found.text === undefined && isRounded(found.value)) {
    return problem('data', 'rounded-value', { value: String(found.value) });
  }
  const result = fits(ordering, compareNumbers(found, bound));
  // "1.234" is settled if both meanings agree, or if the bound shows that a point is the decimal mark here.
  if (found.ifGrouped === undefined || bound.hasDecimalPoint) return result;
  if (result === fits(ordering, found.ifGrouped - bound.value)) return result;
  return problem('data', 'ambiguous-point', { value: found.text ?? '', whole: found.ifGrouped });
}
