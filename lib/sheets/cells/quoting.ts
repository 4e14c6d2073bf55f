// Quotation marks inside a cell, for text that could not be read back without them.
import { composed } from '../../document/values/text';
import { refuse, refuseValue } from '../problems';
import { isFormulaError, staysText } from './spreadsheet';

/** A straight pair, or the pair that autocorrection makes of it. */
export const QUOTED = /"(?:[^"]|"")*"|[“„][^“”„]*[“”]/;
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED.source})$`);
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/u;
const ESCAPED = new RegExp(`${UNPRINTABLE.source}|\\\\(?=u[\\da-f]{4})`, 'gu');

export const opensQuote = (text: string): boolean => /^["“„]/.test(text);

export const needsQuotes = (text: string): boolean =>
  text === '' || text !== text.trim() || opensQuote(text) || UNPRINTABLE.test(text) || text !== composed(text);

const escape = (text: string): string =>
  text.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** The only escape is `\u000a` and its like, so that other backslashes, as in patterns, mean what they show. */
export function quote(text: string): string {
  const printable = text.replace(ESCAPED, escape).replaceAll('"', '""');
  // The CSV reader composes the accents of headings.
  return `"${text === composed(text) ? printable : printable.replace(/[^ -~]/g, escape)}"`;
}

export function unquote(text: string): string {
  if (!WHOLLY_QUOTED.test(text)) refuse('rule-sheet-quotes');
  return text
    .slice(1, -1)
    .replace(/""|\\u([\da-f]{4})/g, (_, hex?: string) => (hex ? String.fromCharCode(parseInt(hex, 16)) : '"'));
}

/** The name of a rule, output or field. An apostrophe before it keeps it text. */
export function writeName(name: string): string {
  if (name === '') return name;
  const written = needsQuotes(name) ? quote(name) : name;
  return staysText(written) ? written : `'${written}`;
}

export function readName(cell: string): string {
  const text = cell.trim();
  if (isFormulaError(text)) refuseValue('rule-sheet-formula-error', text);
  const name = text.startsWith("'") && !staysText(text.slice(1)) ? text.slice(1) : text;
  return WHOLLY_QUOTED.test(name) ? unquote(name) : composed(name);
}
