// Edits JSON, and so also the rows of a CSV. A long number is its digits in a string, as everywhere else.
import { isObject } from '../../model/objects';
import { parseJson } from '../formats/json';
import type { Branch, EditableRecord, FieldEdit, Part, Path, Scalar } from './parts';

function branchOf(value: object, path: Path): Branch {
  if (Array.isArray(value)) return { kind: 'list', path, parts: value.map((item, at) => partOf(item, [...path, at])) };
  return { kind: 'group', path, parts: Object.entries(value).map(([name, item]) => partOf(item, [...path, name])) };
}

const partOf = (value: unknown, path: Path): Part =>
  isObject(value) ? branchOf(value, path) : { kind: 'value', path, value: value as Scalar };

function set(within: unknown, { path: [key, ...path], value }: FieldEdit): unknown {
  if (key === undefined) return value;
  const item = set(isObject(within) ? Object.getOwnPropertyDescriptor(within, key)?.value : undefined, { path, value });
  if (typeof key === 'string') return { ...(isObject(within) && within), [key]: item };
  return Object.assign(Array.isArray(within) ? within.slice() : [], { [key]: item });
}

/** Returns undefined for a lone value, which has no fields. */
export function editableJson(text: string): EditableRecord | undefined {
  const value = parseJson(text);
  if (!isObject(value)) return undefined;
  return {
    format: 'json',
    root: branchOf(value, []),
    textWith: (edits) => (edits.length > 0 ? JSON.stringify(edits.reduce<unknown>(set, value), null, 2) : text),
  };
}
