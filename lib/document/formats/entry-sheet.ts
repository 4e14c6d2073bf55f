// Reads a table's entries from a CSV file, a workbook, or from cells that were pasted from a spreadsheet.
import { excerpt, problem, ProblemError, type Problem } from '../../model/problems/problem';
import { LONGEST_KEY, LONGEST_VALUE } from '../../model/work/tables';
import { entryKey, entryText } from '../values/entry-key';
import { isSpoilt } from '../values/identifier';
import { sheetOf, type SheetContent } from './sheet-file';
import type { Row, Sheet } from './table/sheet';

const KEY_HEADING = /^(?:keys?|schlüssel|schluessel|from|von)$/i;
const VALUE_HEADING = /^(?:values?|werte?|to|nach)$/i;
const FORMULA = /^[=+\-@＝＋－＠]/;

/**
 * An import would take such text for a fault or a heading, or a spreadsheet for a formula, so a file has an apostrophe
 * before it. A workbook knows its text from its formulas.
 */
function needsGuard(text: string, isWorkbook: boolean): boolean {
  const bare = text.replace(/^'+/, '');
  return (!isWorkbook && FORMULA.test(bare)) || isSpoilt(bare) || /^(?:Key|Schlüssel)$/.test(bare);
}

export const guarded = (text: string, isWorkbook: boolean): string =>
  needsGuard(text, isWorkbook) ? `'${text}` : text;
const unguarded = (cell: string, isWorkbook: boolean): string =>
  cell.startsWith("'") && needsGuard(cell, isWorkbook) ? cell.slice(1) : cell;

export interface SheetSource {
  content: SheetContent;
  /** Whether the first row has headings. Without it, that is guessed. */
  headings?: boolean;
}

export interface EntrySheet {
  /** By key, in the order of the rows. */
  entries: Map<string, { value: string; row: number }>;
  /** The row that was taken for headings. */
  headings: string[] | null;
  /** The first row, if nothing but a guess says what it is. */
  doubtfulRow?: Row;
  problems: Problem[];
}

/** Why an entry cannot be saved. Both parts are in their stored form. */
export function faultOf(key: string, value: string): Problem | undefined {
  if (key === '') return problem('data', 'entry-key-empty');
  if (key.length > LONGEST_KEY) return problem('data', 'entry-key-too-long', { limit: LONGEST_KEY });
  if (value === '') return problem('data', 'entry-value-empty', { key: excerpt(key, 60) });
  return value.length > LONGEST_VALUE ? problem('data', 'entry-value-too-long', { limit: LONGEST_VALUE }) : undefined;
}

const filledColumns = ({ cells }: Row): number[] => cells.flatMap((cell, at) => (entryText(cell) ? at : []));
const columnOf = ({ cells }: Row, heading: RegExp): number => cells.findIndex((cell) => heading.test(entryText(cell)));
const hasKnownHeadings = (row: Row): boolean => columnOf(row, KEY_HEADING) >= 0 && columnOf(row, VALUE_HEADING) >= 0;

interface Layout {
  header?: Row;
  doubtfulRow?: Row;
  /** The key's and the value's. */
  columns: [number, number];
  /** The columns that have a heading, or are read. */
  known: number[];
}

function layoutOf({ headerLine, delimiter }: Sheet, rows: Row[], headings: boolean | undefined): Layout {
  const first = rows.find((row) => row.line >= headerLine && filledColumns(row).length > 1) ?? rows[0];
  if (!first) throw new ProblemError(problem('data', 'entry-sheet-empty'));
  const known = filledColumns(first);
  if (headings !== false && hasKnownHeadings(first))
    return { header: first, known, columns: [columnOf(first, KEY_HEADING), columnOf(first, VALUE_HEADING)] };
  const [key = 0, value = key + 1] = known;
  if (known.length > 2 || (known.length < 2 && !first.problem && first.cells.length < 2))
    throw new ProblemError(problem('data', 'entry-sheet-columns', { row: first.number, count: known.length }));
  const isHeader = headings ?? (delimiter !== '\t' && !/\d/.test(first.cells.join('')));
  return {
    header: isHeader ? first : undefined,
    doubtfulRow: headings === undefined ? first : undefined,
    columns: [key, value],
    known: [key, value],
  };
}

function faultInCells(row: Row, { known }: Layout, texts: string[]): Problem | undefined {
  if (row.problem) return problem('data', row.problem);
  if (filledColumns(row).some((column) => !known.includes(column))) return problem('data', 'entry-row-too-wide');
  if (texts[0]?.includes('\n')) return problem('data', 'entry-row-line-break');
  const spoilt = texts.find(isSpoilt);
  return spoilt === undefined ? undefined : problem('data', 'entry-row-spoilt', { value: spoilt });
}

/** Throws if the sheet as a whole cannot be read. What is wrong with single rows is among its `problems`. */
export function readEntrySheet(source: SheetSource): EntrySheet {
  const read = sheetOf(source.content, true);
  const rows = [...read.rows()];
  const layout = layoutOf(read, rows, source.headings);
  const { header, doubtfulRow, columns } = layout;
  const headings = header ? columns.map((at) => entryText(header.cells[at] ?? '')) : null;
  const sheet: EntrySheet = { entries: new Map(), headings, doubtfulRow, problems: [] };
  for (const row of rows) {
    if (header && row.number <= header.number) continue;
    const texts = columns.map((at) => entryText(row.cells[at] ?? ''));
    if (headings?.every((heading, at) => heading === texts[at])) continue;
    const [written = '', value = ''] = texts.map((text) => unguarded(text, !read.delimiter));
    const key = entryKey(written);
    const earlier = sheet.entries.get(key);
    const fault =
      faultInCells(row, layout, texts) ??
      faultOf(key, value) ??
      (earlier && problem('data', 'entry-row-repeats', { key: excerpt(key, 60), row: earlier.row }));
    if (fault) sheet.problems.push(problem('data', 'entry-row', { row: row.number }, [fault]));
    else sheet.entries.set(key, { value, row: row.number });
  }
  if (sheet.entries.size + sheet.problems.length === 0 && !doubtfulRow)
    throw new ProblemError(problem('data', 'entry-sheet-empty'));
  return sheet;
}
