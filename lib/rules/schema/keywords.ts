// The keywords that compare values. Ajv's own calculate with doubles, and compare every pair of a list's items.
import type { FuncKeywordDefinition } from 'ajv';
import { compareDecimals, isLongNumber, isMultipleOf } from '../../document/values/decimal';
import { isJsonObject } from '../../model/objects';

/** The validator's `this`. It has the value as it was, where the validator gets a copy with doubles for long numbers. */
export interface Original {
  value?: unknown;
}

type Test = (value: unknown) => boolean;
type Limit = number | string;

export const keysInPointer = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));

/** What `data` stands for. Text stands for itself, and may be a property's name, which has no pointer. */
export function originalOf(data: unknown, pointer: string, { value }: Original): unknown {
  if (value === undefined || typeof data === 'string') return data;
  return keysInPointer(pointer).reduce((parent: unknown, key) => (parent as Record<string, unknown>)[key], value);
}

export const isLong = (value: unknown): value is string | bigint =>
  typeof value === 'bigint' || (typeof value === 'string' && isLongNumber(value));

const isNumeric = (value: unknown): value is Limit | bigint => typeof value === 'number' || isLong(value);

function sortedKeys(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Equal values have the same text. */
const canonical = (value: unknown): string => JSON.stringify(value, sortedKeys);

function among(choices: unknown[]): Test {
  const plain = new Set(choices);
  const texts = new Set(choices.map(canonical));
  // A schema that is given as an object has had its long numbers rounded.
  return (value) => plain.has(value) || texts.has(canonical(value)) || (isLong(value) && plain.has(Number(value)));
}

function bounded(holds: (difference: number) => boolean): (limit: Limit) => Test {
  return (limit) => (value) => {
    if (!isNumeric(value)) return true;
    const [found, bound] = [Number(value), Number(limit)];
    return holds(found === bound ? compareDecimals(String(value), String(limit)) : found - bound);
  };
}

function multipleOf(step: Limit): Test {
  const [, whole, fraction = ''] = /^(\d{1,7})(?:\.(\d{1,7}))?$/.exec(String(step)) ?? [];
  const [scale, units] = [10 ** fraction.length, whole === undefined ? undefined : Number(whole + fraction)];
  return (value) => {
    if (typeof value !== 'number') return !isLong(value) || isMultipleOf(String(value), String(step));
    // Amounts of ordinary size are whole numbers of cents or the like, with which a double calculates exactly.
    const scaled = Math.round(value * scale);
    if (units && Math.abs(scaled) < 1e15 && scaled / scale === value) return scaled % units === 0;
    return Number.isFinite(value) && isMultipleOf(String(value), String(step));
  };
}

const TESTS: Record<string, (setting: never) => Test> = {
  const: (choice: unknown) => among([choice]),
  enum: among,
  maximum: bounded((difference) => difference <= 0),
  minimum: bounded((difference) => difference >= 0),
  exclusiveMaximum: bounded((difference) => difference < 0),
  exclusiveMinimum: bounded((difference) => difference > 0),
  multipleOf,
  uniqueItems: (unique: boolean) => (items) =>
    !unique || !Array.isArray(items) || new Set(items.map(canonical)).size === items.length,
};

export const EXACT_KEYWORDS = Object.entries(TESTS).map(
  ([keyword, testOf]): FuncKeywordDefinition & { keyword: string } => ({
    keyword,
    errors: false,
    compile(setting) {
      const test = testOf(setting as never);
      return function (this: Original, data: unknown, place?: { instancePath: string }) {
        return test(originalOf(data, place?.instancePath ?? '', this));
      };
    },
  }),
);
