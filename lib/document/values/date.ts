import { DAY, MINUTE } from '../../model/durations';
import { problem, type Problem } from '../../model/problems/problem';

export interface ParsedDate {
  kind: 'date';
  text: string;
  /** Milliseconds from 1970 to the day as written. */
  day: number;
  /** Milliseconds into that day, if a time was written. */
  time?: number;
  /** Milliseconds ahead of UTC, if a zone was written. */
  offset?: number;
  /** What else the text can mean. */
  otherwise?: ParsedDate;
}

const DATE = /^(\d{1,4})([-./]) ?(\d\d?)\2 ?(\d{1,4})(?!\d)/;
const TIME_AND_ZONE =
  /^(?:(?:T|,?\s+)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?(?:\s?([AP])M)?)?\s?(?:(Z|UTC|GMT)|([-+])(\d\d)(?::?(\d\d))?)?$/i;
const NAMED_DATE = /^(?:\p{L}+\.?,? )??(?:(\d\d?)\.?[ -](\p{L}{3,})\.?|(\p{L}{3,})\.? (\d\d?)),?[ -](\d{4})/u;
const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:[0-5]\d)?(?:[.,](\d{1,3})\d*)? ?(Z|UTC|[-+](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$/i;
/** UN/CEFACT's formats 102, 203, 204 and 303, and the basic format of ISO 8601. */
const COMPACT =
  /^((?:19|2\d|99)\d\d)(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d(?:(?<=T\d{6})[.,]\d+)?)?(Z|[-+]\d\d(?::?\d\d)?)?)?$/;
/** Of OData 2 and WCF. The backslashes are left where JSON was escaped twice. */
const TICKS = /^\\?\/Date\((-?\d{1,15})(?:([-+])(\d{1,4}))?\)\\?\/$/;
/** In English and German. The first three letters or more name a month. */
const MONTHS = [
  'january januar jänner',
  'february februar',
  'march märz mrz',
  'april',
  'may mai',
  'june juni',
  'july juli',
  'august',
  'september',
  'october oktober',
  'november',
  'december dezember',
].map((names) => ` ${names}`);

function dayOf(year: number, month: number, day: number): number | undefined {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : undefined;
}

/** Every valid day that the three numbers can stand for. */
function daysMeant([, first = '', mark, middle, last = '']: RegExpExecArray): number[] {
  const [a, b, c] = [Number(first), Number(middle), Number(last)];
  const days = new Set<number | undefined>();
  if (first.length === 4 && last.length <= 2) days.add(dayOf(a, b, c));
  if (last.length === 4 && first.length <= 2) {
    days.add(dayOf(c, b, a));
    if (mark !== '.') days.add(dayOf(c, a, b));
  }
  return [...days].filter((day) => day !== undefined);
}

/** Rewrites "Wed, 4 Mar 2026" and "March 4, 2026" as "2026-3-4". */
function inNumbers(text: string): string {
  const [named, dayBefore, nameAfter, nameBefore, dayAfter, year] = NAMED_DATE.exec(text) ?? [];
  if (!named) return text;
  const name = ` ${nameAfter ?? nameBefore}`.toLowerCase();
  const month = MONTHS.findIndex((names) => names.includes(name)) + 1;
  return `${year}-${month}-${dayBefore ?? dayAfter}${text.slice(named.length)}`;
}

/** Reads a date without separators, such as 20260304 or 202603041030. */
export function readCompactDate(text: string): ParsedDate | undefined {
  const [, year, month, day, hours, minutes, seconds = '00', zone = ''] = COMPACT.exec(text) ?? [];
  const date = year && readDate(`${year}-${month}-${day}${hours ? `T${hours}:${minutes}:${seconds}${zone}` : ''}`);
  return date && 'kind' in date ? { ...date, text } : undefined;
}

/**
 * Reads `/Date(1769932800000+0100)/`. WCF counts the ticks in UTC, and writes the offset in hours and minutes.
 * OData 2 may count them in local time, and writes it in minutes.
 */
export function readTicks(text: string): ParsedDate | undefined {
  const [, ticks, sign, zone = '0'] = TICKS.exec(text) ?? [];
  if (ticks === undefined) return undefined;
  const at = (local: number, offset: number): ParsedDate => {
    const day = Math.floor(local / DAY) * DAY;
    return { kind: 'date', text, day, time: local - day, offset };
  };
  const [count, written, unit] = [Number(ticks), Number(zone), sign === '-' ? -MINUTE : MINUTE];
  const offset = (Math.floor(written / 100) * 60 + (written % 100)) * unit;
  return written === 0 ? at(count, 0) : { ...at(count + offset, offset), otherwise: at(count, written * unit) };
}

/** Returns undefined if the text is not a date, and a problem if day and month could be swapped. */
export function readDate(text: string): ParsedDate | Problem | undefined {
  const numeric = inNumbers(text);
  const date = DATE.exec(numeric);
  const rest = date && TIME_AND_ZONE.exec(numeric.slice(date[0].length));
  if (!rest) return date ? undefined : (readCompactDate(text) ?? readTicks(text));
  const [day, otherDay] = daysMeant(date);
  if (day === undefined) return undefined;
  if (otherDay !== undefined) return problem('data', 'ambiguous-date', { value: text });

  const [, hours, minutes, seconds = '0', half, utc, sign, zoneHours, zoneMinutes = '0'] = rest;
  const parsed: ParsedDate = { kind: 'date', text, day };
  if (hours === undefined) return parsed;
  const hour = half ? (Number(hours) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : Number(hours);
  const second = Number(seconds.replace(',', '.'));
  parsed.time = (hour * 60 + Number(minutes)) * MINUTE + second * 1000;
  if (Number(minutes) > 59 || second >= 61 || parsed.time > DAY) return undefined;
  if (half && Number(hours) > 12) return undefined;
  if (utc) parsed.offset = 0;
  if (sign) parsed.offset = (sign === '-' ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes)) * MINUTE;
  return parsed;
}

/** Reads only ISO 8601, also with a space for the `T` as SQL writes it. Digits beyond milliseconds are dropped. */
export function readIsoDate(text: string): ParsedDate | undefined {
  const [, day, clock, seconds = ':00', fraction = '0', zone = ''] = ISO_8601.exec(text) ?? [];
  const date = day === undefined ? undefined : readDate(clock ? `${day}T${clock}${seconds}.${fraction}${zone}` : day);
  return date && 'kind' in date ? { ...date, text } : undefined;
}

/** Milliseconds since 1970. A date without a time counts as midnight, and a time without a zone as UTC. */
export function timestampOf({ day, time = 0, offset = 0 }: ParsedDate): number {
  return day + Math.round(time) - offset;
}

/** Compares at the precision that both have: days, local times or instants. The server's time zone never counts. */
export function compareDates(a: ParsedDate, b: ParsedDate): number {
  const days = a.day - b.day;
  if (a.time === undefined || b.time === undefined) return days;
  const zones = a.offset === undefined || b.offset === undefined ? 0 : a.offset - b.offset;
  return days - zones + (a.time - b.time);
}
