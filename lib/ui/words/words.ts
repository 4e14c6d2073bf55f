import { interpolate } from '../../model/problems/interpolate';
import { english, german, type Phrase } from './phrases';

export type { Phrase };

export interface Words {
  language: 'en-US' | 'de';
  /** `__name__` stands for a parameter. A phrase of the form `one | many` is chosen by `count`. */
  t: (phrase: Phrase, params?: Record<string, string | number>) => string;
  number: (value: number) => string;
  /** Date and time, to the second. */
  moment: (time: string) => string;
  /** As short as it can be: today's date and this year are left out. */
  shortMoment: (time: string) => string;
  /** For a sentence: “at 10:42”, with the date unless that is today. */
  when: (time: string) => string;
  duration: (milliseconds: number | null) => string;
  /** How long ago it was, in whole minutes, hours or days. */
  age: (time: string) => string;
}

/** Each with its milliseconds, and the duration from which it is used. */
const UNITS = [
  ['millisecond', 1, 0],
  ['second', 1000, 1000],
  ['minute', 60_000, 120_000],
  ['hour', 3_600_000, 7_200_000],
  ['day', 86_400_000, 172_800_000],
] as const;

/** Sentences follow `languages`. Dates and numbers follow the browser. */
export function createWords(languages: readonly string[]): Words {
  const language = languages.find((tag) => /^(de|en)\b/i.test(tag))?.match(/^de/i) ? 'de' : 'en-US';
  const phrases = language === 'de' ? german : english;
  const locales = [...navigator.languages];
  const numbers = new Intl.NumberFormat(locales);
  const dates = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat => new Intl.DateTimeFormat(locales, options);
  const full = dates({ dateStyle: 'medium', timeStyle: 'medium' });
  const today = dates({ timeStyle: 'medium' });
  const thisYear = dates({ month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });
  const otherYear = dates({ dateStyle: 'medium', timeStyle: 'short' });
  const [day, clock] = [dates({ dateStyle: 'medium' }), dates({ timeStyle: 'short' })];

  const t: Words['t'] = (phrase, params = {}) => {
    const [one = '', many = one] = phrases[phrase].split(' | ');
    return interpolate(params.count === 1 ? one : many, params, (value) => numbers.format(value));
  };

  return {
    language,
    t,
    number: (value) => numbers.format(value),
    moment: (time) => full.format(new Date(time)),
    shortMoment(time) {
      const [date, now] = [new Date(time), new Date()];
      if (date.toDateString() === now.toDateString()) return today.format(date);
      return (date.getFullYear() === now.getFullYear() ? thisYear : otherYear).format(date);
    },
    when(time) {
      const date = new Date(time);
      const isToday = date.toDateString() === new Date().toDateString();
      return t(isToday ? 'when.today' : 'when.onDay', { day: day.format(date), time: clock.format(date) });
    },
    duration(milliseconds) {
      if (milliseconds === null) return '–';
      const [unit, size] = UNITS.findLast(([, , from]) => milliseconds >= from) ?? UNITS[0];
      return (milliseconds / size).toLocaleString(locales, { style: 'unit', unit, maximumFractionDigits: 1 });
    },
    age(time) {
      const passed = Math.max(0, Date.now() - Date.parse(time));
      const [unit, size] = UNITS.slice(2).findLast(([, , from]) => passed >= from) ?? UNITS[2];
      return Math.floor(passed / size).toLocaleString(language, { style: 'unit', unit });
    },
  };
}
