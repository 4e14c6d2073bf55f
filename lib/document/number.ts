import { problem, type Problem } from '../model/problem';

export interface ParsedNumber {
  kind: 'number';
  value: number;
  /** As it was written, if it came as text. */
  text?: string;
  /** The plain decimal digits, to compare numbers that round to the same double. */
  exact?: string;
  /** What "1.234" means if its point groups thousands. */
  ifGrouped?: number;
  hasDecimalPoint?: boolean;
}

const SIGNED = /^([-+−]?)([\d.,](?:[\d.,'’\s]*[\d.,])?)(-?)$/;
const SCIENTIFIC = /^[-+]?\d+(?:[.,]\d+)?e[-+]?\d+$/i;
const ONE_GROUP = /^[1-9]\d{0,2}[.,]\d{3}$/;
const NOTATIONS = [
  /^(?<whole>\d*)(?:(?<mark>[.,])(?<fraction>\d+))?$/,
  /^(?<whole>[1-9]\d{0,2}(?<group>[.,'’\s])\d{3}(?:\k<group>\d{3})*)(?:(?!\k<group>)(?<mark>[.,])(?<fraction>\d+))?$/,
  // Lakhs and crores: 12,34,567.89
  /^(?<whole>[1-9]\d?(?:,\d\d)+,\d{3})(?:(?<mark>\.)(?<fraction>\d+))?$/,
];

/** Returns undefined if the text is not a number, and a problem if it is ambiguous, as "1,234" is. */
export function readNumber(text: string): ParsedNumber | Problem | undefined {
  if (SCIENTIFIC.test(text)) return { kind: 'number', value: Number(text.replace(',', '.')), text };
  const [, before, digits, after] = SIGNED.exec(text) ?? [];
  if (!digits || (before && after)) return undefined;
  const sign = after || (before && before !== '+') ? '-' : '';
  for (const notation of NOTATIONS) {
    const { whole, mark, fraction = '' } = notation.exec(digits)?.groups ?? {};
    if (whole === undefined) continue;
    const exact = `${sign}${whole.replace(/\D/g, '') || '0'}.${fraction}`;
    const parsed: ParsedNumber = { kind: 'number', value: Number(exact), text, exact, hasDecimalPoint: mark === '.' };
    if (!ONE_GROUP.test(digits)) return parsed;
    const ifGrouped = Number(sign + whole + fraction);
    if (mark === ',') return problem('data', 'ambiguous-number', { value: text, whole: ifGrouped });
    return { ...parsed, ifGrouped };
  }
  return undefined;
}

/** Negative if `a` is the smaller, zero if they are equal. */
export function compareNumbers(a: ParsedNumber, b: ParsedNumber): number {
  if (a.value !== b.value) return a.value - b.value;
  if (a.exact === undefined || b.exact === undefined || a.exact === b.exact) return 0;
  const places = Math.max(a.exact.length, b.exact.length);
  const scaled = (exact: string): bigint => {
    const [whole = '', fraction = ''] = exact.split('.');
    return BigInt(whole + fraction.padEnd(places, '0'));
  };
  return Number(scaled(a.exact) - scaled(b.exact));
}
