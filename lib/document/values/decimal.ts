// Exact arithmetic on numbers that are written in decimal, and which of them a double cannot hold.
import { Decimal } from 'decimal.js';

/** Another package may configure the class that it shares with this one. */
const Exact = Decimal.clone({ defaults: true });

/** The fewest digits that a number can have and not fit a double. */
export const LONG = 16;
/** The most digits with which programs print a double. */
const PRINTED = 17;
const JSON_NUMBER = /^(-?(?:0|[1-9]\d*)(\.\d+)?)(e[-+]?\d+)?$/i;
/** A double holds these exactly enough to tell them apart. */
const SHORT = /^-?[\d.]{1,15}$/;

/** Negative if `a` is the smaller, zero if they are equal. */
export const compareDecimals = (a: string, b: string): number =>
  SHORT.test(a) && SHORT.test(b) ? Number(a) - Number(b) : new Exact(a).comparedTo(b);

const digitsOf = (number: Decimal): bigint => BigInt(number.toExponential().replace(/\.|e.*/g, ''));

/** The library's `modulo` would work through every zero of 1e999999999. */
export function isMultipleOf(value: string, step: string): boolean {
  const [x, y] = [new Exact(value), new Exact(step)];
  if (x.isZero() || y.isZero()) return x.isZero();
  const zeros = x.e - x.precision() - (y.e - y.precision());
  // A step has fewer than four factors 2 or 5 for each digit, so further zeros change nothing.
  return zeros >= 0 && (digitsOf(x) * 10n ** BigInt(Math.min(zeros, 4 * y.precision()))) % digitsOf(y) === 0n;
}

/**
 * Whether the text is a JSON number that would lose digits as a double. What a double prints loses none:
 * 19.899999999999999 is how some programs write 19.9.
 */
export function isLongNumber(text: string): boolean {
  if (text.length < LONG) return false;
  const double = Number(text);
  const shortest = String(double);
  if (shortest === text && !Number.isInteger(double)) return false;
  const [, mantissa, fraction, exponent] = JSON_NUMBER.exec(text) ?? [];
  if (mantissa === undefined) return false;
  if (fraction === undefined && exponent === undefined) return !Number.isSafeInteger(double);
  const length = new Exact(mantissa).precision();
  if (length < LONG || length > PRINTED) return length > PRINTED;
  return compareDecimals(shortest, text) !== 0 && compareDecimals(double.toPrecision(length), text) !== 0;
}

/** Whether the value is so large that it may have lost digits before it came here. */
export function isRounded(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** Whether the value uses every digit of a double, as one does that is left of a long number. */
export function fillsDouble(value: unknown): value is number {
  return isRounded(value) || (typeof value === 'number' && new Exact(value).precision() >= LONG - 1);
}

/** The number without an exponent. With `decimals` it is rounded as in commerce, where a half goes away from zero. */
export function writeDecimal(exact: string, decimals?: number): string {
  const number = new Exact(exact);
  return decimals === undefined
    ? number.toFixed()
    : number.toDecimalPlaces(decimals, Exact.ROUND_HALF_UP).toFixed(decimals);
}
