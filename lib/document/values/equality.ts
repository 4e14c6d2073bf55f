// Two values are equal if their keys are, so that testing a condition and looking it up in an index cannot disagree.
import { problem, type Problem } from '../../model/problems/problem';
import { fillsDouble, isLongNumber } from './decimal';
import { readNumber } from './number';
import { composed, folded, textOf } from './text';

/** A number is compared as a number, and everything else by its text. What has no text equals nothing. */
export type EqualityKey = string | number | undefined;

const PADDED = /^[-+]?0\d|^\+/;
const MAX_NUMBER_LENGTH = 400;

export function keyOf(value: unknown, ignoreCase: boolean): EqualityKey {
  if (typeof value === 'number') return value;
  const text = textOf(value);
  if (text === undefined) return undefined;
  return ignoreCase ? folded(text) : composed(text);
}

/** The keys that equal a rule's value: its text, and its number unless a leading zero or plus marks it as a code. */
export function keysEqualTo(text: string, ignoreCase: boolean): EqualityKey[] {
  const number = text.length > MAX_NUMBER_LENGTH || PADDED.test(text) ? undefined : readNumber(text);
  const key = keyOf(text, ignoreCase);
  if (!number || !('kind' in number)) return [key];
  if (!isLongNumber(text)) return [key, number.value];
  const spellings = [...new Set([key, /^-?\d+\.\d+$/.test(text) ? text.replace(/\.?0+$/, '') : key])];
  return fillsDouble(number.value) ? [...spellings, number.value] : spellings;
}

/** The doubles that the long numbers among the texts round to. Nobody can tell whether such a hit had their digits. */
export const roundedFrom = (texts: string[]): Set<EqualityKey> =>
  new Set(texts.filter(isLongNumber).map(Number).filter(fillsDouble));

export const roundedValue = (key: EqualityKey): Problem => problem('data', 'rounded-value', { value: String(key) });
