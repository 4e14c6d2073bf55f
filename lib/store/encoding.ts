// Records are stored as JSON. A value that JSON cannot hold becomes `{"$dispatch": <kind>, "value": …}`.
import { types } from 'node:util';
import { MAX_DEPTH } from '../document/limits';
import { LongNumber } from '../document/values/long-number';
import { isPlainObject } from '../model/objects';
import { problem, ProblemError } from '../model/problems/problem';

const TAG = '$dispatch';
/** A payload sits up to two levels down in its record. */
const DEEPEST = MAX_DEPTH + 2;

type Fields = Record<string, unknown>;
const tagged = (kind: string, value: unknown): Fields => ({ [TAG]: kind, value });

/** Returns `value` itself wherever JSON holds it as it is, so that the common record is not copied. */
function toJson(value: unknown, depth: number): unknown {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return Number.isFinite(value) ? value : tagged('number', String(value));
  if (typeof value === 'bigint') return tagged('bigint', String(value));
  if (typeof value !== 'object' || value === null) return value;
  // A circular reference ends here too.
  if (depth >= DEEPEST) throw new ProblemError(problem('data', 'record-too-deep', { limit: MAX_DEPTH }));
  if (Array.isArray(value)) return itemsToJson(value, depth + 1);
  if (isPlainObject(value)) return fieldsToJson(value as Fields, depth + 1);
  if (value instanceof LongNumber) return tagged(value.digits.includes('.') ? 'decimal' : 'bigint', value.digits);
  if (types.isUint8Array(value)) {
    return tagged('buffer', Buffer.from(value.buffer, value.byteOffset, value.length).toString('base64'));
  }
  if (types.isDate(value)) return tagged('date', toJson(value.getTime(), depth));
  if (types.isMap(value)) return tagged('map', itemsToJson([...value], depth + 1));
  if (types.isSet(value)) return tagged('set', itemsToJson([...value], depth + 1));
  if (types.isNativeError(value)) return { name: value.name, message: value.message };
  const { toJSON } = value as { toJSON?: () => unknown };
  return typeof toJSON === 'function' ? toJson(toJSON.call(value), depth + 1) : fieldsToJson({ ...value }, depth + 1);
}

function itemsToJson(items: unknown[], depth: number): unknown[] {
  let result = items;
  for (let index = 0; index < items.length; index++) {
    const item = toJson(items[index], depth);
    if (item === items[index]) continue;
    if (result === items) result = [...items];
    result[index] = item;
  }
  return result;
}

function fieldsToJson(fields: Fields, depth: number): Fields {
  let result = fields;
  for (const name in fields) {
    if (name === TAG) return tagged('object', itemsToJson(Object.entries(fields), depth));
    const value = toJson(fields[name], depth);
    if (value === fields[name]) continue;
    if (result === fields) result = { ...fields };
    result[name] = value;
  }
  return result;
}

function revive(_name: string, found: unknown): unknown {
  if (typeof found !== 'object' || found === null || !(TAG in found)) return found;
  const { value } = found as Fields;
  switch (found[TAG]) {
    case 'number':
      return Number(value);
    case 'bigint':
      return BigInt(value as string);
    case 'decimal':
      return new LongNumber(value as string);
    case 'buffer':
      return Buffer.from(value as string, 'base64');
    case 'date':
      return new Date(value as number);
    case 'map':
      return new Map(value as [unknown, unknown][]);
    case 'set':
      return new Set(value as unknown[]);
    default:
      return Object.fromEntries(value as [string, unknown][]);
  }
}

export function encode(value: unknown): string {
  return JSON.stringify(toJson(value, 0)) ?? 'null';
}

/** The same for a record whose payload has been read from this text, which then need not be written anew. */
export function encodeWithSource({ payload, ...rest }: { payload: unknown }, source: string): string {
  const others = encode(rest);
  if (source.includes(TAG) || others === '{}') return encode({ payload, ...rest });
  return `{"payload":${source},${others.slice(1)}`;
}

// A search that begins with a rare character is several times as fast as one that begins with a brace.
export const hasTaggedValues = (text: string): boolean => text.includes(`${TAG}":`);

export function decode<Value>(text: string): Value {
  return JSON.parse(text, hasTaggedValues(text) ? revive : undefined) as Value;
}
