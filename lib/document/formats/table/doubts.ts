// Rows that may not be what their place says. None is dropped for that: a person is asked.
import type { ProblemCode } from '../../../model/problems/problem';
import { filledIn, isFilled, isSetApart, type Row } from './sheet';

const NUMBER_OR_DATE = /^[-+]?\d[\d.,:/ TZ+-]*$/;
const DATE = /^\d{1,4}[./-]\d\d?[./-]\d|^\d{4}-\d\d$/;
const YEAR = /^(?:19|20)\d\d$/;
const ADDRESS = /^[^\s@]+@[^\s@]+\.\p{L}+$|^https?:\/\//u;
const NOT_KNOWN = /^(?:na|n\/a|nan|null|none|nil|unknown|unbekannt|k\.? ?a\.?|tb[ad])$/i;
const UNIT =
  /^(?:\[.+\]|\(\D+\)|in .+|[%€$£]|°[CF]|(?:eur|usd|gbp|chf|pcs?|pieces?|ea|each|units?|st|stk|stück|[mk]?g|t|lbs?|[mck]?m[23²³]?|m?l|h|min|days|tage|kwh?)\.?(?:\/.+)?)$/i;
const DASHES = /^[-–=_:\s]*$/;
const TOTAL = /^(?:(?:grand )?totals?\b|sum\b|summe|gesamt)/i;
const PLAIN_TOTAL = /^(?:(?:grand )?totals?|sum|summe|gesamt(?:summe|betrag|ergebnis)?):?$/i;
const SUBTOTAL = /^(?:sub-?totals?|zwischensumme|teilergebnis):?$/i;
/** So many numbers show that a column holds nothing else. */
const ENOUGH_NUMBERS = 3;

const cellAt = ({ cells }: Row, at: number): string => cells[at]?.trim() ?? '';
const columnOf = (rows: Row[], at: number): string[] => rows.map((row) => cellAt(row, at)).filter(Boolean);
const isValue = (cell: string): boolean => NUMBER_OR_DATE.test(cell);
const isWord = (cell: string): boolean => /^\p{L}{2}\D*$/u.test(cell) && !NOT_KNOWN.test(cell);
const allAre = (cells: string[], test: (cell: string) => boolean): boolean => cells.length > 0 && cells.every(test);

/** The columns in which these rows have only numbers and dates. */
const numberColumns = (rows: Row[], { cells }: Row): number[] =>
  [...cells.keys()].filter((at) => allAre(columnOf(rows, at), isValue));

/** Such as the months 1 to 12, sizes or years. */
function isSeries(cells: string[]): boolean {
  const steps = cells.slice(1).map((cell, at) => Math.sign(Number(cell) - Number(cells[at])));
  const isLong = cells.length >= (cells.every((cell) => YEAR.test(cell)) ? 2 : ENOUGH_NUMBERS);
  return isLong && cells.every((cell) => /^\d+$/.test(cell)) && steps.every((step) => step && step === steps[0]);
}

/** The first column in which a supposed header has a value like those below it, or -1. Then it may be a record. */
export function valueInHeader(header: Row, below: Row[]): number {
  const numbered = [...header.cells.keys()].filter((at) => at > 0 && isValue(cellAt(header, at)));
  const hasSeries = (row: Row): boolean => isSeries(numbered.map((at) => cellAt(row, at)));
  const isNumbered = hasSeries(header) && !(below.length > 0 && below.every(hasSeries));
  const shapeOf = (cell: string): string => cell.replace(/\d+/g, '0');
  return header.cells.findIndex((_, at) => {
    const [cell, column] = [cellAt(header, at), columnOf(below, at)];
    if (isValue(cell)) {
      if (at === 0 || isNumbered) return at === 0;
      if (DATE.test(cell)) return !allAre(column, (each) => !DATE.test(each));
      return !YEAR.test(cell) || cell.endsWith('00') || column.some((each) => /^\d{4}$/.test(each));
    }
    if (ADDRESS.test(cell)) return column.some((each) => ADDRESS.test(each));
    if (/\d/.test(cell)) return allAre(column, (each) => shapeOf(each) === shapeOf(cell));
    return column.length >= ENOUGH_NUMBERS && column.filter((each) => each === cell).length > column.length / 2;
  });
}

/** A word above a column of numbers or dates is no value of it. */
export const headsNumbers = (header: Row, below: Row[]): boolean =>
  numberColumns(below, header).some((at) => isWord(cellAt(header, at)));

/** The first column whose supposed heading comes again as one of its values, or -1. */
export const recurringHeading = (header: Row, below: Row[]): number =>
  header.cells.findIndex((_, at) => columnOf(below, at).includes(cellAt(header, at)));

/**
 * `sku;` straight above `A;red` may be a title or a header, and so may `Name` above `Lee, Ann` and `Name:;City` above
 * `Ann;Ulm`. Numbers below words settle it. And
 * among rows of one cell, a row of two may be a record with a remark.
 */
export function mayBeHeader(titles: Row[], header: Row, below: Row[]): boolean {
  const title = titles.at(-1);
  const mayBeOneValue = header.cells.slice(1).every((cell) => cell.startsWith(' '));
  if (!title || (title.cells.length < header.cells.length && !mayBeOneValue) || isSetApart(header, title)) return false;
  if (titles.length + below.length > 2 && [...titles, ...below].every((row) => filledIn(row) === 1)) return true;
  const isWordAlone = filledIn(title) === 1 && /^[^\s:#]+$/.test(title.cells.join('').trim());
  const isAsWide = filledIn(title) === filledIn(header) && !/\d/.test(title.cells.join(''));
  return (isWordAlone || isAsWide) && !headsNumbers(header, below);
}

/** Whether it has only words, also where the others have only numbers or dates. */
const isLikeHeader = (row: Row, others: Row[]): boolean =>
  filledIn(row) > 1 &&
  row.cells.filter(isFilled).every((cell) => isWord(cell.trim())) &&
  numberColumns(others, row).some((at) => cellAt(row, at));

export function doubtAboutFirst(first: Row, header: Row | undefined, others: Row[]): ProblemCode | undefined {
  const overNumbers = numberColumns(others, first)
    .map((at) => cellAt(first, at))
    .filter(Boolean);
  const units = overNumbers.filter((cell) => !DASHES.test(cell));
  if (allAre(units, (cell) => UNIT.test(cell)) || first.cells.every((cell) => DASHES.test(cell)))
    return 'csv-units-row';
  const isTelling = others.length >= ENOUGH_NUMBERS || !header || isSetApart(first, header);
  return isTelling && isLikeHeader(first, others) ? 'csv-second-header' : undefined;
}

function isLabelled({ cells }: Row, labels: RegExp): boolean {
  if (!labels.test(cells.find(isFilled)?.trim() ?? '')) return false;
  return allAre(cells.filter(isFilled).slice(1), (sum) => !/\p{L}{4}/u.test(sum));
}

/** `sample` is the first records. */
export function doubtAbout(row: Row, above: Row, sample: Row[]): ProblemCode | undefined {
  if (isLabelled(row, SUBTOTAL)) return 'csv-subtotal-row';
  if (!isSetApart(row, above)) return undefined;
  const earlier = sample.filter(({ number }) => number < row.number);
  return isLikeHeader(row, earlier) ? 'csv-second-header' : undefined;
}

const hasDigit = (cell: string): boolean => /\d/.test(cell);

/** In hundredths, with a decimal point or a decimal comma. */
function amountOf(cell: string): number {
  const [, whole = '', decimals = ''] = /^(.*?)(?:[.,](\d\d?)\D*)?$/s.exec(cell.slice(0, 40)) ?? [];
  return Number(whole.replace(/\D/g, '') + decimals.padEnd(2, '0')) * (cell.includes('-') ? -1 : 1);
}

/** A name such as Total proves nothing, but a number that is the sum of those above it does. */
function addsUp(last: Row, records: Iterable<Row>): boolean {
  const sums = last.cells.map(() => 0);
  let count = 0;
  for (const row of records) {
    if (row.number >= last.number) break;
    count++;
    for (const [at, sum] of sums.entries()) sums[at] = sum + amountOf(cellAt(row, at));
  }
  return count > 1 && sums.some((sum, at) => sum !== 0 && sum === amountOf(cellAt(last, at)));
}

/** A sum may be off by its rounding. The bare word then still stands where the records have ids, or they have more cells. */
function standsOutAsTotal(row: Row, sample: Row[]): boolean {
  const above = sample.filter(({ number }) => number < row.number);
  const at = row.cells.findIndex((_, each) => PLAIN_TOTAL.test(cellAt(row, each)));
  if (at < 0 || above.length < 2 || !isLabelled(row, PLAIN_TOTAL)) return false;
  return allAre(columnOf(above, at), hasDigit) || above.every((each) => filledIn(each) > filledIn(row));
}

/** `end` is the last rows, `tail` those below the last empty one if they are few, and `records` reads all again. */
export function doubtAboutEnd(
  end: Row[],
  tail: Row[],
  sample: Row[],
  records: () => Iterable<Row>,
): { code: ProblemCode; rows: Row[] } | undefined {
  const earlier = sample.filter((row) => !tail.some(({ number }) => number === row.number));
  const fewest = Math.min(...earlier.map(filledIn));
  const isNote = tail.length > 0 && earlier.length > 1 && tail.every((row) => filledIn(row) < fewest);
  if (isNote) return { code: 'csv-note-row', rows: tail };
  const total = end.findLastIndex(
    (row) => isLabelled(row, TOTAL) && (standsOutAsTotal(row, sample) || addsUp(row, records())),
  );
  return total < 0 ? undefined : { code: 'csv-total-row', rows: end.slice(total) };
}

/**
 * Whether most of its cells are of the kind that the records have there, or are filled beside a number where they have
 * one, or it breaks off after an id like theirs.
 * Headings, units and totals are no records. `columns` are those that are read, and `records` reads all again.
 */
export function readsLikeRecord(row: Row, columns: number[], sample: Row[], records: () => Iterable<Row>): boolean {
  const isAlike = (at: number): boolean =>
    [isValue, hasDigit].every((test) => test(cellAt(row, at)) || !allAre(columnOf(sample, at), test));
  const filled = columns.filter((at) => cellAt(row, at));
  const alike = filled.filter(isAlike);
  const [first = 0] = columns;
  const isHeadings = alike.length < filled.length && filled.every((at) => isWord(cellAt(row, at)));
  if (isHeadings || doubtAboutFirst(row, undefined, sample) === 'csv-units-row') return false;
  if (isLabelled(row, SUBTOTAL) || isLabelled(row, PLAIN_TOTAL)) return false;
  const patternOf = (cell: string): string => cell.replace(/\d/g, '0');
  const id = patternOf(cellAt(row, first));
  const hasId = id.includes('000') && columnOf(sample, first).some((cell) => patternOf(cell) === id);
  const usual = columns.filter((at) => columnOf(sample, at).length >= sample.length / 2);
  const hasAmount = alike.some((at) => allAre(columnOf(sample, at), isValue));
  if (!hasId && (hasAmount ? filled : alike).length <= usual.length / 2) return false;
  return !((isLabelled(row, TOTAL) || !alike.includes(first)) && addsUp(row, records()));
}
