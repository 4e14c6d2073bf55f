// Wildcards, slices, filters and descent, through jsonpath-plus. It is given one step at a time, and never a name or an
// expression from a field: it would take some names for operators, and run expressions as scripts.
//
// Every path here ends in the type selector `@other()`, whose callback collects each value and then rejects it. The
// library's own list of results would hold a record and a copy of the path for each, many times the document's size.
import { JSONPath } from 'jsonpath-plus';
import { isObject } from '../../model/objects';
import { MAX_DEPTH, tooDeep } from '../limits';
import { member } from './accessor';
import type { PathKey } from './path-syntax';

/** Appends what one step selects from the value. */
export type Selector = (value: unknown, selected: unknown[]) => void;
type Predicate = (item: unknown) => boolean;

/** No array is longer. Far larger numbers would be written with an exponent, which the library does not parse. */
const MAX_INDEX = 2 ** 32;
/** The library caches every path for ever, and each slice is a path of its own. */
const MAX_CACHED_SLICES = 1000;
let cachedSlices = 0;

/** Thrown to stop a descent at a Buffer, where the library would list every byte as a property. */
const REACHED_BUFFER = new Error('The descent reached a Buffer');

// The library caches `eval` callbacks by their source text, which mixes up closures, so the sandbox holds ours.
const applyPredicate = (_code: string, sandbox: { passes: Predicate; _$_v: unknown }): boolean =>
  sandbox.passes(sandbox._$_v);

/** `visit` gets each selected value with its location: `$`, and then the keys that lead to it. */
function walk(
  path: string,
  json: object,
  visit: (value: unknown, location: PathKey[]) => void,
  passes?: Predicate,
): void {
  JSONPath({
    path,
    json,
    eval: applyPredicate,
    sandbox: { passes },
    otherTypeCallback: (value, location) => {
      visit(value, location);
      return false;
    },
  });
}

/** Selects the items or property values that pass. A Buffer has none. */
export function filterSelector(passes: Predicate): Selector {
  return (value, selected) => {
    if (!isObject(value) || value instanceof Uint8Array) return;
    try {
      walk('$[?(passes)]@other()', value, (item) => selected.push(item), passes);
    } catch (error) {
      // The library wraps whatever its `eval` callback throws.
      throw (error as Error).cause ?? error;
    }
  };
}

export function sliceSelector(...bounds: [start?: number, end?: number, stride?: number]): Selector {
  if (++cachedSlices > MAX_CACHED_SLICES) {
    JSONPath.clearCache();
    cachedSlices = 1;
  }
  const clamped = bounds.map((bound) => (bound === undefined ? '' : Math.max(-MAX_INDEX, Math.min(bound, MAX_INDEX))));
  const path = `$[${clamped.join(':')}]@other()`;
  return (value, selected) => {
    if (!Array.isArray(value)) return;
    // The library throws at a hole in a sparse array.
    walk(path, value.includes(undefined) ? Array.from(value) : value, (item) => selected.push(item));
  };
}

const selectItems = sliceSelector(0, undefined);
const selectPropertyValues = filterSelector(() => true);

/** The wildcard. After the library's own `*`, an item with a property named `@other()` would be missed. */
export const selectChildren: Selector = (value, selected) =>
  Array.isArray(value) ? selectItems(value, selected) : selectPropertyValues(value, selected);

function childrenAfter(parent: object, key: PathKey): unknown[] {
  const children: unknown[] = [];
  selectChildren(parent, children);
  return children.slice((typeof key === 'number' ? key : Object.keys(parent).indexOf(key)) + 1);
}

/**
 * The objects among the values and all objects below them, in document order. A value inside an earlier one is
 * not walked again, which keeps `..a..b` linear. The depth limit also ends the walk through a circular object.
 */
export function withDescendants(values: unknown[]): unknown[] {
  const selected: unknown[] = [];
  const pending = new Set(values);

  const descend = (root: unknown, depth: number): void => {
    if (!isObject(root)) return;
    let keysToBuffer: PathKey[] = [];
    try {
      walk('$..@other()', root, (value, location) => {
        if (!isObject(value)) return;
        if (depth + location.length - 1 > MAX_DEPTH) throw tooDeep();
        pending.delete(value);
        selected.push(value);
        if (!(value instanceof Uint8Array)) return;
        keysToBuffer = location.slice(1);
        throw REACHED_BUFFER;
      });
    } catch (error) {
      if (error !== REACHED_BUFFER) throw error;
      resumeAfter(root, keysToBuffer, depth);
    }
  };

  // The library cannot skip a branch, so each later sibling of the Buffer and of its ancestors gets a new walk.
  const resumeAfter = (parent: unknown, [key, ...below]: PathKey[], depth: number): void => {
    if (key === undefined || !isObject(parent)) return;
    resumeAfter(member(parent, key), below, depth + 1);
    for (const sibling of childrenAfter(parent, key)) descend(sibling, depth + 1);
  };

  for (const value of pending) descend(value, 1);
  return selected;
}
