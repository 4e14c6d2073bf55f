// Follows a parsed JSONPath through a value. Nothing in a path is ever run as code.
import { ProblemError, type Problem } from '../model/problem';
import { keyOf, keysEqualTo } from './equality';
import { MAX_DEPTH, tooDeep } from './limits';
import { isInOrder, isMagnitude, readMagnitude, type Ordering } from './magnitude';
import type { Filter, Key, Step } from './path-syntax';
import { textOf } from './text';

type Test = (item: unknown) => boolean | Problem;

/** Getters count, as on `msg.req`; methods and the prototype itself do not. */
function member(value: unknown, key: Key): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  if (typeof key === 'number' && Array.isArray(value)) return value.at(key);
  if (key === '__proto__' && !Object.hasOwn(value, key)) return undefined;
  const found = (value as Record<Key, unknown>)[key];
  return typeof found === 'function' ? undefined : found;
}

export function follow(start: unknown, keys: readonly Key[]): unknown {
  let value = start;
  for (let at = 0; at < keys.length; at++) value = member(value, keys[at] as Key);
  return value;
}

function itemsOf(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return [];
  return Array.isArray(value) ? value : Object.values(value);
}

function equalTo(other: unknown): Test {
  const text = textOf(other);
  if (text === undefined) return (value) => other === null && (value === null || value === undefined);
  const keys = keysEqualTo(text, false);
  return (value) => keys.includes(keyOf(value, false));
}

function orderedBy(ordering: Ordering, other: unknown): Test {
  const bound = readMagnitude(other);
  return (value) => {
    const found = readMagnitude(value);
    if (!found || !bound) return false;
    if (!isMagnitude(found)) return found;
    return isMagnitude(bound) ? isInOrder(found, ordering, bound) : bound;
  };
}

function compileFilter(filter: Filter): Test {
  if (filter.kind === 'present') return (item) => (follow(item, filter.path) ?? false) !== false;
  if (filter.kind === 'compare') {
    const { path, op, other } = filter;
    const against = (value: unknown): Test => (op === 'eq' ? equalTo(value) : orderedBy(op, value));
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

/** The values and all containers below them. One that lies inside another is walked once, which keeps `..a..b` linear. */
function withDescendants(values: unknown[]): unknown[] {
  const found: unknown[] = [];
  const pending = new Set(values);
  const visit = (value: unknown, depth: number): void => {
    if (typeof value !== 'object' || value === null) return;
    if (depth > MAX_DEPTH) throw tooDeep();
    pending.delete(value);
    found.push(value);
    for (const item of itemsOf(value)) visit(item, depth + 1);
  };
  for (const value of pending) visit(value, 1);
  return found;
}

function compileStep(step: Step): (values: unknown[]) => unknown[] {
  switch (step.kind) {
    case 'descend':
      return withDescendants;
    case 'all':
      return (values) => values.flatMap(itemsOf);
    case 'keys': {
      const [key, ...others] = step.keys as [Key, ...Key[]];
      if (others.length === 0) return (values) => values.map((value) => member(value, key));
      return (values) => values.flatMap((value) => step.keys.map((each) => member(value, each)));
    }
    case 'slice':
      return (values) =>
        values.flatMap((value) =>
          Array.isArray(value) ? value.slice(step.start, step.end).filter((_, at) => at % step.stride === 0) : [],
        );
    case 'filter': {
      const test = compileFilter(step.filter);
      return (values) =>
        values.flatMap(itemsOf).filter((item) => {
          const result = test(item);
          if (typeof result === 'boolean') return result;
          throw new ProblemError(result);
        });
    }
  }
}

/** Throws where a filter meets a value that it cannot read. */
export function compilePath(steps: Step[]): (start: unknown) => unknown[] {
  const compiled = steps.map(compileStep);
  return (start) => compiled.reduce((values, step) => step(values).filter((value) => value !== undefined), [start]);
}

/** The keys of a path that leads to one place at most. */
export function plainKeys(steps: Step[]): Key[] | undefined {
  const keys = steps.flatMap((step) => (step.kind === 'keys' && step.keys.length === 1 ? step.keys : []));
  return keys.length === steps.length ? keys : undefined;
}
