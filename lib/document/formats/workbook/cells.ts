// What a workbook's cells hold, as text.
import Decimal from 'decimal.js';
import { DAY } from '../../../model/durations';
import type { Parts } from './parts';

/** A spreadsheet keeps so many. Its file has more, which are the noise of binary fractions. */
const DIGITS = 15;
/** A duration is saved as a date in the first year of the calendar. */
const LONGEST_DURATION = 366 * DAY;

/** A number with more digits than a spreadsheet keeps has lost some, and its exponent shows that. */
export function numberText(written: string): string {
  if (/^-?\d+$/.test(written) || !Number.isFinite(Number(written)) || written.trim() === '') return written;
  const number = new Decimal(Number(written)).toSignificantDigits(DIGITS);
  return number.e < DIGITS ? number.toFixed() : number.toExponential().toUpperCase();
}

/** Dates are ISO 8601 without a time zone, as the cells have none. A time of day or a duration is `08:30:00`. */
export function dateWriter(parts: Parts): (date: Date) => string {
  const [workbook = '', styles = ''] = ['xl/workbook.xml', 'xl/styles.xml'].map((path) => parts[path]?.toString());
  const isFrom1904 = /date1904=.1/.test(workbook);
  const dayZero = isFrom1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  const hasDurations = /formatCode="[^"]*\[[hms]+\]|numFmtId="46"/i.test(styles);
  // Excel counts a 29 February 1900, so its days before that are one later. LibreOffice does not.
  const lacksDay = !isFrom1904 && !workbook.includes('appName="Calc"');
  return (date) => {
    const nearest = Math.round(date.getTime() / 1000) * 1000;
    const time = Math.abs(nearest - date.getTime()) <= 1 ? nearest : date.getTime();
    const elapsed = time - dayZero;
    const iso = (at: number): string => new Date(at).toISOString().replace(/(?:\.000)?Z$/, '');
    if (Math.abs(elapsed) < (hasDurations ? LONGEST_DURATION : DAY)) {
      const hours = String(Math.floor(Math.abs(elapsed) / 3_600_000)).padStart(2, '0');
      return `${elapsed < 0 ? '-' : ''}${hours}${iso(Math.abs(elapsed)).slice(13)}`;
    }
    if (Number.isNaN(time)) return '#NUM!';
    return iso(lacksDay && elapsed < 60 * DAY ? time + DAY : time).replace(/T00:00:00$/, '');
  };
}
