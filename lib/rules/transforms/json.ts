import { MAX_DEPTH, tooDeep } from '../../document/limits';
import type { Transform } from '../../model/config/rules';
import { problem, ProblemError } from '../../model/problems/problem';

/** Unlike `isPlainObject`, also true for an instance of a class, such as a database driver's row. */
function hasOnlyFields(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

/** Copies objects and lists. Buffers and Dates stay what they are, which `structuredClone` does not promise. */
export function copyOf(value: unknown, depth = 1): unknown {
  if (!Array.isArray(value) && !hasOnlyFields(value)) return value;
  if (depth > MAX_DEPTH) throw tooDeep();
  if (Array.isArray(value)) return value.map((item) => copyOf(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item, depth + 1)]));
}

/** Objects that are missing on the way to the last key are made. */
export function changeJson(root: unknown, target: Transform['target'], keys: string[], value: unknown): unknown {
  if (target === 'type' || target === 'value')
    throw new ProblemError(problem('routing', 'target-needs-xml', { target }));
  const [name = '', ...deeper] = keys;
  if (!hasOnlyFields(root)) throw new ProblemError(problem('data', 'root-not-object', { name }));
  const present = Object.hasOwn(root, name) ? root[name] : undefined;
  // A computed key makes an own property, also when it is `__proto__`.
  if (deeper.length === 0) {
    return { ...root, [name]: target === 'child' && Array.isArray(present) ? present.concat(value) : value };
  }
  if (!hasOnlyFields(present ?? {})) throw new ProblemError(problem('data', 'parent-not-object', { name }));
  return { ...root, [name]: changeJson(present ?? {}, target, deeper, value) };
}
