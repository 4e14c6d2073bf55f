// Exact arithmetic on numbers that are written in decimal, and which of them a double cannot hold.

/** The value is 0.`digits` × 10^`magnitude`. The digits have no zero at either end, so zero has none. */
interface Decimal {
  sign: number;
  digits: string;
  magnitude: number;
}

/** The fewest digits that a number can have and not fit a double. */
export const LONG = 16;
/** The most digits with which programs print a double. */
const PRINTED = 17;
const DECIMAL = /^([-+]?)(\d*)(?:\.(\d*))?(?:e([-+]?\d+))?$/i;
const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?$/i;

function decimalOf(text: string): Decimal {
  const [, sign, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start < 0) return { sign: 0, digits: '', magnitude: 0 };
  let end = all.length;
  while (all[end - 1] === '0') end--;
  const magnitude = whole.length - start + Number(exponent);
  return { sign: sign === '-' ? -1 : 1, digits: all.slice(start, end), magnitude };
}

/** Negative if `a` is the smaller, zero if they are equal. */
export function compareDecimals(a: string, b: string): number {
  const [x, y] = [decimalOf(a), decimalOf(b)];
  if (x.sign !== y.sign) return x.sign - y.sign;
  if (x.magnitude !== y.magnitude) return x.sign * (x.magnitude - y.magnitude);
  return x.digits === y.digits ? 0 : x.digits < y.digits ? -x.sign : x.sign;
}

export function isMultipleOf(value: string, step: string): boolean {
  const [x, y] = [decimalOf(value), decimalOf(step)];
  if (x.sign === 0 || y.sign === 0) return x.sign === 0;
  const zeros = x.magnitude - x.digits.length - (y.magnitude - y.digits.length);
  // A step has fewer than four factors 2 or 5 for each digit, so further zeros change nothing.
  return zeros >= 0 && BigInt(x.digits + '0'.repeat(Math.min(zeros, 4 * y.digits.length))) % BigInt(y.digits) === 0n;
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
  const parts = JSON_NUMBER.exec(text);
  if (!parts) return false;
  if (parts[1] === undefined && parts[2] === undefined) return !Number.isSafeInteger(double);
  const { length } = decimalOf(text).digits;
  if (length < LONG || length > PRINTED) return length > PRINTED;
  return compareDecimals(shortest, text) !== 0 && compareDecimals(double.toPrecision(length), text) !== 0;
}

/** Whether the value is so large that it may have lost digits before it came here. */
export function isRounded(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** Whether the value uses every digit of a double, as one does that is left of a long number. */
export function fillsDouble(value: unknown): value is number {
  return isRounded(value) || (typeof value === 'number' && decimalOf(String(value)).digits.length >= LONG - 1);
}
