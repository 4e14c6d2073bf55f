// The rows of a worksheet, as SpreadsheetML. No cell is ever a formula.
import { columnName } from '../../model/column-names';
import { DAY } from '../../model/durations';

/** A `localTime` is a wall clock's reading, in milliseconds since its own 1970. A workbook knows no time zones. */
export type Cell = string | number | { localTime: number } | null;

/** Positions in the `cellXfs` of `styles`, in `parts.ts`. */
const STYLES = { text: 1, time: 2, heading: 3 };
const LONGEST_TEXT = 32_767;
/** The number that a spreadsheet has for 1 January 1970. */
const EPOCH = 25_569;

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
export const escapeXml = (text: string): string => text.replace(/[&<>"]/g, (char) => ENTITIES[char] ?? char);

/** What XML cannot hold is written as `_x0001_`, and so is the underscore of text that looks like such an escape. */
const escapeText = (text: string): string =>
  escapeXml(text.slice(0, LONGEST_TEXT).toWellFormed()).replace(
    /(?![\t\n])[\p{Cc}\uFFFE\uFFFF]|_(?=x[\da-fA-F]{4})/gu,
    (char) => `_x${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

function cellXml(cell: Cell, address: string, textStyle: number): string {
  if (cell === null) return '';
  if (typeof cell === 'number') return `<c r="${address}"><v>${cell}</v></c>`;
  if (typeof cell === 'object')
    return `<c r="${address}" s="${STYLES.time}"><v>${cell.localTime / DAY + EPOCH}</v></c>`;
  return `<c r="${address}" s="${textStyle}" t="inlineStr"><is><t xml:space="preserve">${escapeText(cell)}</t></is></c>`;
}

/** Rows are numbered from 1, which is the heading. */
export function rowXml(cells: Cell[], number: number): string {
  const textStyle = number === 1 ? STYLES.heading : STYLES.text;
  const content = cells.map((cell, index) => cellXml(cell, `${columnName(index)}${number}`, textStyle));
  return `<row r="${number}">${content.join('')}</row>`;
}
