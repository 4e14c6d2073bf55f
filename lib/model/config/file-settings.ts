// The settings that say how a file is read, where the file does not say so itself.
import { problem, ProblemError } from '../problems/problem';

export const FILE_SETTINGS = { charset: '', sheet: '', columns: '', skipRows: '' };

/** The first wins a tie, since a comma is the likeliest to be part of a value. */
export const DELIMITERS = ['\t', ';', ',', '|'];

export interface SkippedRows {
  /** From and to, as a spreadsheet numbers rows. */
  ranges: [number, number][];
  /** How many rows at the end, not counting empty ones. */
  last: number;
  /** All other rows are records, whatever they look like. */
  isSure: boolean;
}

export interface FileSettings {
  charset?: string;
  sheet?: string;
  /** A column whose name is empty is left out. */
  columns?: string[];
  skipRows?: SkippedRows;
}

const textOf = (given: unknown): string =>
  typeof given === 'string' || typeof given === 'number' || Array.isArray(given) ? String(given).trim() : '';

function refuse(code: 'invalid-charset' | 'invalid-columns' | 'invalid-skip-rows', given: unknown): never {
  throw new ProblemError(problem('flow', code, { value: JSON.stringify(given) }));
}

export function readCharset(given: unknown): string | undefined {
  const label = textOf(given);
  try {
    return label ? new TextDecoder(label).encoding : undefined;
  } catch {
    return refuse('invalid-charset', given);
  }
}

/** A list, or names that are typed or pasted with one kind of delimiter between them. */
export function readColumns(given: unknown): string[] | undefined {
  const text = typeof given === 'string' ? given : textOf(given);
  if (text.trim() === '') return undefined;
  const delimiter = DELIMITERS.find((each) => text.includes(each)) ?? '\n';
  const names = (Array.isArray(given) ? given.map(textOf) : text.split(delimiter)).map((name) =>
    name
      .trim()
      .replace(/^"(.*)"$/, '$1')
      .normalize(),
  );
  const filled = names.filter(Boolean);
  return filled.length > 0 && new Set(filled).size === filled.length ? names : refuse('invalid-columns', given);
}

/** `3` is the first three rows, `-1` the last, and `5-7` those rows. `0` says that no further row is in doubt. */
export function readSkipRows(given: unknown): SkippedRows | undefined {
  const items = textOf(given)
    .replace(/[–−]/g, '-')
    .split(/\s*[,;]\s*/)
    .filter(Boolean);
  if (items.length === 0) return undefined;
  // In `2, 5`, single rows are meant, and taking them for counts would drop the rows between them.
  if (items.filter((item) => Number(item) > 0).length > 1) refuse('invalid-skip-rows', given);
  const skipped: SkippedRows = { ranges: [], last: 0, isSure: false };
  for (const item of items) {
    const [, from, dash, digits] = /^(?:(\d+)?\s*(-))?\s*(\d+)$/.exec(item) ?? refuse('invalid-skip-rows', given);
    const to = Number(digits);
    if (Number(from) > to) refuse('invalid-skip-rows', given);
    if (to === 0) skipped.isSure = true;
    else if (dash && !from) skipped.last = Math.max(skipped.last, to);
    else skipped.ranges.push([Number(from ?? 1), to]);
  }
  return skipped;
}

/** Throws if one of them is invalid. */
export const readFileSettings = ({ charset, sheet, columns, skipRows }: Record<string, unknown>): FileSettings => ({
  charset: readCharset(charset),
  sheet: textOf(sheet) || undefined,
  columns: readColumns(columns),
  skipRows: readSkipRows(skipRows),
});
