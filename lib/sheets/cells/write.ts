// From a condition to a cell's text. It begins with a word or a comparison sign, so a spreadsheet leaves it alone.
import { textOf } from '../../document/values/text';
import { catalogues } from '../../locales/catalogues';
import type { Condition, Operator } from '../../model/config/rules';
import type { Language } from '../../model/problems/problem';
import { doubtAboutCell, doubtAboutValue } from './doubts';
import { needsQuotes, quote } from './quoting';
import { staysText } from './spreadsheet';
import { beforeAnyCase, isOperatorOf, operatorWord, splitOperator } from './words';

const isBare = (op: Operator, text: string): boolean =>
  !needsQuotes(text) && beforeAnyCase(text) === undefined && !doubtAboutValue(op, text);

const standsAlone = (text: string): boolean =>
  isBare('eq', text) && staysText(text) && !splitOperator(text) && !doubtAboutCell(text);

const valueText = (value: unknown): string => textOf(value) ?? JSON.stringify(value) ?? '';

/** As text, a limit with a point would also settle what "1.234" means in a message, which a number does not. */
const limitText = (limit: number): string =>
  String(limit)
    .replace('.', ',')
    .replace(/,\d{3}$/, '$&0');

function writeList(value: unknown): string {
  const items = [value].flat().map(valueText);
  return items.map((item) => (isBare('in', item) && !/[,;]/.test(item) ? item : quote(item))).join(', ');
}

function writeComparison({ op, value }: Condition, language: Language): string {
  const word = operatorWord(op, language);
  if (isOperatorOf('valueless', op)) return word;
  if (op === 'in') return `${word} ${writeList(value)}`;
  const text = typeof value === 'number' && isOperatorOf('ordering', op) ? limitText(value) : valueText(value);
  if (op === 'eq' && standsAlone(text)) return text;
  return `${word} ${isBare(op, text) ? text : quote(text)}`;
}

export function writeCell(condition: Condition, language: Language): string {
  const text = writeComparison(condition, language);
  const ignoresCase = condition.ignoreCase && isOperatorOf('text', condition.op);
  return ignoresCase ? `${text} ${catalogues[language]['rule-sheet-any-case']}` : text;
}
