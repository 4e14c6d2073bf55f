// A decision tree over the equalities of AND groups, so that a message is tested only against groups it can satisfy.
import { fillsDouble } from '../document/values/decimal';
import type { EqualityKey } from '../document/values/equality';
import type { CompiledCondition, CompiledRule } from './compile';
import type { FieldValues } from './field-values';

export interface Candidate {
  /** The rule's place in the list. */
  position: number;
  port: number;
  conditions: CompiledCondition[];
}

export interface Branch {
  values: FieldValues;
  ignoreCase: boolean;
  /** The position of the earliest rule in this branch. */
  first: number;
  byKey: Map<EqualityKey, IndexNode>;
  /** For a key whose earliest rule has no other condition: that rule's position. It saves loading the child node. */
  decided: Map<EqualityKey, number>;
}

export interface IndexNode {
  /** Both in rule order. */
  branches: Branch[];
  candidates: Candidate[];
  /** The number of the last search that visited this node. An array that repeats a value leads here more than once. */
  visit: number;
}

interface Entry {
  candidate: Candidate;
  equalities: CompiledCondition[];
  /** How many nodes hold the group so far. */
  copies: number;
}

/** Up to this many groups, testing each is faster than a lookup. */
const MAX_LEAF_SIZE = 2;
const MAX_LEVELS = 4;
/** Each `in` multiplies the copies of a group. Past this many, it is tested instead of being indexed further. */
const MAX_COPIES = 64;

type Keys = ReadonlySet<EqualityKey>;

/** The distinct values that each field is compared with. The more there are, the more selective the field is. */
function distinctValuesIn(entries: Entry[]): Map<FieldValues, Set<EqualityKey>> {
  const distinct = new Map<FieldValues, Set<EqualityKey>>();
  for (const { values, keys } of entries.flatMap((entry) => entry.equalities)) {
    const seen = distinct.get(values) ?? new Set();
    // The first key stands for a whole list: a long list that every rule shares tells nothing apart.
    distinct.set(values, seen.add(keys?.values().next().value));
  }
  return distinct;
}

function build(entries: Entry[], level: number): IndexNode {
  const node: IndexNode = { branches: [], candidates: [], visit: 0 };
  if (entries.length <= MAX_LEAF_SIZE || level === MAX_LEVELS) {
    node.candidates = entries.map((entry) => entry.candidate);
    return node;
  }
  const distinct = distinctValuesIn(entries);
  const selectivity = ({ values }: CompiledCondition): number => distinct.get(values)?.size ?? 0;
  const indexed = new Map<FieldValues, Map<boolean, Map<EqualityKey, Entry[]>>>();
  const pending: [Branch, Map<EqualityKey, Entry[]>][] = [];

  for (const { candidate, equalities, copies } of entries) {
    const affordable = equalities.filter(({ keys }) => level === 0 || copies * (keys as Keys).size <= MAX_COPIES);
    const [best] = affordable.sort((a, b) => selectivity(b) - selectivity(a));
    if (!best) {
      node.candidates.push(candidate);
      continue;
    }
    const { values, ignoreCase } = best;
    const byCase = indexed.get(values) ?? new Map<boolean, Map<EqualityKey, Entry[]>>();
    let buckets = byCase.get(ignoreCase);
    if (!buckets) {
      indexed.set(values, byCase.set(ignoreCase, (buckets = new Map())));
      pending.push([{ values, ignoreCase, first: candidate.position, byKey: new Map(), decided: new Map() }, buckets]);
    }
    const keys = best.keys as Keys;
    const entry = { candidate, equalities: affordable.slice(1), copies: copies * keys.size };
    for (const key of keys) {
      if (!buckets.get(key)?.push(entry)) buckets.set(key, [entry]);
    }
  }

  for (const [branch, buckets] of pending) {
    for (const [key, bucket] of buckets) {
      branch.byKey.set(key, build(bucket, level + 1));
      const earliest = bucket[0]?.candidate;
      if (earliest?.conditions.length === 1 && !fillsDouble(key)) branch.decided.set(key, earliest.position);
    }
    node.branches.push(branch);
  }
  return node;
}

export function buildIndex(rules: CompiledRule[]): IndexNode {
  const entries = rules.flatMap(({ groups, port }, position) =>
    groups.map((conditions) => ({
      candidate: { position, port, conditions },
      equalities: conditions.filter(({ keys }) => keys),
      copies: 1,
    })),
  );
  return build(entries, 0);
}
