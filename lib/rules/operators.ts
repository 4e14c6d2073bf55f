// What each operator means. Live traffic, Test, lookup and replay all come here.
import { keysEqualTo, type EqualityKey } from '../document/equality';
import { isLargeInteger, isRounded } from '../document/json';
import { isInOrder, isMagnitude, readBound, type Ordering } from '../document/magnitude';
import { composed, folded, textOf } from '../document/text';
import { XmlElement } from '../document/xml-tree';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { Condition, Operator } from '../model/rules';
import { compilePattern } from './pattern';
import type { Reading } from './reading';
import { compileSchema, describesList } from './schema';

/** A problem stands for "unreadable". */
export type Outcome = boolean | Problem;

export interface Comparison {
  test: (reading: Reading) => Outcome;
  /** If given, the test is false unless a hit has one of these keys. */
  keys?: ReadonlySet<EqualityKey>;
  /** More on why the test was false. */
  misfit?: (reading: Reading) => Problem | undefined;
}

function refuse(code: string): never {
  throw new ProblemError(problem('routing', code));
}

function singleText(value: unknown): string {
  if (isRounded(value)) refuse('value-rounded');
  return textOf(value) ?? refuse(value === undefined || value === null ? 'value-missing' : 'value-not-single');
}

function listedTexts(value: unknown): string[] {
  if (Array.isArray(value)) return value.length > 0 ? value.map(singleText) : refuse('value-missing');
  const text = singleText(value) || refuse('value-missing');
  return /[,;\n]/.test(text) ? refuse('value-not-list') : [text];
}

function equalTo(texts: string[], ignoreCase = false): Comparison {
  const keys = new Set(texts.flatMap((text) => keysEqualTo(text, ignoreCase)));
  const namesLargeInteger = texts.some(isLargeInteger);
  const test = (reading: Reading): Outcome => {
    let outcome: Outcome = false;
    for (const key of reading.keys(ignoreCase)) {
      if (!keys.has(key)) continue;
      if (!namesLargeInteger || !isRounded(key)) return true;
      outcome = problem('data', 'rounded-value', { value: String(key) });
    }
    return outcome;
  };
  return { test, keys };
}

function someText(ignoreCase: boolean, holds: (text: string) => boolean): Comparison {
  const test = (reading: Reading): boolean => {
    const keys = reading.keys(ignoreCase);
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at];
      if (typeof key === 'string' ? holds(key) : key !== undefined && holds(String(key))) return true;
    }
    return false;
  };
  return { test };
}

function part(holds: (text: string, wanted: string) => boolean): (condition: Condition) => Comparison {
  return ({ value, ignoreCase = false }) => {
    const wanted = (ignoreCase ? folded : composed)(singleText(value) || refuse('value-missing'));
    return someText(ignoreCase, (text) => holds(text, wanted));
  };
}

function matching({ value, ignoreCase }: Condition): Comparison {
  const pattern = compilePattern(composed(singleText(value) || refuse('value-missing')), ignoreCase);
  return someText(false, (text) => pattern.test(text));
}

function ordered({ op, value }: Condition): Comparison {
  const bound = readBound(value);
  if (!isMagnitude(bound)) throw new ProblemError(problem('routing', 'bad-bound', undefined, [bound]));
  const limit = bound.kind === 'number' ? bound.value : NaN;
  const wantsMore = op === 'gt' || op === 'gte';
  const test = (reading: Reading): Outcome => {
    // After the first rule that asks, a plain number costs two comparisons. NaN and ties take the long way.
    if (reading.soleNumber > limit) return wantsMore;
    if (reading.soleNumber < limit) return !wantsMore;
    let outcome: Outcome = false;
    for (const found of reading.magnitudes()) {
      if (found === undefined) continue;
      const result = isMagnitude(found) ? isInOrder(found, op as Ordering, bound) : found;
      if (result === true) return true;
      outcome ||= result;
    }
    return outcome;
  };
  return { test };
}

function fitting({ value }: Condition): Comparison {
  const check = compileSchema(value);
  const wholeLists = describesList(value);
  const tested = (reading: Reading): readonly unknown[] =>
    wholeLists ? reading.located : reading.hits.filter((hit) => !(hit instanceof XmlElement));
  return {
    test: (reading) => tested(reading).some((hit) => !(hit instanceof XmlElement) && !check(hit)),
    misfit: (reading) => {
      const [first] = tested(reading);
      return first === undefined || first instanceof XmlElement ? undefined : check(first);
    },
  };
}

function isFilled(hit: unknown): boolean {
  if (typeof hit === 'string') return hit.trim() !== '';
  if (typeof hit !== 'object' || hit === null) return hit !== undefined && hit !== null;
  if (hit instanceof Uint8Array) return hit.length > 0;
  if (hit instanceof Map || hit instanceof Set) return hit.size > 0;
  return hit instanceof Date || Object.keys(hit).length > 0;
}

function opposite({ test }: Comparison): Comparison {
  return {
    test: (reading) => {
      const outcome = test(reading);
      return typeof outcome === 'boolean' ? !outcome : outcome;
    },
  };
}

const filled: Comparison = { test: (reading) => reading.hits.some(isFilled) };
const present: Comparison = { test: (reading) => reading.located.length > 0 };

/** Each throws if the condition's value does not suit it. */
export const COMPARISONS: Record<Operator, (condition: Condition) => Comparison> = {
  eq: ({ value, ignoreCase }) => equalTo([singleText(value)], ignoreCase),
  neq: ({ value, ignoreCase }) => opposite(equalTo([singleText(value)], ignoreCase)),
  in: ({ value, ignoreCase }) => equalTo(listedTexts(value), ignoreCase),
  empty: () => opposite(filled),
  notEmpty: () => filled,
  exists: () => present,
  notExists: () => opposite(present),
  contains: part((text, wanted) => text.includes(wanted)),
  startsWith: part((text, wanted) => text.startsWith(wanted)),
  endsWith: part((text, wanted) => text.endsWith(wanted)),
  regex: matching,
  lt: ordered,
  lte: ordered,
  gt: ordered,
  gte: ordered,
  schema: fitting,
};
