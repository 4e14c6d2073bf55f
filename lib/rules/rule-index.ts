// Files AND groups under the values that their equalities ask for, so that a message meets only those it can satisfy.
import type { EqualityKey } from '../document/equality';
import { isRounded } from '../document/json';
import type { CompiledCondition, CompiledRule } from './compile';
import type { Reading } from './reading';

export interface Candidate {
  /** The rule's place in the list. */
  position: number;
  port: number;
  conditions: CompiledCondition[];
}

export interface Branch {
  reading: Reading;
  ignoreCase: boolean;
  /** The earliest rule below. */
  first: number;
  byKey: Map<EqualityKey, IndexNode>;
  /** Where the earliest rule below asks for nothing but this key: its position. That saves a walk through cold memory. */
  decided: Map<EqualityKey, number>;
}

export interface IndexNode {
  /** Both in rule order. */
  branches: Branch[];
  candidates: Candidate[];
  /** The last search that came here. A list that repeats a value leads here more than once. */
  visit: number;
}

interface Entry {
  candidate: Candidate;
  equalities: CompiledCondition[];
  /** In how many places the group is filed by now. */
  copies: number;
}

/** So few groups are tried faster than they are looked up. */
const FEW = 2;
const MAX_LEVELS = 4;
/** Lists under lists multiply. Past this, a group is tested instead of being filed further. */
const MAX_COPIES = 64;

type Keys = ReadonlySet<EqualityKey>;

/** How many different values are asked of each field: the more, the better it tells rules apart. */
function varietyIn(entries: Entry[]): Map<Reading, Set<EqualityKey>> {
  const variety = new Map<Reading, Set<EqualityKey>>();
  for (const { reading, keys } of entries.flatMap((entry) => entry.equalities)) {
    const seen = variety.get(reading) ?? new Set();
    // The first key stands for a whole list: a long list that every rule shares tells nothing apart.
    variety.set(reading, seen.add(keys?.values().next().value));
  }
  return variety;
}

function build(entries: Entry[], level: number): IndexNode {
  const node: IndexNode = { branches: [], candidates: [], visit: 0 };
  if (entries.length <= FEW || level === MAX_LEVELS) {
    node.candidates = entries.map((entry) => entry.candidate);
    return node;
  }
  const variety = varietyIn(entries);
  const worth = ({ reading }: CompiledCondition): number => variety.get(reading)?.size ?? 0;
  const filed = new Map<Reading, Map<boolean, Map<EqualityKey, Entry[]>>>();
  const pending: [Branch, Map<EqualityKey, Entry[]>][] = [];

  for (const { candidate, equalities, copies } of entries) {
    const affordable = equalities.filter(({ keys }) => level === 0 || copies * (keys as Keys).size <= MAX_COPIES);
    const [best] = affordable.sort((a, b) => worth(b) - worth(a));
    if (!best) {
      node.candidates.push(candidate);
      continue;
    }
    const { reading, ignoreCase } = best;
    const byCase = filed.get(reading) ?? new Map<boolean, Map<EqualityKey, Entry[]>>();
    let buckets = byCase.get(ignoreCase);
    if (!buckets) {
      filed.set(reading, byCase.set(ignoreCase, (buckets = new Map())));
      pending.push([{ reading, ignoreCase, first: candidate.position, byKey: new Map(), decided: new Map() }, buckets]);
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
      if (earliest?.conditions.length === 1 && !isRounded(key)) branch.decided.set(key, earliest.position);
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
