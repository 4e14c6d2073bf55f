// CSV as people and spreadsheets save it. It uses nothing of Node.js, so it runs in the browser too.
import Papa from 'papaparse';
import { excerpt, problem, ProblemError, type Problem } from '../../model/problems/problem';
import { composed, positionIn } from '../values/text';
import { findDoubtfulRow, isFilled, NUMBER_OR_DATE, type Row } from './csv-rows';

/** Every row has one cell for each heading. Headings are not empty, but may repeat. */
export interface Table {
  header: Row;
  rows: Row[];
}

/** Where a spreadsheet shows a table. It counts empty rows and columns, and a cell of several lines as one row. */
export interface Placement {
  /** For the line on which a row begins, that row's number. */
  rows: Map<number, number>;
  /** For each heading, its column, from 0. */
  columns: number[];
}

interface ParsedRow extends Row {
  /** From 1, counting empty rows. */
  number: number;
  problem: 'csv-quotes' | 'csv-row-too-long' | undefined;
}

/** The first wins a tie, since a comma is the likeliest to be part of a value. */
const DELIMITERS = ['\t', ';', ',', '|'];
/** Excel's way to name the delimiter. */
const SEP_LINE = /^"?sep=([^"\n])"?[,;\t ]*(?=\n|$)/i;
/** Ctrl+Z, with which old Windows programs end a file. */
const END_OF_FILE = '\x1a';
/** How many rows are looked at to find the delimiter and the header. */
const SAMPLE = 50;
const OTHER_FORMAT = /^\s*(?:<[?!\p{L}]|\{|\[\s*["{[\]])/u;
/** A year, a month or a size may head a column, though not the first. */
const NUMBERED_COLUMN = /^(?:\d\d?|(?:19|20)\d\d)$/;
/** In characters. It bounds the memory that the parser takes for one row. */
const LONGEST_ROW = 1024 * 1024;
/** A spreadsheet may save all of its 1,048,576 rows, however empty. */
const MOST_LINES = 1_100_000;
/** Every record repeats the headings, which could make a small file enormous. */
const MAX_REPEATED_TEXT = 64 * 1024 * 1024;
/** The memory that a row and a cell take beside their text. */
const OVERHEAD = { row: 64, cell: 8 };

const broken = (line: number, code: Problem['code'], params?: Problem['params']): ProblemError =>
  new ProblemError(problem('data', 'broken-csv', { line }, [problem('data', code, params)]));

const widthOf = ({ cells }: Row): number => cells.findLastIndex(isFilled) + 1;
const headingOf = (cell: string): string => composed(cell.trim().replace(/^"(.*)"$/, '$1'));

const tooLarge = (line: number): ProblemError => new ProblemError(problem('data', 'csv-too-large', { line }));

/** Visits the rows that are not empty, until `visit` returns false. The parser gets a window of the text at a time. */
function eachRow(text: string, delimiter: string, visit: (row: ParsedRow) => boolean): void {
  let line = 1;
  let number = 1;
  let lineEnd = text.indexOf('\n');
  let next = 0;
  for (let goesOn = true; goesOn;) {
    const start = next;
    const window = text.slice(start, start + LONGEST_ROW);
    goesOn = start + window.length < text.length;
    const isCut = goesOn;
    Papa.parse<string[]>(window, {
      delimiter,
      newline: '\n',
      fastMode: false,
      step({ data: cells, errors, meta }, parser) {
        const isPartial = isCut && meta.cursor >= window.length - 1;
        if (isPartial && next > start) return parser.abort();
        if (line > MOST_LINES) throw tooLarge(line);
        const code = isPartial ? 'csv-row-too-long' : errors.length > 0 ? 'csv-quotes' : undefined;
        if ((code || cells.some(isFilled)) && !visit({ line, number, cells, problem: code })) {
          goesOn = false;
          return parser.abort();
        }
        next = start + meta.cursor;
        number++;
        for (; lineEnd >= 0 && lineEnd < next; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
      },
    });
  }
}

/** A title has one cell. A note such as `Exported:;today` is narrower than the table, and labelled or set apart. */
function isAboveHeader(row: Row, index: number, sample: Row[]): boolean {
  if (row.cells.filter(isFilled).length === 1) return true;
  const [first = '', second = ''] = row.cells.map((cell) => cell.trim());
  const below = sample.slice(index + 1);
  const isWider = (later: Row): boolean => widthOf(later) > widthOf(row);
  if (first.startsWith('# ') || (first.endsWith(':') && !second.endsWith(':'))) return below.some(isWider);
  const isSetApart = Number(below[0]?.line) > row.line + 1 && !row.cells.some((cell) => cell.includes('\n'));
  return isSetApart && below.length > 1 && below.every(isWider);
}

interface Layout {
  delimiter: string;
  headerLine: number;
  /** How many rows of the sample have as many cells as the header. Infinite if all do, and there are several. */
  fitting: number;
}

function layoutWith(text: string, delimiter: string): Layout {
  const sample: ParsedRow[] = [];
  eachRow(text, delimiter, (row) => sample.push(row) < SAMPLE && !row.problem);
  const start = sample.findIndex((row, index) => !isAboveHeader(row, index, sample));
  const header = sample[start];
  // A last line with a delimiter, under lines without any, is a value in a single column.
  const isLastValue = header && start === sample.length - 1 && start > 0 && sample[start - 1]?.line === header.line - 1;
  if (!header || (isLastValue && sample[0]?.cells.length === 1)) return { delimiter, headerLine: 0, fitting: 0 };
  const fitting = sample.filter((row, index) => index >= start && row.cells.length === header.cells.length);
  const allFit = sample.length > 1 && fitting.length === sample.length && !sample.at(-1)?.problem;
  if (allFit) return { delimiter, headerLine: header.line, fitting: Infinity };
  // A stray quotation mark ends the sample early, and must not let another delimiter win, such as a decimal comma.
  const last = sample.at(-1);
  const unquoted = last?.problem && last !== header ? text.split('\n', last.line).at(-1)?.split(delimiter) : undefined;
  const fitsUntilBroken = unquoted?.length === header.cells.length && fitting.length >= sample.length - start - 1;
  return { delimiter, headerLine: header.line, fitting: fitsUntilBroken ? SAMPLE : fitting.length };
}

function layoutOf(text: string, named: string | undefined): Layout {
  const layouts = (named ? [named] : DELIMITERS).map((delimiter) => layoutWith(text, delimiter));
  const best = layouts.reduce((first, next) => (next.fitting > first.fitting ? next : first));
  return best.fitting > 0 ? best : { ...best, delimiter: named ?? ',' };
}

function readHeadings(row: Row): string[] {
  const headings = row.cells.slice(0, widthOf(row)).map(headingOf);
  const isValue = (cell: string, index: number): boolean =>
    NUMBER_OR_DATE.test(cell) && (index === 0 || !NUMBERED_COLUMN.test(cell));
  const column = headings.findIndex(isValue) + 1;
  if (column > 0) throw broken(row.line, 'csv-no-header', { column });
  return headings;
}

function checkCells(row: Row, header: Row): void {
  const expected = header.cells.length;
  const count = row.cells.length < expected ? row.cells.length : Math.max(expected, widthOf(row));
  if (count !== expected) throw broken(row.line, 'csv-cell-count', { count, expected, header: header.line });
  const column = header.cells.findIndex((heading, index) => !heading && isFilled(row.cells[index] ?? '')) + 1;
  if (column > 0) throw broken(row.line, 'csv-no-heading', { column, header: header.line });
}

/** For a file whose header has a space after each delimiter. The parser does not see quotation marks behind one. */
const withoutSpace = (cell: string): string =>
  /^ ".*"$/.test(cell) ? cell.slice(2, -1).replaceAll('""', '"') : cell.replace(/^ /, '');

/** The text with plain line ends, and the delimiter that its first line has named, if any. That line is left empty. */
function normalise(original: string): { text: string; named: string | undefined } {
  if (OTHER_FORMAT.test(original)) throw broken(1, 'csv-other-format');
  const lines = original.replace(/^\ufeff+/, '').replace(/\r\n?/g, '\n');
  const [sepLine = '', named] = SEP_LINE.exec(lines) ?? [];
  const text = lines.slice(sepLine.length, lines.endsWith(END_OF_FILE) ? -1 : undefined);
  if (text.includes('\0')) throw broken(positionIn(text, text.indexOf('\0')).line, 'csv-null-character');
  return { text, named };
}

/** Finds the delimiter and the header, and leaves out titles, empty rows and columns, and repeats of the header. */
export function readTable(original: string): Table {
  const { text, named } = normalise(original);
  const { delimiter, headerLine } = layoutOf(text, named);

  let header: Row | undefined;
  let above: Row | undefined;
  let rowSize = 0;
  let isSpaced = false;
  const rows: Row[] = [];
  const underHeadings = ({ line, cells }: Row): Row => ({ line, cells: cells.filter((_, at) => header?.cells[at]) });
  eachRow(text, delimiter, (row) => {
    if (row.problem) throw broken(row.line, row.problem);
    if (row.line < headerLine) {
      above = row;
      return true;
    }
    if (!header) {
      header = { line: row.line, cells: readHeadings(row) };
      isSpaced = row.cells.length > 1 && row.cells.slice(1).every((cell) => cell.startsWith(' '));
      // "Miller, Ann" straight under lines without a comma may be one more value of a single column.
      const followsValue = above?.line === row.line - 1 && above.line > 1 && above.cells.length === 1;
      if (isSpaced && delimiter === ',' && !named && followsValue) throw broken(row.line, 'csv-comma-in-value');
      rowSize = header.cells.reduce((size, heading) => size + heading.length + OVERHEAD.cell, OVERHEAD.row);
      return true;
    }
    checkCells(row, header);
    if (isSpaced) row.cells = row.cells.map(withoutSpace);
    const repeatsHeader = header.cells.length > 1 && header.cells.every((cell, at) => cell === row.cells[at]?.trim());
    if (!repeatsHeader && rows.push(underHeadings(row)) * rowSize > MAX_REPEATED_TEXT) throw tooLarge(row.line);
    return true;
  });
  if (!header) throw broken(1, 'empty-body');
  const doubt = findDoubtfulRow(header, rows);
  if (doubt) throw broken(doubt.line, doubt.code);
  return { header: underHeadings(header), rows };
}

/** `table` is what `readTable` has made of this text. */
export function placeTable(original: string, { header }: Table): Placement {
  const { text, named } = normalise(original);
  const placement: Placement = { rows: new Map(), columns: [] };
  eachRow(text, layoutOf(text, named).delimiter, ({ line, number, cells }) => {
    // Excel does not show the line that names the delimiter.
    placement.rows.set(line, named ? number - 1 : number);
    if (line === header.line) placement.columns = cells.flatMap((cell, at) => (headingOf(cell) ? at : []));
    return true;
  });
  return placement;
}

/** One record for each row, with its values as they are written. */
export function parseCsv(text: string): Record<string, string>[] {
  const { header, rows } = readTable(text);
  const seen = new Set<string>();
  for (const heading of header.cells) {
    if (seen.has(heading)) throw broken(header.line, 'csv-heading-twice', { heading: excerpt(heading, 40) });
    seen.add(heading);
  }
  return rows.map(({ cells }) => Object.fromEntries(header.cells.map((heading, at) => [heading, cells[at] ?? ''])));
}

/** A row that is not empty, with the number that a spreadsheet shows for it. */
export interface SheetRow extends Pick<ParsedRow, 'number' | 'cells' | 'problem'> {
  /** It stands above what seems to be the header. */
  isTitle: boolean;
  delimiter: string;
}

/** For a sheet that may lack a header, and whose faulty rows are all to be named. The last may be unreadable. */
export function readRows(original: string): SheetRow[] {
  const { text, named } = normalise(original);
  const layout = layoutOf(text, named);
  const delimiter =
    layout.fitting > 0 ? layout.delimiter : (named ?? DELIMITERS.find((each) => text.includes(each)) ?? ',');
  const rows: SheetRow[] = [];
  eachRow(text, delimiter, ({ line, number, cells, problem: code }) => {
    const isTitle = line < layout.headerLine;
    rows.push({
      number: named ? number - 1 : number,
      cells: cells.map(withoutSpace),
      problem: code,
      isTitle,
      delimiter,
    });
    return !code;
  });
  return rows;
}
