import { problem, type Problem } from '../../model/problems/problem';
import { compareDecimals, isLongNumber } from './decimal';

export interface ParsedNumber {
  kind: 'number';
  value: number;
  /** As it was written, if it came as text. */
  text?: string;
  /** Its digits without grouping, to compare numbers that round to the same double. */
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
  if (SCIENTIFIC.test(text)) {
    const exact = text.replace(',', '.').replace(/^\+/, '');
    return { kind: 'number', value: Number(exact), text, exact };
  }
  const [, before, digits, after] = SIGNED.exec(text) ?? [];
  if (!digits || (before && after)) return undefined;
  const sign = after || (before && before !== '+') ? '-' : '';
  for (const notation of NOTATIONS) {
    const { whole, mark, fraction = '' } = notation.exec(digits)?.groups ?? {};
    if (whole === undefined) continue;
    const exact = `${sign}${whole.replace(/\D/g, '') || '0'}${fraction && '.'}${fraction}`;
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
  if (a.exact !== undefined && b.exact !== undefined) return compareDecimals(a.exact, b.exact);
  // A double equals every text that prints it.
  if (!isLongNumber(a.exact ?? b.exact ?? '')) return 0;
  return compareDecimals(a.exact ?? String(a.value), b.exact ?? String(b.value));
}
