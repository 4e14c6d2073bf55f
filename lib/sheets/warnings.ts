// What an import accepts, although it may not be what was meant. What the present rules have already is not doubted.
import { excerpt, problem, type Problem } from '../model/problem';
import type { Grid } from './grid';
import type { Header } from './header';
import { aboutCell } from './problems';
import { opensQuote } from './quoting';
import type { SavedRule } from './saved-rules';
import { misspeltOperator, splitOperator } from './words';

const RANGE = /^(?:(?:from|von) )?\d[\d.,]* ?(?:[-–—]|to|bis) ?\d[\d.,]*$|^\d[\d.,]* ?\+$/i;

function warningAboutCell(text: string): Problem | undefined {
  if (opensQuote(text) || splitOperator(text)) return undefined;
  const value = excerpt(text, 60);
  if (RANGE.test(text)) return problem('routing', 'rule-sheet-like-range', { value });
  const operator = misspeltOperator(text);
  return operator ? problem('routing', 'rule-sheet-like-operator', { value, operator }) : undefined;
}

/** `fields` are those of the present rules and of a message. Without any, only a heading of several words stands out. */
export function warningsAbout(grid: Grid, header: Header, saved: SavedRule[], fields: string[]): Problem[] {
  const known = new Set(fields.map((field) => field.replace(/^\$\./, '')));
  const isStrange = (field: string): boolean =>
    !known.has(field) && !/^[$/]|:/.test(field) && (known.size > 0 || field.includes(' '));
  const conditions = saved.flatMap(({ when = [] }) => when.flat());
  const values = new Set(conditions.flatMap(({ op, value }) => (op === 'eq' ? [value] : [])));
  return [
    ...header.fields
      .filter(({ field }) => isStrange(field))
      .map((column) => aboutCell(grid.headerRow, column, problem('routing', 'rule-sheet-new-field'))),
    ...grid.rows.flatMap(({ row, cells }) =>
      header.fields.flatMap((column) => {
        const text = cells[column.index]?.trim() ?? '';
        const warning = text && !values.has(text) && warningAboutCell(text);
        return warning ? aboutCell(row, column, warning) : [];
      }),
    ),
  ];
}
