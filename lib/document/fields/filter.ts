// Compiles a JSONPath filter to a predicate that compares as the rule operators do.
import { isObject } from '../../model/objects';
import type { Problem } from '../../model/problems/problem';
import { MAX_DEPTH, tooDeep } from '../limits';
import { isComparable, isInOrder, readComparable, type Ordering } from '../values/comparison';
import { keyOf, keysEqualTo, roundedFrom, roundedValue } from '../values/equality';
import { textOf } from '../values/text';
import { follow } from './accessor';
import type { Filter } from './path-syntax';

/** Returns a problem if the result depends on a value that cannot be compared. */
type Predicate = (item: unknown) => boolean | Problem;

const isMissing = (value: unknown): boolean => value === null || value === undefined;

function equalTo(other: unknown): Predicate {
  const text = textOf(other);
  if (text === undefined) return (value) => isMissing(other) && isMissing(value);
  const keys = keysEqualTo(text, false);
  const rounded = roundedFrom(typeof other === 'number' ? [] : [text]);
  return (value) => {
    const key = keyOf(value, false);
    return keys.includes(key) && (!rounded.has(key) || roundedValue(key));
  };
}

const hasParts = (value: unknown): value is Record<string, unknown> => isObject(value) && !(value instanceof Date);

const isCollection = (value: unknown): value is Iterable<unknown> => value instanceof Map || value instanceof Set;

/** Compares two fields, whichever comes first. Lists and objects are equal if all their parts are. */
function areEqual(a: unknown, b: unknown, depth = 0): boolean | Problem {
  if (!hasParts(a) || !hasParts(b)) return typeof b === 'number' ? equalTo(a)(b) : equalTo(b)(a);
  if (depth > MAX_DEPTH) throw tooDeep();
  if (isCollection(a) || isCollection(b))
    return isCollection(a) && isCollection(b) && areEqual([...a], [...b], depth + 1);
  const names = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b) || names.length !== Object.keys(b).length) return false;
  let outcome: boolean | Problem = true;
  for (const name of names) {
    const result = Object.hasOwn(b, name) && areEqual(a[name], b[name], depth + 1);
    if (result === false) return false;
    if (result !== true) outcome = result;
  }
  return outcome;
}

function orderedBy(ordering: Ordering, other: unknown): Predicate {
  const bound = readComparable(other);
  return (value) => {
    const found = readComparable(value);
    if (!found || !bound) return false;
    if (!isComparable(found)) return found;
    return isComparable(bound) ? isInOrder(found, ordering, bound) : bound;
  };
}

export function compileFilter(filter: Filter): Predicate {
  if (filter.kind === 'present') return (item) => (follow(item, filter.path) ?? false) !== false;
  if (filter.kind === 'compare') {
    const { path, op, other } = filter;
    if ('path' in other) {
      const compare = op === 'eq' ? areEqual : (a: unknown, b: unknown) => orderedBy(op, b)(a);
      return (item) => compare(follow(item, path), follow(item, other.path));
    }
    const test = op === 'eq' ? equalTo(other.literal) : orderedBy(op, other.literal);
    return (item) => test(follow(item, path));
  }
  if (filter.kind === 'not') {
    const test = compileFilter(filter.part);
    return (item) => {
      const result = test(item);
      return typeof result === 'boolean' ? !result : result;
    };
  }
  const tests = filter.parts.map(compileFilter);
  const decisive = filter.kind === 'or';
  return (item) => {
    let outcome: boolean | Problem = !decisive;
    for (const test of tests) {
      const result = test(item);
      if (result === decisive) return decisive;
      if (typeof result !== 'boolean') outcome = result;
    }
    return outcome;
  };
}
