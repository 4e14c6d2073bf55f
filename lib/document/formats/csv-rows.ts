// Rows of a CSV that fit its header, and yet are probably no records.
import type { ProblemCode } from '../../model/problems/problem';

export interface Row {
  /** The line of the text on which it begins. */
  line: number;
  cells: string[];
}

export const NUMBER_OR_DATE = /^[-+]?\d[\d.,:/ TZ+-]*$/;
const TOTAL = /^(?:(?:grand )?totals?|sum|summe|gesamt(?:summe|ergebnis)?):?$/i;
const SUBTOTAL = /^(?:sub-?totals?|zwischensumme|teilergebnis):?$/i;
/** So many numbers show that a column holds nothing else. */
const ENOUGH_NUMBERS = 3;
const COMPARED_ROWS = 50;

export const isFilled = (cell: string): boolean => cell.trim() !== '';

function isSum({ cells }: Row, labels: RegExp): boolean {
  if (cells.length < 2 || !labels.test(cells.find(isFilled)?.trim() ?? '')) return false;
  return cells
    .filter(isFilled)
    .slice(1)
    .every((sum) => !/\p{L}{4}/u.test(sum));
}

/** Such as `Exported:;2026-03-01`, where no other row has a colon there. */
const isNote = ({ cells: [label = ''] }: Row): boolean => /\p{L}:\s*$/u.test(label);

/** Whether it has only words, also in a column in which the others have only numbers or dates. */
function isLikeHeader({ cells }: Row, others: Row[]): boolean {
  if (others.length === 0 || cells.length < 2 || !cells.every((cell) => /^\s*\p{L}{2}\D*$/u.test(cell))) return false;
  return cells.some((_, at) => others.every((other) => NUMBER_OR_DATE.test(other.cells[at]?.trim() ?? '')));
}

const isSetApart = (row: Row, above: Row): boolean =>
  row.line > above.line + 1 && !above.cells.some((cell) => cell.includes('\n'));

export function findDoubtfulRow(header: Row, rows: Row[]): { line: number; code: ProblemCode } | undefined {
  const [first, second] = rows;
  const last = rows.at(-1);
  if (!first || !second || !last) return undefined;
  const following = rows.slice(1, COMPARED_ROWS);
  const isTelling = following.length >= ENOUGH_NUMBERS || isSetApart(first, header);
  if (isTelling && isLikeHeader(first, following)) return { line: first.line, code: 'csv-second-header' };
  for (const [index, row] of rows.entries()) {
    const above = rows[index - 1];
    if (isSum(row, SUBTOTAL)) return { line: row.line, code: 'csv-subtotal-row' };
    if (above && isSetApart(row, above) && isLikeHeader(row, rows.slice(0, Math.min(index, COMPARED_ROWS)))) {
      return { line: row.line, code: 'csv-second-header' };
    }
  }
  if (isSum(last, TOTAL)) return { line: last.line, code: 'csv-total-row' };
  return last.cells.length > 1 && isNote(last) && !isNote(first)
    ? { line: last.line, code: 'csv-note-row' }
    : undefined;
}
