// The grammar of JSONPath fields. Anything else is refused, so that a typing error cannot silently match nothing.
import { isComparable, readBound, type Ordering } from '../values/comparison';
import { isLongNumber } from '../values/decimal';
import type { Scanner } from './scanner';

/** A name, or an index that counts from the end if negative. */
export type PathKey = string | number;
export type Operand = { path: PathKey[] } | { literal: string | number | boolean | null };

export type Filter =
  | { kind: 'and' | 'or'; parts: Filter[] }
  | { kind: 'not'; part: Filter }
  | { kind: 'present'; path: PathKey[] }
  | { kind: 'compare'; path: PathKey[]; op: 'eq' | Ordering; other: Operand };

export type PathStep =
  | { kind: 'keys'; keys: PathKey[] }
  | { kind: 'all' }
  | { kind: 'descend' }
  | { kind: 'slice'; start?: number; end?: number; stride: number }
  | { kind: 'filter'; filter: Filter };

const NAME = /[\p{L}\p{M}\p{N}_$@#%:-]+(?: +[\p{L}\p{M}\p{N}_$@#%:-]+)*/uy;
const NAME_IN_FILTER = /[\p{L}_$@#][\p{L}\p{M}\p{N}_$@#:-]*/uy;
const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/y;
const INDEX = /-?\d+/y;
const SPACE = /\s*/y;
const CONTROL_ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const ORDERINGS: Record<string, Ordering> = { '<': 'lt', '<=': 'lte', '>': 'gt', '>=': 'gte' };
const MIRRORED = { eq: 'eq', lt: 'gt', lte: 'gte', gt: 'lt', gte: 'lte' } as const;

function unquoted(quoted: string): string {
  return quoted
    .slice(1, -1)
    .replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, hex: string | undefined, char: string) =>
      hex ? String.fromCharCode(parseInt(hex, 16)) : (CONTROL_ESCAPES[char] ?? char),
    );
}

function bracketKey(scanner: Scanner): PathKey {
  const quoted = scanner.take(QUOTED);
  return quoted ? unquoted(quoted) : Number(scanner.expect(INDEX));
}

function operand(scanner: Scanner): Operand {
  scanner.take(SPACE);
  const quoted = scanner.take(QUOTED);
  if (quoted) return { literal: unquoted(quoted) };
  const word = scanner.take(/true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/y);
  if (word) return { literal: isLongNumber(word) ? word : (JSON.parse(word) as number | boolean | null) };
  scanner.expect(/@/y);
  const path: PathKey[] = [];
  for (let mark; (mark = scanner.take(/\.|\[\s*/y));) {
    path.push(mark === '.' ? scanner.expect(NAME_IN_FILTER) : bracketKey(scanner));
    if (mark !== '.') scanner.expect(/\s*\]/y);
  }
  return { path };
}

function comparison(scanner: Scanner): Filter {
  const left = operand(scanner);
  const sign = scanner.take(/\s*(?:[=!]==?|[<>]=?)/y)?.trim();
  if (!sign) return 'path' in left ? { kind: 'present', path: left.path } : scanner.fail();
  const right = operand(scanner);
  const written = ORDERINGS[sign] ?? 'eq';
  const [subject, op, other] =
    'path' in left ? ([left, written, right] as const) : ([right, MIRRORED[written], left] as const);
  if (!('path' in subject)) return scanner.fail();
  if (op !== 'eq' && 'literal' in other) {
    const bound = readBound(other.literal);
    if (!isComparable(bound)) scanner.fail(bound);
  }
  const part: Filter = { kind: 'compare', path: subject.path, op, other };
  return sign.startsWith('!') ? { kind: 'not', part } : part;
}

function term(scanner: Scanner): Filter {
  if (scanner.take(/\s*!(?=\s*[(!])/y)) return { kind: 'not', part: term(scanner) };
  if (scanner.take(/\s*!/y)) {
    const negated = operand(scanner);
    return 'path' in negated ? { kind: 'not', part: { kind: 'present', path: negated.path } } : scanner.fail();
  }
  if (!scanner.take(/\s*\(/y)) return comparison(scanner);
  const inner = alternatives(scanner);
  scanner.expect(/\s*\)/y);
  return inner;
}

function separated<T>(scanner: Scanner, separator: RegExp, item: (scanner: Scanner) => T): T[] {
  const items = [item(scanner)];
  while (scanner.take(separator)) items.push(item(scanner));
  return items;
}

function alternatives(scanner: Scanner): Filter {
  const conjunction = (): Filter => ({ kind: 'and', parts: separated(scanner, /\s*&&/y, term) });
  return { kind: 'or', parts: separated(scanner, /\s*\|\|/y, conjunction) };
}

function selector(scanner: Scanner): PathStep {
  if (scanner.take(/\*/y)) return { kind: 'all' };
  if (scanner.take(/\?/y)) return { kind: 'filter', filter: alternatives(scanner) };
  const slice = scanner.take(/(?:-?\d+\s*)?:\s*(?:-?\d+\s*)?(?::\s*(?:[1-9]\d*)?)?/y);
  if (!slice) return { kind: 'keys', keys: [...new Set(separated(scanner, /\s*,\s*/y, bracketKey))] };
  const [start, end, stride = 1] = slice.split(':').map((part) => (part.trim() ? Number(part) : undefined));
  return { kind: 'slice', start, end, stride };
}

function step(scanner: Scanner): PathStep {
  if (scanner.take(/\*/y)) return { kind: 'all' };
  if (!scanner.take(/\[\s*/y)) return { kind: 'keys', keys: [scanner.expect(NAME)] };
  const selected = selector(scanner);
  scanner.expect(/\s*\]/y);
  return selected;
}

export function parsePath(scanner: Scanner): PathStep[] {
  const steps = scanner.take(/\$(?=[.[]|$)/y) ? [] : [step(scanner)];
  while (!scanner.done) {
    if (scanner.expect(/\.\.?|(?=\[)/y) === '..') steps.push({ kind: 'descend' });
    steps.push(step(scanner));
  }
  return steps;
}

/** Appends a key to a path, quoted so that `parsePath` reads the same key back. */
export function pathTo(parent: string, key: string): string {
  if (/^[\p{L}_][\p{L}\p{N}_-]*$/u.test(key)) return parent === '$' ? key : `${parent}.${key}`;
  return `${parent}['${JSON.stringify(key).slice(1, -1).replaceAll("'", "\\'")}']`;
}
