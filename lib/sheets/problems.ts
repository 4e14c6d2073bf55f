// Refuses a sheet, and names the place as a spreadsheet shows it.
import { excerpt, problem, ProblemError, type Problem, type ProblemCode } from '../model/problem';

export interface Column {
  /** Among the cells of a row that the CSV reader returns. */
  index: number;
  /** Among all columns of the spreadsheet, from 0. */
  position: number;
  heading: string;
}

const MAX_ROWS = 10_000;
const MAX_COLUMNS = 100;

export function refuse(code: ProblemCode, params?: Problem['params'], because?: Problem[]): never {
  throw new ProblemError(problem('routing', code, params, because));
}

export const refuseValue = (code: ProblemCode, value: string): never => refuse(code, { value: excerpt(value, 60) });

const lettersOf = (position: number): string =>
  (position < 26 ? '' : lettersOf(Math.floor(position / 26) - 1)) + String.fromCharCode(65 + (position % 26));

/** Runs `read`, and puts the cell's place before any problem that it throws. */
export function inCell<T>(row: number, { position, heading }: Column, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    const place = { row, column: lettersOf(position), heading: excerpt(heading, 60) };
    return refuse('rule-sheet-cell', place, [error.problem]);
  }
}

export const refuseCell = (row: number, column: Column, code: ProblemCode, params?: Problem['params']): never =>
  inCell(row, column, () => refuse(code, params));

export function checkSize(rows: number, columns: number): void {
  if (rows > MAX_ROWS || columns > MAX_COLUMNS)
    refuse('rule-sheet-too-large', { rows: MAX_ROWS, columns: MAX_COLUMNS });
}
