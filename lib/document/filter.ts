// Compiles a JSONPath filter to a predicate that compares as the rule operators do.
import type { Problem } from '../model/problem';
import { follow } from './accessor';
import { keyOf, keysEqualTo } from './equality';
import { isComparable, isInOrder, readComparable, type Ordering } from './ordering';
import type { Filter } from './path-syntax';
import { textOf } from './text';

/** Returns a problem if the result depends on a value that cannot be compared. */
type Predicate = (item: unknown) => boolean | Problem;

function equalTo(other: unknown): Predicate {
  const text = textOf(other);
  if (text === undefined) return (value) => other === null && (value === null || value === undefined);
  const keys = keysEqualTo(text, false);
  return (value) => keys.includes(keyOf(value, false));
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
    const against = (value: unknown): Predicate => (op === 'eq' ? equalTo(value) : orderedBy(op, value));
    if ('path' in other) return (item) => against(follow(item, other.path))(follow(item, path));
    const test = against(other.literal);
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
