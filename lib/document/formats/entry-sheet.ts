// Reads a table's entries from a CSV file, or from cells that were pasted from a spreadsheet.
import { excerpt, problem, ProblemError, type Problem } from '../../model/problems/problem';
import { LONGEST_KEY, LONGEST_VALUE } from '../../model/work/tables';
import { entryKey, entryText } from '../values/entry-key';
import { readRows, type SheetRow } from './csv';
import { decode, encodingOf, undecodable } from './decode';

const KEY_HEADING = /^(?:keys?|schlüssel|schluessel|from|von)$/i;
const VALUE_HEADING = /^(?:values?|werte?|to|nach)$/i;
/** What a spreadsheet leaves of a long number, or of a formula that has failed. */
const SPOILT = /^(?:-?\d(?:[.,]\d+)?E\+\d+|#(?:N\/A|NV|[A-Z/0]{3,8}[!?]|#{2,}))$/;
const FORMULA = /^[=+\-@＝＋－＠]/;
const WORKBOOK_STARTS = ['504b0304', 'd0cf11e0'];

/** A spreadsheet would take such text for a formula, or an import for a fault or a heading. A file has an apostrophe before it. */
function needsGuard(text: string): boolean {
  const bare = text.replace(/^'+/, '');
  return FORMULA.test(bare) || SPOILT.test(bare) || /^(?:Key|Schlüssel)$/.test(bare);
}

export const guarded = (text: string): string => (needsGuard(text) ? `'${text}` : text);
const unguarded = (cell: string): string => (cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell);

export interface SheetSource {
  text?: string;
  base64?: string;
  charset?: string;
  /** Whether the first row has headings. Without it, that is guessed. */
  headings?: boolean;
}

export interface EntrySheet {
  /** By key, in the order of the rows. */
  entries: Map<string, { value: string; row: number }>;
  /** The row that was taken for headings. */
  headings: string[] | null;
  /** The first row, if nothing but a guess says what it is. */
  doubtfulRow?: SheetRow;
  problems: Problem[];
}

/** Why an entry cannot be saved. Both parts are in their stored form. */
export function faultOf(key: string, value: string): Problem | undefined {
  if (key === '') return problem('data', 'entry-key-empty');
  if (key.length > LONGEST_KEY) return problem('data', 'entry-key-too-long', { limit: LONGEST_KEY });
  if (value === '') return problem('data', 'entry-value-empty', { key: excerpt(key, 60) });
  return value.length > LONGEST_VALUE ? problem('data', 'entry-value-too-long', { limit: LONGEST_VALUE }) : undefined;
}

function textOf({ text, base64, charset }: SheetSource): string {
  if (base64 === undefined && text !== undefined) return text;
  if (base64 === undefined || text !== undefined || /[^\w+/=\s-]/.test(base64))
    throw new ProblemError(problem('data', 'entry-sheet-one-source'));
  const bytes = Buffer.from(base64, 'base64');
  if (WORKBOOK_STARTS.includes(bytes.toString('hex', 0, 4)))
    throw new ProblemError(problem('data', 'entry-sheet-workbook'));
  const encoding = encodingOf(bytes, charset);
  const decoded = decode(bytes, encoding);
  if (decoded === undefined) throw undecodable(bytes, encoding);
  return decoded;
}

const filledColumns = ({ cells }: SheetRow): number[] => cells.flatMap((cell, at) => (entryText(cell) ? at : []));
const columnOf = ({ cells }: SheetRow, heading: RegExp): number =>
  cells.findIndex((cell) => heading.test(entryText(cell)));
const hasKnownHeadings = (row: SheetRow): boolean =>
  columnOf(row, KEY_HEADING) >= 0 && columnOf(row, VALUE_HEADING) >= 0;

interface Layout {
  header?: SheetRow;
  doubtfulRow?: SheetRow;
  /** The key's and the value's. */
  columns: [number, number];
  /** The columns that have a heading, or are read. */
  known: number[];
}

function layoutOf(rows: SheetRow[], headings: boolean | undefined): Layout {
  const first = rows.find((row) => !row.isTitle && filledColumns(row).length > 1) ?? rows[0];
  if (!first) throw new ProblemError(problem('data', 'entry-sheet-empty'));
  const known = filledColumns(first);
  if (headings !== false && hasKnownHeadings(first))
    return { header: first, known, columns: [columnOf(first, KEY_HEADING), columnOf(first, VALUE_HEADING)] };
  const [key = 0, value = key + 1] = known;
  if (known.length > 2 || (known.length < 2 && !first.problem && first.cells.length < 2))
    throw new ProblemError(problem('data', 'entry-sheet-columns', { row: first.number, count: known.length }));
  const isHeader = headings ?? (first.delimiter !== '\t' && !/\d/.test(first.cells.join('')));
  return {
    header: isHeader ? first : undefined,
    doubtfulRow: headings === undefined ? first : undefined,
    columns: [key, value],
    known: [key, value],
  };
}

function faultInCells(row: SheetRow, { known }: Layout, texts: string[]): Problem | undefined {
  if (row.problem) return problem('data', row.problem);
  if (filledColumns(row).some((column) => !known.includes(column))) return problem('data', 'entry-row-too-wide');
  if (texts[0]?.includes('\n')) return problem('data', 'entry-row-line-break');
  const spoilt = texts.find((text) => SPOILT.test(text));
  return spoilt === undefined ? undefined : problem('data', 'entry-row-spoilt', { value: spoilt });
}

/** Throws if the sheet as a whole cannot be read. What is wrong with single rows is among its `problems`. */
export function readEntrySheet(source: SheetSource): EntrySheet {
  const rows = readRows(textOf(source));
  const layout = layoutOf(rows, source.headings);
  const { header, doubtfulRow, columns } = layout;
  const headings = header ? columns.map((at) => entryText(header.cells[at] ?? '')) : null;
  const sheet: EntrySheet = { entries: new Map(), headings, doubtfulRow, problems: [] };
  for (const row of rows) {
    if (header && row.number <= header.number) continue;
    const texts = columns.map((at) => entryText(row.cells[at] ?? ''));
    if (headings?.every((heading, at) => heading === texts[at])) continue;
    const [key = '', value = ''] = texts.map((text, at) => (at === 0 ? entryKey(unguarded(text)) : unguarded(text)));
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
