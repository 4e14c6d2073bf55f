// What each operator means. Live traffic, the Test panel, lookup and replay all use these.
import { XmlElement } from '../document/formats/xml-tree';
import { dateIn, isComparable, isInOrder, readBound, type Ordering } from '../document/values/comparison';
import { isRounded } from '../document/values/decimal';
import { keysEqualTo, roundedFrom, roundedValue, type EqualityKey } from '../document/values/equality';
import { composed, folded, textOf } from '../document/values/text';
import type { Condition, Operator } from '../model/config/rules';
import { problem, ProblemError, type Problem, type ProblemCode } from '../model/problems/problem';
import type { FieldValues } from './field-values';
import { compilePattern } from './pattern';
import { compileSchema, describesList } from './schema/schema';

/** A problem means that a value is unreadable, so the condition is neither true nor false. */
export type TestResult = boolean | Problem;

export interface Comparison {
  test: (values: FieldValues) => TestResult;
  /** If given, the test is false unless a hit has one of these keys. */
  keys?: ReadonlySet<EqualityKey>;
  /** Details on why the test was false. */
  whyFalse?: (values: FieldValues) => Problem | undefined;
}

function refuse(code: ProblemCode): never {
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
  const rounded = roundedFrom(texts);
  const test = (values: FieldValues): TestResult => {
    let outcome: TestResult = false;
    for (const key of values.keys(ignoreCase)) {
      if (!keys.has(key)) continue;
      if (rounded.size === 0 || !rounded.has(key)) return true;
      outcome = roundedValue(key);
    }
    return outcome;
  };
  return { test, keys };
}

function someText(ignoreCase: boolean, holds: (text: string) => boolean): Comparison {
  const test = (values: FieldValues): boolean => {
    const keys = values.keys(ignoreCase);
    for (let at = 0; at < keys.length; at++) {
      const key = keys[at];
      if (typeof key === 'string' ? holds(key) : key !== undefined && holds(String(key))) return true;
    }
    return false;
  };
  return { test };
}

function substring(holds: (text: string, wanted: string) => boolean): (condition: Condition) => Comparison {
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
  if (!isComparable(bound)) throw new ProblemError(problem('routing', 'bad-bound', undefined, [bound]));
  const limit = bound.kind === 'number' && !dateIn(bound) ? bound.value : NaN;
  const wantsMore = op === 'gt' || op === 'gte';
  const test = (values: FieldValues): TestResult => {
    // Fast path, once an earlier rule has parsed the field as a single number. NaN and ties fall through.
    if (values.soleNumber > limit) return wantsMore;
    if (values.soleNumber < limit) return !wantsMore;
    let outcome: TestResult = false;
    for (const found of values.comparables()) {
      if (found === undefined) continue;
      const result = isComparable(found) ? isInOrder(found, op as Ordering, bound) : found;
      if (result === true) return true;
      outcome ||= result;
    }
    return outcome;
  };
  return { test };
}

function validAgainstSchema({ value }: Condition): Comparison {
  const check = compileSchema(value);
  const wholeLists = describesList(value);
  const tested = (values: FieldValues): readonly unknown[] =>
    wholeLists ? values.located : values.hits.filter((hit) => !(hit instanceof XmlElement));
  return {
    test: (values) => tested(values).some((hit) => !(hit instanceof XmlElement) && !check(hit)),
    whyFalse: (values) => {
      const [first] = tested(values);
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

function negated({ test }: Comparison): Comparison {
  return {
    test: (values) => {
      const outcome = test(values);
      return typeof outcome === 'boolean' ? !outcome : outcome;
    },
  };
}

const filled: Comparison = { test: (values) => values.hits.some(isFilled) };
const present: Comparison = { test: (values) => values.located.length > 0 };

/** Compiles a condition, for each operator. Throws if the condition's value does not suit the operator. */
export const COMPARISONS: Record<Operator, (condition: Condition) => Comparison> = {
  eq: ({ value, ignoreCase }) => equalTo([singleText(value)], ignoreCase),
  neq: ({ value, ignoreCase }) => negated(equalTo([singleText(value)], ignoreCase)),
  in: ({ value, ignoreCase }) => equalTo(listedTexts(value), ignoreCase),
  empty: () => negated(filled),
  notEmpty: () => filled,
  exists: () => present,
  notExists: () => negated(present),
  contains: substring((text, wanted) => text.includes(wanted)),
  startsWith: substring((text, wanted) => text.startsWith(wanted)),
  endsWith: substring((text, wanted) => text.endsWith(wanted)),
  regex: matching,
  lt: ordered,
  lte: ordered,
  gt: ordered,
  gte: ordered,
  schema: validAgainstSchema,
};
