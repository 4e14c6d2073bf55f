// Keeps what a sheet does not say: a rule's id and transforms, and the saved form of what has not changed.
import { randomBytes } from 'node:crypto';
import { folded } from '../../document/values/text';
import type { Condition, Rule } from '../../model/config/rules';
import { writeCell } from '../cells/write';
import type { SavedRule } from '../saved-rules';
import type { SheetRule } from './rows';

interface Traits {
  number: number | undefined;
  name: string;
  to: string;
  conditions: string;
}

/** Equal for conditions that a sheet shows alike, in whatever order. */
function signatureOf(when: Condition[][]): string {
  const cell = (condition: Condition): string =>
    JSON.stringify([condition.field.replace(/^\$\./, ''), writeCell(condition, 'en-US')]);
  return when
    .map((group) => group.map(cell).sort().join())
    .sort()
    .join('\n');
}

const whenOf = ({ rows }: SheetRule): Condition[][] =>
  rows.map(({ conditions }) => conditions).filter((group) => group.length > 0);

/** From the surest likeness to the least sure. Names need not be unique, and a rule may have been renamed. */
const LIKENESSES: ((traits: Traits) => unknown[] | undefined)[] = [
  ({ name, to, conditions, number }) => [name, to, conditions, number],
  ({ name, to, conditions }) => [name, to, conditions],
  ({ name, conditions }) => [name, conditions],
  ({ name, to, number }) => [name, to, number],
  ({ name, to }) => [name, to],
  ({ name, number }) => (name ? [name, number] : undefined),
  ({ name }) => (name ? [folded(name)] : undefined),
  ({ to, conditions }) => [to, conditions],
];

function indexBy<Item>(items: Map<Item, Traits>, likeness: (typeof LIKENESSES)[number]): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const [item, traits] of items) {
    const key = JSON.stringify(likeness(traits));
    if (key && !index.get(key)?.push(item)) index.set(key, [item]);
  }
  return index;
}

/** For each rule of the sheet, the saved rule that it continues. Two rules continue one if its rows were numbered apart. */
export function findEarlier(rules: SheetRule[], saved: SavedRule[]): Map<SheetRule, SavedRule> {
  const open = new Map(rules.map((rule) => [rule, { ...rule, conditions: signatureOf(whenOf(rule)) }]));
  const free = new Map(saved.map((rule) => [rule, { ...rule, conditions: rule.when ? signatureOf(rule.when) : '?' }]));
  const byName = indexBy(free, ({ name }) => (name ? [folded(name)] : undefined));
  const earlier = new Map<SheetRule, SavedRule>();
  for (const likeness of LIKENESSES) {
    const candidates = indexBy(free, likeness);
    for (const [key, alike] of indexBy(open, likeness)) {
      const found = candidates.get(key) ?? [];
      if (found.length !== 1 && found.length !== alike.length) continue;
      found.forEach((was, at) => {
        const rule = alike[at] as SheetRule;
        earlier.set(rule, was);
        open.delete(rule);
        free.delete(was);
      });
    }
  }
  for (const rule of open.keys()) {
    const [was, second] = byName.get(JSON.stringify([folded(rule.name)])) ?? [];
    if (was && !second) earlier.set(rule, was);
  }
  return earlier;
}

const newId = (): string => randomBytes(8).toString('hex');

export function mergeRules(rules: SheetRule[], earlier: Map<SheetRule, SavedRule>): Rule[] {
  const continued = new Set<SavedRule>();
  return rules.map((rule) => {
    const { name, to } = rule;
    const when = whenOf(rule);
    const was = earlier.get(rule);
    if (!was) return { id: newId(), ...(name && { name }), to, when };
    const changes: Partial<Rule> = {
      ...(continued.has(was) && { id: newId() }),
      ...(name !== was.name && { name }),
      ...(to !== was.to && { to }),
      ...(!(was.when && signatureOf(was.when) === signatureOf(when)) && { when }),
    };
    continued.add(was);
    return { ...was.saved, ...changes } as Rule;
  });
}
