// What spreadsheets make of a cell's text when they open a CSV file, or when it is typed.
import { readDate } from '../../document/values/date';

/** Excel cuts off the rest. */
export const LONGEST_CELL = 32_767;

const LONGEST_DATE = 40;
const LANGUAGES = 'cs da de de-AT en es fi fr hu it nb nl pl pt ro ru sv tr'.split(' ');
const TRUTH_VALUE =
  /^(?:true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar|prawda|fałsz|pravda|nepravda|sant|falskt|sand|falsk|sann|usann|tosi|epätosi|igaz|hamis|doğru|yanlış|истина|ложь)$/i;
const FORMULA_ERROR = /^(?:#(?:[\p{Lu}/0¡¿]{3,12}[!?]|N\/A|NV|#{2,})|(?:Err|Fehler):5\d\d)$/u;
/** Anything else may begin a formula, a number, or a quotation. */
const HARMLESS_START = /^(?:[\p{L}/_]|\$(?:$|[[{]|\.+\p{L}))/u;
const CURRENCY_SIGNS = ['Fr', 'Ft', 'Kč', 'R', 'Rs', 'kr', 'lei', 'zł'];
const CURRENCIES = new Set([...Intl.supportedValuesOf('currency'), ...CURRENCY_SIGNS]);

let calendarWords: Set<string> | undefined;

/** The names of months and weekdays, and all their abbreviations. */
function listCalendarWords(): Set<string> {
  const days = Array.from({ length: 12 }, (_, month) => new Date(2026, month, 15));
  const parts = [{ month: 'long' }, { month: 'short' }, { weekday: 'long' }] as const;
  const formats = LANGUAGES.flatMap((language) => parts.map((part) => new Intl.DateTimeFormat(language, part)));
  const names = formats.flatMap((format) => days.map((day) => format.format(day).toLowerCase()));
  return new Set(names.flatMap((name) => Array.from(name.slice(1), (_, at) => name.slice(0, at + 2))));
}

const isCalendarWord = (word: string): boolean => (calendarWords ??= listCalendarWords()).has(word.toLowerCase());
const isTruthValue = (text: string): boolean => TRUTH_VALUE.test(text);
export const isFormulaError = (text: string): boolean => FORMULA_ERROR.test(text);

/** False for what may become a formula, a number, a truth value, a date such as `Mar 1`, or an amount such as `EUR 5`. */
export function staysText(text: string): boolean {
  if (!HARMLESS_START.test(text) || isTruthValue(text) || isFormulaError(text)) return false;
  const [word = ''] = /^\p{L}*/u.exec(text) ?? [];
  return !/\d/.test(text) || !(CURRENCIES.has(word) || CURRENCIES.has(word.toUpperCase()) || isCalendarWord(word));
}

/** Whether it looks like a number that has lost digits, or like a date or truth value in the spreadsheet's spelling. */
export function looksConverted(text: string): boolean {
  if (isTruthValue(text)) return text === text.toUpperCase();
  if (/^-?\d(?:[.,]\d+)?E[-+]\d+$|^[1-9]\d{14}0+$/.test(text)) return true;
  if (/^\d\d?([./-])\d\d?\1(?:\d\d){1,2}(?: [\d:]+(?: [AP]M)?)?$/.test(text)) return true;
  if (text.length <= LONGEST_DATE && !/^\d{4}-\d|^\d+$/.test(text) && readDate(text)) return true;
  const [, month, monthFirst] = /^(?:\d\d?(?:-|\. )(\p{L}{3})(?:[- ]\d+)?|(\p{L}{3})-\d\d)$/u.exec(text) ?? [];
  const word = month ?? monthFirst;
  return word !== undefined && word !== word.toUpperCase() && isCalendarWord(word);
}
