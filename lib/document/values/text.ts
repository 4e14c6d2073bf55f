// Converts values to text, and normalises text for comparing.
import { LongNumber } from './long-number';

const FIRST_COMBINING_MARK = 0x300;
/** No language piles up marks like this, and normalising them takes quadratic time. */
const PILE_OF_MARKS = /\p{M}{31}/u;

/** NFC. Most text has nothing to compose, and looking is several times cheaper than normalising. */
export function composed(text: string): string {
  for (let at = 0; at < text.length; at++) {
    if (text.charCodeAt(at) >= FIRST_COMBINING_MARK) return PILE_OF_MARKS.test(text) ? text : text.normalize();
  }
  return text;
}

/** Going through both cases makes ß equal SS, and the two Greek sigmas equal each other. */
export function folded(text: string): string {
  return composed(text.toLowerCase().toUpperCase());
}

/** Returns undefined for null, arrays and objects other than a valid Date. */
export function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'boolean' || typeof value === 'bigint') return String(value);
  if (value instanceof LongNumber) return value.digits;
  return value instanceof Date && !Number.isNaN(value.getTime()) ? value.toISOString() : undefined;
}

export function positionIn(text: string, offset: number): { line: number; column: number } {
  let line = 1;
  let start = 0;
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', start)) {
    line++;
    start = end + 1;
  }
  return { line, column: offset - start + 1 };
}
