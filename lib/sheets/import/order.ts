// Puts a sheet's rules in the order in which they are tried, however its rows have been sorted.
import { refuse, refuseCell } from '../problems';
import type { SavedRule } from '../saved-rules';
import type { Header } from './header';
import { findSwap } from './overlap';
import type { SheetRule } from './rows';

const comesLast = ({ number, conditions }: SheetRule): boolean =>
  number === Infinity || (number === undefined && conditions.length === 0);

/** While the numbers rise down the sheet, a rule without one, or with its neighbour's, stays where it was put. */
function byNumber(rules: SheetRule[], header: Header): SheetRule[] {
  const numbers = rules.flatMap(({ number }) => number ?? []);
  if (numbers.every((number, at) => number >= (numbers[at - 1] ?? number))) return rules;
  const taken = new Set<number>();
  for (const { number, row } of rules) {
    if (number !== undefined && !taken.has(number)) taken.add(number);
    else refuseCell(row, header.number ?? header.rule, 'rule-sheet-number-needed');
  }
  return rules.toSorted((a, b) => Number(a.number) - Number(b.number));
}

/** Without numbers, a deliberate order cannot be told from a sorted one. So it may only differ where it cannot matter. */
function checkOrder(rules: SheetRule[], earlier: Map<SheetRule, SavedRule>): void {
  const rows = rules.flatMap((rule) => {
    const was = earlier.get(rule);
    const effect = JSON.stringify([rule.to, was?.saved.transforms ?? []]);
    return rule.rows.map(({ row, compiled }) => ({ row, compiled, effect, was }));
  });
  const moved = findSwap(rows.flatMap(({ was, ...row }) => (was ? { ...row, rank: was.number } : [])));
  if (moved) refuse('rule-sheet-order-changed', { first: Math.min(...moved), second: Math.max(...moved) });
  const apart = findSwap(rows.map((row) => ({ ...row, rank: row.row })));
  if (apart) refuse('rule-sheet-rows-apart', { first: Math.min(...apart), second: Math.max(...apart) });
}

export function orderRules(rules: SheetRule[], header: Header, earlier: Map<SheetRule, SavedRule>): SheetRule[] {
  const [last, secondLast] = rules.filter(comesLast);
  if (last && secondLast) refuseCell(secondLast.row, header.rule, 'rule-sheet-two-last', { other: last.row });
  const others = rules.filter((rule) => rule !== last);
  const isNumbered = others.some(({ number }) => number !== undefined);
  if (!isNumbered) checkOrder(others, earlier);
  return [...(isNumbered ? byNumber(others, header) : others), ...(last ? [last] : [])];
}
