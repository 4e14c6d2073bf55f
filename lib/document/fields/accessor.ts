// Reads names and indexes directly. Most fields are nothing else, so they never reach the JSONPath library.
import type { PathKey, PathStep } from './path-syntax';

/** Getters count, as on `msg.req`; methods and the prototype itself do not. */
export function member(value: unknown, key: PathKey): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  if (typeof key === 'number' && Array.isArray(value)) return value.at(key);
  if (key === '__proto__' && !Object.hasOwn(value, key)) return undefined;
  const found = (value as Record<PathKey, unknown>)[key];
  return typeof found === 'function' ? undefined : found;
}

export function follow(start: unknown, keys: readonly PathKey[]): unknown {
  let value = start;
  for (let at = 0; at < keys.length; at++) value = member(value, keys[at] as PathKey);
  return value;
}

/** Returns the keys of a path that consists of single names and indexes, and undefined for any other. */
export function plainKeys(steps: PathStep[]): PathKey[] | undefined {
  const keys = steps.flatMap((step) => (step.kind === 'keys' && step.keys.length === 1 ? step.keys : []));
  return keys.length === steps.length ? keys : undefined;
}
