// A date's spelling and zone, such as `DD.MM.YYYY HH:mm Europe/Berlin`.
import { MINUTE } from '../../model/durations';
import { excerpt, problem, ProblemError } from '../../model/problems/problem';

/** `clock` shows the local time in its UTC fields. `offset` is in milliseconds. */
type Part = (clock: Date, offset: number) => string;

export interface DatePattern {
  /** Without any, it is ISO 8601 with the precision that the value has. */
  parts?: Part[];
  /** It is a count since 1970, which JSON takes as a number. */
  isCount?: boolean;
  /** How far the zone is ahead of UTC at a time, in milliseconds. */
  zone?: (time: number) => number;
}

const MONTHS = 'January February March April May June July August September October November December'.split(' ');
const ZONE =
  /(?:^|[\s@|,;(]+)((?:Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US|[a-z]{5,})\/[a-z][\w/+-]{2,}|UTC|GMT|CET)\)?$/i;
const LITERAL_OFFSET = /([+-]\d\d:?\d\d)[\]']?$/;
const TOKEN = /\[([^\]]*)\]|'([^']*)'|([a-z])\3*|[^a-z]/gi;

const padded = (number: number, length = 2): string => String(number).padStart(length, '0');
const monthName = (clock: Date): string => MONTHS[clock.getUTCMonth()] ?? '';

function offsetText(offset: number, separator: string): string {
  const minutes = Math.abs(offset) / MINUTE;
  return `${offset < 0 ? '-' : '+'}${padded(Math.floor(minutes / 60))}${separator}${padded(minutes % 60)}`;
}

export const isoOffset = (offset: number): string => (offset === 0 ? 'Z' : offsetText(offset, ':'));

const PARTS: Record<string, Part> = {
  YYYY: (clock) => padded(clock.getUTCFullYear(), 4),
  YY: (clock) => padded(clock.getUTCFullYear() % 100),
  MMMM: monthName,
  MMM: (clock) => monthName(clock).slice(0, 3),
  MM: (clock) => padded(clock.getUTCMonth() + 1),
  M: (clock) => String(clock.getUTCMonth() + 1),
  DD: (clock) => padded(clock.getUTCDate()),
  D: (clock) => String(clock.getUTCDate()),
  HH: (clock) => padded(clock.getUTCHours()),
  H: (clock) => String(clock.getUTCHours()),
  hh: (clock) => padded(clock.getUTCHours() % 12 || 12),
  h: (clock) => String(clock.getUTCHours() % 12 || 12),
  A: (clock) => (clock.getUTCHours() < 12 ? 'AM' : 'PM'),
  mm: (clock) => padded(clock.getUTCMinutes()),
  m: (clock) => String(clock.getUTCMinutes()),
  ss: (clock) => padded(clock.getUTCSeconds()),
  SSS: (clock) => padded(clock.getUTCMilliseconds(), 3),
  Z: (_, offset) => isoOffset(offset),
  ZZ: (_, offset) => offsetText(offset, ''),
  T: () => 'T',
};
/** As Java, .NET, SQL and German spreadsheets have them. */
const ALIASES: Record<string, string> = { JJJJ: 'YYYY', JJ: 'YY', TT: 'DD', SS: 'ss', FFF: 'SSS', XXX: 'Z', X: 'Z' };

const instant = (clock: Date, offset: number): number => clock.getTime() - offset;
const NAMED = new Map<string, DatePattern>([
  ['', {}],
  ['iso', {}],
  ['unix', { isCount: true, parts: [(clock, offset) => String(Math.floor(instant(clock, offset) / 1000))] }],
  ['unix-ms', { isCount: true, parts: [(clock, offset) => String(instant(clock, offset))] }],
  ['odata', { parts: [(clock, offset) => `/Date(${instant(clock, offset)})/`] }],
]);

function zoneOf(timeZone: string): DatePattern['zone'] {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    return (time) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
      return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
    };
  } catch {
    throw new ProblemError(problem('flow', 'map-bad-zone', { zone: excerpt(timeZone, 60) }));
  }
}

/** People mix up the letter cases, so an `m` means minutes just after the hour, and `h` counts to 12 only beside AM. */
function partsOf(spelling: string): Part[] {
  const tokens = [...spelling.matchAll(TOKEN)];
  const hasHalf = tokens.some(([token]) => /^a$/i.test(token));
  let previous = '';
  return tokens.map(([token, bracketed, quoted, letter]) => {
    if (!letter) return () => bracketed ?? quoted ?? token;
    const upper = token.toUpperCase();
    const isLower = (/^MM?$/.test(upper) && /^h/i.test(previous)) || (letter === 'h' && hasHalf);
    previous = token;
    const part = PARTS[isLower ? token.toLowerCase() : (ALIASES[upper] ?? upper)];
    if (part) return part;
    throw new ProblemError(problem('flow', 'map-bad-date-pattern', { pattern: excerpt(spelling, 60), token }));
  });
}

/** Throws if it has letters that mean nothing, or an unknown zone. */
export function readDatePattern(pattern: string): DatePattern {
  const [written = '', name] = ZONE.exec(pattern) ?? [];
  const spelling = pattern.slice(0, pattern.length - written.length);
  // A literal Z or offset says which zone the time is in.
  const zone = name ?? (/'Z'|\[Z\]/.test(spelling) ? 'UTC' : LITERAL_OFFSET.exec(spelling)?.[1]);
  return {
    ...(NAMED.get(spelling.toLowerCase()) ?? { parts: partsOf(spelling) }),
    zone: zone ? zoneOf(zone) : undefined,
  };
}
