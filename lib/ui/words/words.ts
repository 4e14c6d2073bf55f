import { interpolate } from '../../model/interpolate';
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
  duration: (milliseconds: number) => string;
}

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

  return {
    language,
    t(phrase, params = {}) {
      const [one = '', many = one] = phrases[phrase].split(' | ');
      return interpolate(params.count === 1 ? one : many, params, (value) => numbers.format(value));
    },
    number: (value) => numbers.format(value),
    moment: (time) => full.format(new Date(time)),
    shortMoment(time) {
      const [date, now] = [new Date(time), new Date()];
      if (date.toDateString() === now.toDateString()) return today.format(date);
      return (date.getFullYear() === now.getFullYear() ? thisYear : otherYear).format(date);
    },
    duration(milliseconds) {
      const [unit, size] =
        milliseconds < 1000 ? ['millisecond', 1] : milliseconds < 120_000 ? ['second', 1000] : ['minute', 60_000];
      return (milliseconds / size).toLocaleString(locales, { style: 'unit', unit, maximumFractionDigits: 1 });
    },
  };
}
