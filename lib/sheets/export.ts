// Writes rules as a sheet, with one row for each AND group.
import { stringify } from 'csv-stringify/sync';
import { catalogues } from '../locales/catalogues';
import type { Condition } from '../model/config/rules';
import { excerpt, ProblemError, type Language } from '../model/problems/problem';
import { writeName } from './cells/quoting';
import { LONGEST_CELL } from './cells/spreadsheet';
import { writeCell } from './cells/write';
import { checkCondition } from './conditions';
import { writeHeader } from './import/header';
import { checkSize, refuse } from './problems';
import { readSavedRules, type SavedRule } from './saved-rules';

/** A row's cells for each field, which has as many columns as one row has conditions on it. */
type Cells = Map<string, string[]>;

function cellsOf(group: Condition[], language: Language): Cells {
  const cells: Cells = new Map();
  for (const condition of group) {
    checkCondition(condition);
    const { field } = condition;
    const cell = writeCell(condition, language);
    if (cell.length > LONGEST_CELL) refuse('rule-sheet-cell-too-long', { limit: LONGEST_CELL });
    if (!cells.get(field)?.push(cell)) cells.set(field, [cell]);
  }
  return cells;
}

function rowsOf({ name, number, to, when }: SavedRule, language: Language): Cells[] {
  try {
    if (!to.trim()) refuse('output-missing');
    if (!when) refuse('conditions-malformed');
    return (when.length > 0 ? when : [[]]).map((group) => cellsOf(group, language));
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return refuse('invalid-rule', { rule: excerpt(name, 80) || number }, [error.problem]);
  }
}

export function exportSheet(
  given: Record<string, unknown>[],
  language: Language = 'en-US',
  delimiter = language === 'de' ? ';' : ',',
): string {
  const rules = readSavedRules(given);
  const rows = rules.flatMap((rule) => rowsOf(rule, language).map((cells) => ({ rule, cells })));
  const widths = new Map<string, number>();
  for (const { cells } of rows) {
    for (const [field, { length }] of cells) widths.set(field, Math.max(length, widths.get(field) ?? 0));
  }
  const columns = [...widths].flatMap(([field, length]) => Array.from({ length }, (_, at) => ({ field, at })));
  const header = writeHeader(
    columns.map(({ field }) => field),
    language,
  );
  checkSize(rows.length, header.length);

  // A closing catch-all has no number, so that no rule that is added to the sheet lands below it.
  const numberOf = ({ number, when }: SavedRule): string =>
    number === rules.length && when?.length === 0 ? catalogues[language]['rule-sheet-last'] : String(number);
  const body = rows.map(({ rule, cells }) => [
    numberOf(rule),
    writeName(rule.name),
    writeName(rule.to),
    ...columns.map(({ field, at }) => cells.get(field)?.[at] ?? ''),
  ]);
  // Some spreadsheets split at every delimiter that they know.
  return stringify([header, ...body], { delimiter, bom: true, quoted_match: /[,;]/, record_delimiter: 'windows' });
}
