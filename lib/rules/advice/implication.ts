// Static analysis of two conditions: implication and exclusion. Doubt yields false, so a warning is never wrong.
import { isComparable, isInOrder, readBound, type Comparable, type Ordering } from '../../document/values/comparison';
import { textOf } from '../../document/values/text';
import type { Operator } from '../../model/config/rules';
import type { CompiledCondition } from '../compile';
import { FieldValues } from '../field-values';

const LOWER: Operator[] = ['gt', 'gte'];
const UPPER: Operator[] = ['lt', 'lte'];
const SUBSTRING: Operator[] = ['contains', 'startsWith', 'endsWith'];
/** These hold for a field that is not there. */
const NEGATIVE: Operator[] = ['neq', 'empty', 'notExists'];

/** A compiled condition with what the analysis needs, computed once. */
export interface Constraint extends CompiledCondition {
  op: Operator;
  /** Equal for conditions with the same operator, value and case sensitivity. */
  signature: string;
  bound: Comparable | undefined;
  /** For `eq` and `in`: each value that satisfies it, as input for the test of another condition. */
  examples: FieldValues[] | undefined;
  /** For `contains`, `startsWith` and `endsWith`: the substring, as such an input. */
  substring: FieldValues | undefined;
}

function holding(value: unknown, { field }: FieldValues): FieldValues {
  const values = new FieldValues(field);
  values.located = values.hits = [value];
  return values;
}

export function constraintOf(compiled: CompiledCondition): Constraint {
  const { op, value } = compiled.condition;
  const bound = LOWER.includes(op) || UPPER.includes(op) ? readBound(value) : undefined;
  return {
    ...compiled,
    op,
    signature: JSON.stringify([op, compiled.ignoreCase, textOf(value) ?? value]),
    bound: bound && isComparable(bound) ? bound : undefined,
    examples: compiled.keys && [...compiled.keys].map((key) => holding(key, compiled.values)),
    substring: SUBSTRING.includes(op) ? holding(textOf(value), compiled.values) : undefined,
  };
}

/** Whether the result of `b` on the examples of `a` is its result on every value that satisfies `a`. */
function examplesSuffice(a: Constraint, b: Constraint): boolean {
  return b.op !== 'schema' && (!a.ignoreCase || (b.ignoreCase && b.op !== 'regex'));
}

/** Days, local times and instants are compared differently, so a bound of one kind implies nothing about another. */
function areSameKind(a: Comparable, b: Comparable): boolean {
  if (a.kind === 'number' || b.kind === 'number') return a.kind === b.kind;
  return (a.time === undefined) === (b.time === undefined) && (a.offset === undefined) === (b.offset === undefined);
}

function needsText({ op, bound, examples }: Constraint): boolean {
  if (examples) return examples.every(({ hits }) => textOf(hits[0])?.trim());
  return op === 'notEmpty' || bound !== undefined;
}

/** Whether `b` holds whenever `a` does. Both are on the same field. */
export function implies(a: Constraint, b: Constraint): boolean {
  if (a.signature === b.signature) return true;
  if (NEGATIVE.includes(a.op) || NEGATIVE.includes(b.op)) return a.op === 'notExists' && NEGATIVE.includes(b.op);
  if (b.op === 'exists') return true;
  if (b.op === 'notEmpty') return needsText(a);
  if (a.examples) return examplesSuffice(a, b) && a.examples.every((example) => b.test(example) === true);
  if (a.bound && b.bound) {
    if (LOWER.includes(a.op) !== LOWER.includes(b.op) || !areSameKind(a.bound, b.bound)) return false;
    const ordering = a.op === 'gt' ? 'gte' : a.op === 'lt' ? 'lte' : (b.op as Ordering);
    return isInOrder(a.bound, ordering, b.bound) === true;
  }
  if (!a.substring || (b.op !== a.op && b.op !== 'contains') || !examplesSuffice(a, b)) return false;
  return b.test(a.substring) === true;
}

/** Whether `a` rules out `b`. Where a field has several hits, each can satisfy a condition of its own. */
export function excludes(a: Constraint, b: Constraint, hasOneHit: boolean): boolean {
  if (NEGATIVE.includes(a.op)) return false;
  if (b.op === 'notExists') return true;
  if (b.op === 'empty') return needsText(a);
  if (a.examples && (hasOneHit || b.op === 'neq')) {
    return examplesSuffice(a, b) && a.examples.every((example) => b.test(example) === false);
  }
  if (!hasOneHit || !a.bound || !b.bound || !LOWER.includes(a.op) || !UPPER.includes(b.op)) return false;
  return (
    areSameKind(a.bound, b.bound) &&
    isInOrder(a.bound, a.op === 'gte' && b.op === 'lte' ? 'gt' : 'gte', b.bound) === true
  );
}
