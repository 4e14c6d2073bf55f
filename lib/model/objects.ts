/** Any object, lists included. */
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** What JSON calls an object: neither a list nor null. */
export const isJsonObject = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && !Array.isArray(value);

/** Neither a list nor of any class. Also true for an object from a Function node, which has its own `Object.prototype`. */
export function isPlainObject(value: unknown): boolean {
  if (!isObject(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** The value of JSON text, or undefined if it is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function deepFreeze<Value extends object>(value: Value): Readonly<Value> {
  for (const name in value) if (isObject(value[name])) deepFreeze(value[name]);
  return Object.freeze(value);
}
