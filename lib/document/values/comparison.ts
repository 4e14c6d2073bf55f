// Parses and orders numbers and dates for `lt`, `lte`, `gt` and `gte`. An ambiguous value is a problem, never a guess.
import { excerpt, problem, type Problem } from '../../model/problems/problem';
import { compareDates, readCompactDate, readDate, type ParsedDate } from './date';
import { fillsDouble, isLongNumber, isRounded } from './decimal';
import { compareNumbers, readNumber, type ParsedNumber } from './number';
import { textOf } from './text';

export type Comparable = ParsedNumber | ParsedDate;
export type Ordering = 'lt' | 'lte' | 'gt' | 'gte';

/** No number or date is longer, and the limit keeps exact arithmetic cheap. */
const MAX_LENGTH = 400;
const EARLIEST_DATE = 1900_01_01;

/** Returns undefined for a missing or blank value, for which every ordering is false. */
export function readComparable(value: unknown): Comparable | Problem | undefined {
  if (typeof value === 'number' && !Number.isNaN(value)) return { kind: 'number', value };
  if (value === null || value === undefined) return undefined;
  const text = textOf(value)?.trim();
  if (text === '') return undefined;
  if (text === undefined) return problem('data', 'not-a-single-value');
  const read = text.length > MAX_LENGTH ? undefined : (readNumber(text) ?? readDate(text.normalize()));
  return read ?? problem('data', 'not-number-or-date', { value: excerpt(text, 60) });
}

export function isComparable(read: Comparable | Problem): read is Comparable {
  return 'kind' in read;
}

/** Reads the value that a rule compares with. Its author can correct it, so any ambiguity is a problem. */
export function readBound(value: unknown): Comparable | Problem {
  const read = readComparable(value) ?? problem('routing', 'value-missing');
  if (!isComparable(read) || read.kind === 'date' || read.ifGrouped === undefined) return read;
  return problem('routing', 'ambiguous-number', { value: read.text ?? '', whole: read.ifGrouped });
}

function satisfies(ordering: Ordering, difference: number): boolean {
  if (difference === 0) return ordering === 'lte' || ordering === 'gte';
  return difference < 0 === (ordering === 'lt' || ordering === 'lte');
}

/** The value as a date. A number is one if it has a date's digits, as 20260304 does. */
export function dateIn(read: Comparable): ParsedDate | undefined {
  if (read.kind === 'date') return read;
  return read.value < EARLIEST_DATE ? undefined : readCompactDate(read.text ?? String(read.value));
}

function areDatesInOrder(found: ParsedDate, ordering: Ordering, bound: ParsedDate): boolean | Problem {
  const result = satisfies(ordering, compareDates(found, bound));
  if (result === satisfies(ordering, compareDates(found.otherwise ?? found, bound.otherwise ?? bound))) return result;
  return problem('data', 'ambiguous-offset', { value: (found.otherwise ? found : bound).text });
}

/** Whether a double equals the bound only as far as it has digits. */
function mayBeRounded({ value, text }: ParsedNumber, bound: ParsedNumber): boolean {
  if (value !== bound.value || text !== undefined) return false;
  return isRounded(value) || (isLongNumber(bound.exact ?? '') && fillsDouble(value));
}

export function isInOrder(found: Comparable, ordering: Ordering, bound: Comparable): boolean | Problem {
  // Most comparisons are of two different numbers, each with one meaning.
  if (found.kind === 'number' && bound.kind === 'number' && found.ifGrouped === undefined) {
    if (found.value !== bound.value && bound.value < EARLIEST_DATE)
      return satisfies(ordering, found.value - bound.value);
  }
  const boundDate = dateIn(bound);
  const foundDate = boundDate && dateIn(found);
  const asDates = foundDate && areDatesInOrder(foundDate, ordering, boundDate);
  if (found.kind === 'date') return asDates ?? problem('data', 'not-a-number', { value: found.text });
  if (bound.kind === 'date') return asDates ?? problem('data', 'not-a-date', { value: found.text ?? found.value });
  if (mayBeRounded(found, bound)) return problem('data', 'rounded-value', { value: String(found.value) });
  const result = satisfies(ordering, compareNumbers(found, bound));
  if (foundDate && asDates !== result)
    return problem('data', 'date-or-number', { value: foundDate.text, other: boundDate.text });
  // "1.234" can be compared if both meanings give one result, or if the bound shows that a point marks decimals.
  if (found.ifGrouped === undefined || bound.hasDecimalPoint) return result;
  if (result === satisfies(ordering, found.ifGrouped - bound.value)) return result;
  return problem('data', 'ambiguous-point', { value: found.text ?? '', whole: found.ifGrouped });
}
