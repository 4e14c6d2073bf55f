// A record as a person sees it: values, groups of them, and lists, whatever its format.
import type { PathKey } from '../fields/path-syntax';

export type Scalar = string | number | boolean | null;

/** In XML, a path has local names, an index after a name that repeats, `@name` for an attribute, and `OWN_TEXT`. */
export type Path = PathKey[];

/** The text of an XML element that also has attributes or elements. */
export const OWN_TEXT = '#text';

export interface Value {
  kind: 'value';
  path: Path;
  /** Undefined for a field that the record lacks. */
  value: Scalar | undefined;
}

export interface Branch {
  kind: 'group' | 'list';
  path: Path;
  parts: Part[];
}

export type Part = Value | Branch;

export interface FieldEdit {
  path: Path;
  /** Undefined removes a field of JSON. */
  value: Scalar | undefined;
}

export interface EditableRecord {
  format: 'json' | 'xml';
  root: Branch;
  /** The record's text with these fields set, and all else as it was. What a path lacks is added. */
  textWith(edits: FieldEdit[]): string;
}

export const idOf = (path: Path): string => JSON.stringify(path);

export const valuesIn = (part: Part): Value[] => (part.kind === 'value' ? [part] : part.parts.flatMap(valuesIn));

export const isWithin = (path: Path, outer: Path): boolean => outer.every((key, at) => path[at] === key);
