import { isJsonObject } from '../../model/objects';
import { copyOf } from '../../rules/transforms/json';
import { isLeftOut, valueAt, type Filled, type Shape } from './shape';

/** A name from a record may be `__proto__`, which an assignment would take for the prototype. */
function put(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key === '__proto__')
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  else object[key] = value;
}

function listOf(item: Shape, filled: Filled, kept: unknown): unknown {
  const items = filled.lists?.get(item);
  if (!items) return copyOf(kept);
  const own = new Set([kept].flat());
  const isRecord = item.children.size > 0 && !item.each;
  return items.flatMap((each) => {
    const source = each.trail.at(-1);
    const value = written(item, each, own.has(source) ? source : undefined);
    // An item stays in its place, even if nothing is left of it.
    return value === undefined ? (isRecord ? [{}] : []) : [value];
  });
}

function positionsOf({ children }: Shape, filled: Filled, kept: unknown): unknown {
  const list = Array.isArray(kept) ? (copyOf(kept) as unknown[]) : [];
  for (const [step, child] of children) {
    const value = written(child, filled, Array.isArray(kept) ? kept[step as number] : undefined);
    if (value !== undefined) list[step as number] = value;
    else Reflect.deleteProperty(list, step);
  }
  // Positions that nothing has filled close up.
  return list.length > 0 ? Object.values(list) : copyOf(kept);
}

function objectOf({ children }: Shape, filled: Filled, kept: unknown): unknown {
  const base = isJsonObject(kept) ? kept : undefined;
  const object: Record<string, unknown> = {};
  if (base) for (const key of Object.keys(base)) put(object, key, children.has(key) ? null : copyOf(base[key]));
  let isEmpty = !base;
  for (const [step, child] of children) {
    const key = step as string;
    const value = written(child, filled, base && Object.hasOwn(base, key) ? base[key] : undefined);
    if (value !== undefined) put(object, key, value);
    else if (base) Reflect.deleteProperty(object, key);
    isEmpty &&= value === undefined;
  }
  return isEmpty ? copyOf(kept) : object;
}

/** `kept` is what the source has in that place, if the map keeps it. */
function written(shape: Shape, filled: Filled, kept: unknown): unknown {
  if (shape.children.size === 0) {
    const value = valueAt(shape, filled);
    return value === undefined && !isLeftOut(shape, filled) ? copyOf(kept) : value;
  }
  if (shape.each) return listOf(shape.each, filled, kept);
  const isByPosition = typeof shape.children.keys().next().value === 'number';
  return isByPosition ? positionsOf(shape, filled, kept) : objectOf(shape, filled, kept);
}

export const writeJson = (root: Shape, filled: Filled, kept: unknown): unknown =>
  written(root, filled, kept) ?? (root.each ? [] : {});
