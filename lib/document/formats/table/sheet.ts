// Rows of cells, whether from CSV or from a workbook, and the titles above their header.
import type { SkippedRows } from '../../../model/config/file-settings';
import { problem, ProblemError, type Problem } from '../../../model/problems/problem';

export interface Row {
  /** The line of the text on which it begins. In a workbook, its number. */
  line: number;
  /** As a spreadsheet shows it: from 1, counting empty rows, and a cell of several lines as one row. */
  number: number;
  cells: string[];
  problem?: 'csv-quotes' | 'csv-row-too-long';
}

export type OnSkip = (row: Row) => void;

export interface Sheet {
  /** Those that are not empty, read as they are asked for. Each call begins anew. `onSkip` gets the skipped. */
  rows(onSkip?: OnSkip): Generator<Row>;
  /** The rows above this line are titles. */
  headerLine: number;
  /** A workbook has none. */
  delimiter?: string;
}

/** How many rows are looked at to find the delimiter and the header. */
export const SAMPLE = 50;

export const isFilled = (cell: string): boolean => cell.trim() !== '';
export const widthOf = ({ cells }: Row): number => cells.findLastIndex(isFilled) + 1;
export const filledIn = ({ cells }: Row): number => cells.filter(isFilled).length;
export const isSetApart = (row: Row, above: Row): boolean => row.number > above.number + 1;

export const unreadable = ({ delimiter }: Pick<Sheet, 'delimiter'>, line: number, ...causes: Problem[]): ProblemError =>
  new ProblemError(problem('data', delimiter ? 'broken-csv' : 'broken-sheet', { line }, causes));

export function* without(skipped: SkippedRows | undefined, rows: Iterable<Row>, onSkip?: OnSkip): Generator<Row> {
  const { ranges = [], last = 0 } = skipped ?? {};
  const held: Row[] = [];
  for (const next of rows) {
    const row = held.push(next) > last ? held.shift() : undefined;
    if (!row) continue;
    if (ranges.some(([from, to]) => row.number >= from && row.number <= to)) onSkip?.(row);
    else yield row;
  }
  for (const row of held) onSkip?.(row);
}

const isNote = ({ cells: [label = ''] }: Row): boolean => label.trim().endsWith(':');

/** A title has one cell. A note is labelled, as in `Exported:;today`, or else narrower than the table and set apart. */
function isAboveHeader(row: Row, below: Row[]): boolean {
  if (filledIn(row) === 1) return true;
  const [first = '', second = ''] = row.cells.map((cell) => cell.trim());
  const isWider = (later: Row): boolean => widthOf(later) > widthOf(row);
  if (first.startsWith('# ')) return below.some(isWider);
  if (first.endsWith(':') && !second.endsWith(':'))
    return below.some(isWider) || (widthOf(row) === 2 && below.filter((later) => !isNote(later)).length > 1);
  return below[0] !== undefined && isSetApart(below[0], row) && below.length > 1 && below.every(isWider);
}

/** The index of the first row that is no title. In a single column there is none, and that gives -1. */
export function headerIn(sample: Row[]): number {
  const start = sample.findIndex((row, index) => !isAboveHeader(row, sample.slice(index + 1)));
  const [above, header] = [sample[start - 1], sample[start]];
  // A last line with a delimiter, under lines without any, is a value in a single column.
  const isLastValue = above && header && start === sample.length - 1 && !isSetApart(header, above);
  // Unless it has many, and no space behind any: that is the header of an export without records.
  const isBareHeader = header && filledIn(header) > 3 && !header.cells.some((cell) => cell.startsWith(' '));
  return isLastValue && !isBareHeader && sample[0]?.cells.length === 1 ? -1 : start;
}
