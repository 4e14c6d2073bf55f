// What can be said of two conditions without a message. When in doubt the answer is no, so a warning is never wrong.
import { isInOrder, isMagnitude, readBound, type Magnitude, type Ordering } from '../document/magnitude';
import { textOf } from '../document/text';
import type { Operator } from '../model/rules';
import type { CompiledCondition } from './compile';
import { Reading } from './reading';

const LOWER: Operator[] = ['gt', 'gte'];
const UPPER: Operator[] = ['lt', 'lte'];
const PARTS: Operator[] = ['contains', 'startsWith', 'endsWith'];
/** These hold for a field that is not there. */
const NEGATIVE: Operator[] = ['neq', 'empty', 'notExists'];

/** A condition with what comparing it needs, worked out once. */
export interface Claim extends CompiledCondition {
  op: Operator;
  /** The same for conditions that are written alike. */
  spelling: string;
  bound: Magnitude | undefined;
  /** For an equality: a reading of each value that satisfies it. */
  examples: Reading[] | undefined;
  /** For a part of a text: a reading of that part alone. */
  part: Reading | undefined;
}

function readingOf(value: unknown, { field }: Reading): Reading {
  const reading = new Reading(field);
  reading.located = reading.hits = [value];
  return reading;
}

export function claimOf(compiled: CompiledCondition): Claim {
  const { op, value } = compiled.condition;
  const bound = LOWER.includes(op) || UPPER.includes(op) ? readBound(value) : undefined;
  return {
    ...compiled,
    op,
    spelling: JSON.stringify([op, compiled.ignoreCase, textOf(value) ?? value]),
    bound: bound && isMagnitude(bound) ? bound : undefined,
    examples: compiled.keys && [...compiled.keys].map((key) => readingOf(key, compiled.reading)),
    part: PARTS.includes(op) ? readingOf(textOf(value), compiled.reading) : undefined,
  };
}

/** Whether testing the examples of `a` tells what `b` says of every value that satisfies `a`. */
function examplesSettle(a: Claim, b: Claim): boolean {
  return b.op !== 'schema' && (!a.ignoreCase || (b.ignoreCase && b.op !== 'regex'));
}

/** Days, clock times and instants are compared in different ways, so one says nothing sure about another. */
function areAlike(a: Magnitude, b: Magnitude): boolean {
  if (a.kind === 'number' || b.kind === 'number') return a.kind === b.kind;
  return (a.time === undefined) === (b.time === undefined) && (a.offset === undefined) === (b.offset === undefined);
}

function needsText({ op, bound, examples }: Claim): boolean {
  if (examples) return examples.every(({ hits }) => textOf(hits[0])?.trim());
  return op === 'notEmpty' || bound !== undefined;
}

/** Whether `b` holds whenever `a` does. Both are on the same field. */
export function implies(a: Claim, b: Claim): boolean {
  if (a.spelling === b.spelling) return true;
  if (NEGATIVE.includes(a.op) || NEGATIVE.includes(b.op)) return a.op === 'notExists' && NEGATIVE.includes(b.op);
  if (b.op === 'exists') return true;
  if (b.op === 'notEmpty') return needsText(a);
  if (a.examples) return examplesSettle(a, b) && a.examples.every((example) => b.test(example) === true);
  if (a.bound && b.bound) {
    if (LOWER.includes(a.op) !== LOWER.includes(b.op) || !areAlike(a.bound, b.bound)) return false;
    const ordering = a.op === 'gt' ? 'gte' : a.op === 'lt' ? 'lte' : (b.op as Ordering);
    return isInOrder(a.bound, ordering, b.bound) === true;
  }
  if (!a.part || (b.op !== a.op && b.op !== 'contains') || !examplesSettle(a, b)) return false;
  return b.test(a.part) === true;
}

/** Whether `a` rules out `b`. Where a field has several hits, each can satisfy a condition of its own. */
export function excludes(a: Claim, b: Claim, hasOneHit: boolean): boolean {
  if (NEGATIVE.includes(a.op)) return false;
  if (b.op === 'notExists') return true;
  if (b.op === 'empty') return needsText(a);
  if (a.examples && (hasOneHit || b.op === 'neq')) {
    return examplesSettle(a, b) && a.examples.every((example) => b.test(example) === false);
  }
  if (!hasOneHit || !a.bound || !b.bound || !LOWER.includes(a.op) || !UPPER.includes(b.op)) return false;
  return (
    areAlike(a.bound, b.bound) && isInOrder(a.bound, a.op === 'gte' && b.op === 'lte' ? 'gt' : 'gte', b.bound) === true
  );
}
