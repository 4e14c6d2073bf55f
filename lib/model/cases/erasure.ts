import type { Operation } from '../work/operations';
import type { Actor } from './actor';

/** The trace that an erasure leaves. It does not say what was searched for. */
export interface Erasure extends Actor {
  id: number;
  at: number;
  operations: number;
  cases: number;
  /** The routes that it concerns, as a JSON list. */
  routes: string;
}

/** How far removed rows have been made unreadable in a SQLite store's files. */
export interface ScrubState {
  /** Counts the commits that have removed rows. */
  due: number;
  /** The last of them that was an erasure's. */
  urgent: number;
  /** The last whose rows are unreadable. */
  done: number;
}

/** A source key that was kept for its deletion, which the target has now got. That is still to be erased. */
export interface ErasedKey {
  id: string;
  route: string;
}

/** By the id of a route: its deployed triggers, and whether each sends deletions. */
export type Deleters = Map<string, Map<string, boolean>>;

export interface ErasureSearch {
  search: string;
  /** Only this route's records are looked for. They are still erased wherever they have gone. */
  route?: string;
  /** Operations with a higher id are not looked for. */
  upTo?: number;
  /** Those on which a team may erase. */
  visibleRoutes?: readonly string[];
  /** Without them, no key is kept for its deletion. */
  deleters?: Deleters;
  /** `search` is a key as it is stored, of which only the deletions are looked for. */
  onlyDeletions?: boolean;
}

/** One thing to remove, or to take something out of. */
export type ErasureItem =
  /** Those of the operations that share a stored record which are to go. */
  | { kind: 'record'; id: number; operations: number[] }
  | { kind: 'signal'; id: number }
  | { kind: 'entry'; id: string; table: string; key: string }
  | { kind: 'key'; id: string; isKept: boolean }
  /** They list keys, and lose those with these search terms. The id of a shrink case is its operation's. */
  | { kind: 'run' | 'alert' | 'shrinkCase'; id: number; terms: string[] }
  /** Another operation of a batch, which has the reply to all of it. */
  | { kind: 'batchMember'; id: number }
  | { kind: 'bulk'; id: number; note: boolean; cause: boolean }
  | { kind: 'erasedKey'; id: string };

export type ItemOf<Kind extends ErasureItem['kind']> = ErasureItem & { kind: Kind };

/** `bytes` is roughly what it makes a commit write. */
export type SizedItem = ErasureItem & { bytes?: number };

export interface ErasureCounts {
  operations: number;
  cases: number;
  /** Signals, remembered keys, entries of tables, and runs and shrink cases that list a key. */
  others: number;
}

export type Relative = Pick<Operation, 'id' | 'route' | 'key' | 'searchValues'>;

export interface RouteKey {
  route: string;
  key: string;
}

/** What an erasure would do. The lists that only name things are cut short. */
export interface ErasurePlan extends ErasureCounts {
  /** In an order in which an erasure that is cut off can be repeated. */
  items: SizedItem[];
  /** The routes on which it looks. */
  routes: string[];
  /** Whose records go. `unread` ones were found by their text. */
  records: (Relative & { unread: boolean })[];
  /** The ids of the unfinished operations, and of those that keep others. */
  unfinished: number[];
  /** The ids of the person's operations that stay for that reason, or because they are another team's. */
  staying: number[];
  /** Keys of the person that other records have too, which stay. */
  sharedKeys: (RouteKey & { operations: number })[];
  /** Records that were never read and may be the person's, which stay. */
  doubtful: Relative[];
  /** How many operations those two stand for. */
  unsure: number;
  keptKeys: RouteKey[];
  upTo: number;
}

/** One commit's part of an erasure. */
export interface ErasureStep {
  items: ErasureItem[];
  isLast: boolean;
  /** Without it, no trace is left. `id` is the one that an earlier step has begun. */
  trace?: { id?: number; actor: Actor; routes: string[] };
}

export interface ErasureOutcome extends ErasureCounts {
  trace?: number;
  /** The text index still has grams of removed text, which a further step drops. */
  isInIndex?: boolean;
  /** The ids of the operations that have come to need a record since the plan was made. */
  unfinished: number[];
}
