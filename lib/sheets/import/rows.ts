// Reads the rows of a sheet, and joins those of one rule.
import type { Condition } from '../../model/config/rules';
import { excerpt } from '../../model/problems/problem';
import type { CompiledCondition } from '../../rules/compile';
import { readName } from '../cells/quoting';
import { readCell } from '../cells/read';
import { LONGEST_CELL } from '../cells/spreadsheet';
import { isWord } from '../cells/words';
import { checkCondition } from '../conditions';
import { inCell, refuse, refuseCell, refuseValue, type CellProblems, type Column } from '../problems';
import type { GridRow } from './grid';
import type { Header } from './header';
import type { Spellings } from './spellings';

export interface SheetRow {
  /** As the spreadsheet numbers it. */
  row: number;
  /** Its rule's number, which is infinite for "last". */
  number: number | undefined;
  name: string;
  to: string;
  conditions: Condition[];
  /** Those of them that do not depend on the environment. */
  compiled: CompiledCondition[];
}

/** A rule's first row, with all of its rows. */
export interface SheetRule extends SheetRow {
  rows: SheetRow[];
}

function readRuleNumber(cell: string): number | undefined {
  const text = cell.trim();
  if (text === '') return undefined;
  if (isWord('rule-sheet-last', text)) return Infinity;
  // With three decimals, it could be a number with a thousands separator.
  const isNumber = /^\d{1,9}(?:[.,]\d{0,2})?$/.test(text);
  return isNumber ? Number(text.replace(',', '.')) : refuseValue('rule-sheet-bad-number', text);
}

/** A cell that is refused goes to `problems`, and is left out of the row. */
export function readRow(
  { row, cells }: GridRow,
  header: Header,
  knownOutputs: Spellings,
  problems: CellProblems,
): SheetRow {
  const read = <T>(column: Column, reader: (cell: string) => T): T | undefined =>
    problems.attempt(() =>
      inCell(row, column, () => {
        const cell = cells[column.index] ?? '';
        return cell.length > LONGEST_CELL ? refuse('rule-sheet-cell-too-long', { limit: LONGEST_CELL }) : reader(cell);
      }),
    );
  const number = header.number && read(header.number, readRuleNumber);
  const name = read(header.rule, readName) ?? '';
  const to =
    read(header.output, (cell) => {
      const written = readName(cell);
      return written.trim() ? (knownOutputs.find(written) ?? written) : refuse('output-missing');
    }) ?? '';
  const filled = header.fields.filter(({ index }) => cells[index]?.trim());
  const checked = filled.flatMap(
    (column) =>
      read(column, (cell) => {
        const condition = readCell(column.field, cell);
        return { condition, compiled: checkCondition(condition) };
      }) ?? [],
  );
  const conditions = checked.map(({ condition }) => condition);
  return { row, number, name, to, conditions, compiled: checked.flatMap(({ compiled }) => compiled ?? []) };
}

function addRow(rule: SheetRule, row: SheetRow, header: Header): void {
  if (row.to !== rule.to) {
    refuseCell(row.row, header.output, 'rule-sheet-two-outputs', { other: rule.row, output: excerpt(rule.to, 60) });
  }
  const [blank, other] = row.conditions.length === 0 ? [row, rule] : [rule, row];
  if (blank.conditions.length === 0) {
    refuseCell(blank.row, header.rule, 'rule-sheet-row-without-condition', { other: other.row });
  }
  rule.rows.push(row);
}

/**
 * Rows are one rule if they have the same name and number, wherever they stand. A row without a number has that of its
 * name, and one with neither is a rule of its own. Returns the rules in the order of their first rows.
 */
export function joinRows(rows: SheetRow[], header: Header): SheetRule[] {
  const numbers = new Map<string, Set<number>>();
  for (const { name, number } of rows) {
    if (name && number !== undefined) numbers.set(name, (numbers.get(name) ?? new Set<number>()).add(number));
  }
  function numberOf({ row, name, number }: SheetRow): number | undefined {
    if (number !== undefined) return number;
    const [only, second] = numbers.get(name) ?? [];
    return second === undefined ? only : refuseCell(row, header.number ?? header.rule, 'rule-sheet-which-rule');
  }

  const rules = new Map<string, SheetRule>();
  for (const row of rows) {
    const number = numberOf(row);
    const key = row.name || number !== undefined ? `${number} ${row.name}` : String(row.row);
    const rule = rules.get(key);
    if (rule) addRow(rule, row, header);
    else rules.set(key, { ...row, number, rows: [row] });
  }
  return [...rules.values()];
}
