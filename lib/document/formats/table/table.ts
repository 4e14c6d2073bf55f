// From a sheet's rows to its header and records. What is ambiguous is refused, with the setting that settles it.
import type { FileSettings } from '../../../model/config/file-settings';
import { excerpt, problem, type Problem, type ProblemCode, type ProblemError } from '../../../model/problems/problem';
import { composed } from '../../values/text';
import { tooLarge } from './csv-rows';
import {
  doubtAbout,
  doubtAboutEnd,
  doubtAboutFirst,
  headsNumbers,
  mayBeHeader,
  readsLikeRecord,
  recurringHeading,
  valueInHeader,
} from './doubts';
import { folded, respeller, type Names } from './headings';
import {
  filledIn,
  isFilled,
  isSetApart,
  SAMPLE,
  unreadable,
  widthOf,
  type OnSkip,
  type Row,
  type Sheet,
} from './sheet';

/** Every record repeats the headings, which could make a small file enormous. */
const MAX_REPEATED_TEXT = 64 * 1024 * 1024;
/** The memory that a row and a cell take beside their text. */
const OVERHEAD = { row: 64, cell: 8 };
/** Notes under a table take no more rows. */
const LONGEST_TAIL = 5;
/** For the row labels that R and pandas write without a heading. */
const FIRST_COLUMN = 'column1';

const headingOf = (cell: string): string => composed(cell.trim().replace(/^"([^"]*)"$/, '$1'));
const cause = (code: ProblemCode, params?: Problem['params']): Problem => problem('data', code, params);
const repeatsColumns = ({ cells }: Row, names: string[]): boolean =>
  names.filter((name, at) => name && name.toLowerCase() === headingOf(cells[at] ?? '').toLowerCase()).length >=
  names.filter(Boolean).length / 2;

export interface TableSettings extends FileSettings {
  names?: Names;
}

export class Table {
  /** With `columns`, a file may have none. */
  readonly header: Row | undefined;
  /** For each column of the sheet. One that is empty is not read. Headings may repeat. */
  readonly headings: string[];
  /** The rows above the header, which are no records. */
  readonly titles: Row[];
  private readonly sample: Row[];
  private readonly firstLine: number;
  /** The line of the header, even if that is skipped. No record stands above it. */
  private readonly preambleEnd: number;
  /** The header has a space after each delimiter, and so the records' values do not begin with theirs. */
  private readonly isSpaced: boolean;

  /**
   * `settings` is left out where the user has none, as for a rule sheet, and no refusal names one then. Without `asks`,
   * every row that fits the header is a record.
   */
  constructor(
    private readonly sheet: Sheet,
    private readonly settings?: TableSettings,
    private readonly asks = !settings?.skipRows?.isSure,
  ) {
    const columns = settings?.columns;
    const skipped: Row[] = [];
    const start = [
      ...sheet.rows((row) => columns && repeatsColumns(row, columns) && skipped.push(row)).take(2 * SAMPLE),
    ];
    const found = start.find(({ line }) => line >= sheet.headerLine);
    const header = columns ? [start[0], found].find((row) => row && repeatsColumns(row, columns)) : found;
    this.header = header;
    this.firstLine = header ? header.line + 1 : 0;
    this.titles = start.filter(({ line }) => header && line < header.line);
    this.sample = start.filter(({ line }) => line >= this.firstLine).slice(0, SAMPLE);
    this.preambleEnd = (header ?? skipped.find(({ line }) => line < (start[0]?.line ?? Infinity)))?.line ?? 0;
    const { cells = [] } = header ?? start[0] ?? {};
    this.isSpaced = !!sheet.delimiter && cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' '));
    if (!columns && !header) throw unreadable(sheet, 1, cause('empty-body'));
    this.headings = columns ?? (header ? this.readHeadings(header) : []);
  }

  /** The rows that are records, read as they are asked for. It throws on reaching one that is faulty or in doubt. */
  *rows(): Generator<Row> {
    const { asks } = this;
    const rowSize = this.headings.reduce((size, heading) => size + heading.length + OVERHEAD.cell, OVERHEAD.row);
    const others = this.sample.slice(1).filter((row) => this.fits(row) && !this.repeatsHeader(row));
    let above: Row | undefined;
    let tail: Row[] = [];
    const end: Row[] = [];
    let count = 0;
    for (const row of this.unchecked((skipped) => this.checkSkipped(skipped))) {
      this.check(row);
      const doubt = asks && (above ? doubtAbout(row, above, this.sample) : doubtAboutFirst(row, this.header, others));
      if (doubt) throw this.inDoubt(row, doubt, `${row.number}-${row.number}`);
      if (++count * rowSize > MAX_REPEATED_TEXT) throw tooLarge(row.line);
      if (above && isSetApart(row, above)) tail = [row];
      else if (tail.length > 0) tail = tail.length < LONGEST_TAIL ? [...tail, row] : [];
      above = row;
      if (end.push(row) > LONGEST_TAIL) end.shift();
      yield this.isSpaced ? { ...row, cells: row.cells.map((cell) => cell.replace(/^ /, '')) } : row;
    }
    const doubt = asks && doubtAboutEnd(end, tail, this.sample, () => this.unchecked());
    if (doubt && doubt.rows[0]) throw this.inDoubt(doubt.rows[0], doubt.code, `-${doubt.rows.length}`);
  }

  refuseRepeatedHeadings(): void {
    const seen = new Set<string>();
    const twice = this.headings.find((heading) => heading && seen.size === seen.add(heading).size);
    if (twice && this.header)
      throw this.refusal(
        this.header,
        cause('csv-heading-twice', { heading: excerpt(twice, 40) }),
        cause('set-columns'),
      );
  }

  private refusal({ line }: Row, reason: Problem, ...advice: Problem[]): ProblemError {
    return unreadable(this.sheet, line, reason, ...(this.settings ? advice : []));
  }

  private inDoubt(row: Row, code: ProblemCode, rows: string): ProblemError {
    return this.refusal(row, cause(code), cause('set-skip-rows-or-not', { rows }));
  }

  private *unchecked(onSkip?: OnSkip): Generator<Row> {
    for (const row of this.sheet.rows(onSkip)) if (row.line >= this.firstLine && !this.repeatsHeader(row)) yield row;
  }

  private repeatsHeader({ cells }: Row): boolean {
    const { header } = this;
    return (
      !!header && header.cells.every((cell, at) => cell.trim() === (cells[at]?.trim() ?? '')) && filledIn(header) > 1
    );
  }

  private readHeadings(header: Row): string[] {
    if (header.problem) throw this.refusal(header, cause(header.problem));
    const headings = header.cells.slice(0, widthOf(header)).map(headingOf);
    const below = this.sample.filter((row) => !this.repeatsHeader(row));
    const column = valueInHeader(header, below) + 1;
    if (column > 0) throw this.refusal(header, cause('csv-no-header', { column }), this.adviceOnHeader());
    const title = this.titles.at(-1);
    if (title && this.asks && mayBeHeader(this.titles, header, below))
      throw this.refusal(
        this.titles[0] ?? title,
        cause('csv-title-or-header'),
        cause('set-title-or-columns', { rows: title.number }),
      );
    // "Miller, Ann" straight under lines without a comma may be one more value of a single column.
    const followsValue = this.titles.length > 1 && title?.cells.length === 1 && !isSetApart(header, title);
    if (this.isSpaced && this.sheet.delimiter === ',' && followsValue)
      throw this.refusal(header, cause('csv-comma-in-value'));
    const hasLabels = below.length > 0 && below.every(({ cells: [label = ''] }) => isFilled(label));
    if (hasLabels && headings.lastIndexOf('') === 0) headings[0] = FIRST_COLUMN;
    if (!headsNumbers(header, below)) this.checkWords(header, headings, below);
    return headings;
  }

  /** Words above words may be a record. A header has one of the fields that the flow names, if that names any. */
  private checkWords(header: Row, headings: string[], below: Row[]): void {
    if (!this.settings) return;
    const names = [...(this.settings.names?.() ?? [])];
    const own = new Set(headings.map(folded));
    if (names.some((name) => own.has(folded(name)))) return;
    const name = names.find((each) => /\p{L}/u.test(each));
    if (name)
      throw this.refusal(header, cause('csv-header-lacks-fields', { name: excerpt(name, 40) }), this.adviceOnHeader());
    const column = recurringHeading(header, below) + 1;
    if (column > 0) throw this.refusal(header, cause('csv-no-header', { column }), this.adviceOnHeader());
  }

  /** A wider row of headings further down is the header, and the rows above it are a preamble. */
  private preamble(): Problem | undefined {
    const widest = Math.max(...this.sample.map(filledIn));
    const at = this.sample.findIndex((row) => filledIn(row) === widest);
    const [row, top] = [this.sample[at], this.header ?? this.sample[0]];
    if (!row || !top || widest <= filledIn(top)) return undefined;
    const below = this.sample.slice(at + 1).filter((later) => filledIn(later) > filledIn(top));
    const isHeader = below.length > 0 && valueInHeader(row, below) < 0;
    return isHeader ? cause('set-skip-preamble', { rows: row.number - 1 }) : undefined;
  }

  private adviceOnHeader(): Problem {
    return this.preamble() ?? cause('set-columns');
  }

  /** With `columns`, a row may end early, as long as it has more than half of them. */
  private fits(row: Row): boolean {
    const { length } = this.headings;
    const least = this.settings?.columns ? Math.floor(length / 2) + 1 : length;
    return (row.cells.length >= least || !this.sheet.delimiter) && widthOf(row) <= length;
  }

  private readsLikeRecord(row: Row): boolean {
    const columns = this.headings.flatMap((heading, at) => (heading ? at : []));
    const others = this.sample.filter((each) => this.fits(each) && !this.repeatsHeader(each));
    return readsLikeRecord(row, columns, others, () => this.unchecked());
  }

  /** The setting was made for another file, and this one may have a record where that had a total. */
  private checkSkipped(row: Row): void {
    if (row.line <= this.preambleEnd || this.repeatsHeader(row)) return;
    if (row.problem) throw this.refusal(row, cause(row.problem));
    if (this.readsLikeRecord(row)) throw this.refusal(row, cause('csv-skips-record'));
  }

  private check(row: Row): void {
    const { headings, header } = this;
    if (row.problem) throw this.refusal(row, cause(row.problem));
    const isUnnamed = (cell: string, at: number): boolean => !headings[at] && isFilled(cell);
    const column = this.settings?.columns ? 0 : row.cells.findIndex(isUnnamed) + 1;
    if (header && column > 0 && column <= header.cells.length)
      throw this.refusal(row, cause('csv-no-heading', { column, header: header.line }), this.adviceOnHeader());
    if (this.fits(row)) return;
    const [count, expected] = [Math.max(widthOf(row), Math.min(row.cells.length, headings.length)), headings.length];
    const reason = header
      ? cause('csv-cell-count', { count, expected, header: header.line })
      : cause('csv-column-count', { count, expected });
    const preamble = this.preamble();
    if (preamble) throw this.refusal(row, reason, preamble);
    const rest = [
      ...this.unchecked()
        .filter(({ line }) => line >= row.line)
        .take(LONGEST_TAIL + 1),
    ];
    const isTail = rest.length <= LONGEST_TAIL && !rest.some((each) => this.fits(each));
    const rows = isTail ? `-${rest.length}` : `${row.number}-${row.number}`;
    const advice = this.readsLikeRecord(row) ? cause('csv-mend-record') : cause('set-skip-rows', { rows });
    const endsEarly = count < expected && count > expected / 2;
    throw this.refusal(row, reason, advice, ...(endsEarly ? [cause('set-columns-for-short-rows')] : []));
  }
}

/** One record for each row, read as it is asked for. Its headings are spelled as in `names`, where those have them. */
export function* recordsOf(
  sheet: Sheet,
  settings?: TableSettings,
  names = settings?.names,
): Generator<Record<string, string>> {
  const table = new Table(sheet, settings);
  table.refuseRepeatedHeadings();
  const spell = respeller(table.headings, names);
  const columns = table.headings.flatMap((heading, at) =>
    heading ? spell(heading).map((name) => ({ name, at })) : [],
  );
  for (const { cells } of table.rows())
    yield Object.fromEntries(columns.map(({ name, at }) => [name, cells[at] ?? '']));
}
