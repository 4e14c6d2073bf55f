// Two values are equal if their keys are, so that testing a condition and looking it up in an index cannot disagree.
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
  return number && 'kind' in number ? [keyOf(text, ignoreCase), number.value] : [keyOf(text, ignoreCase)];
}
