// What the intake makes of a message, and the writer turns into operations.
import type { Rule } from '../config/rules';
import type { Problem } from '../problems/problem';
import type { SearchValues } from '../records/search-values';
import type { CaseCause } from '../work/attempts';
import type { StepName } from '../work/steps';

/** A property with a symbol for its key does not cross between threads. */
export const PARSED = Symbol('parsed');

/** A payload that was parsed for its record and that nothing else refers to, with the encoded rest of that record. */
export interface ParsedRecord {
  payload: unknown;
  rest: string;
}

/** A record that a dispatch or route has judged, ready to be stored. */
export interface Arrival {
  route: string;
  /** `queued` is to be attempted. `completed` is a dispatch whose work ends with storing its children. */
  status: 'queued' | 'completed' | 'skipped' | 'clarification';
  /** Why it is `skipped`, unless that is for matching no rule. */
  reason?: string;
  /** The encoded record. A child that has none shares its parent's. */
  record?: string;
  /** It spares the first attempt the decoding of `record`. */
  [PARSED]?: ParsedRecord;
  key?: string;
  /** The key as the record writes it, if that differs. */
  spelling?: string;
  version?: string;
  searchValues?: SearchValues;
  delivery?: string;
  /** Its sender never gives two messages one delivery id. */
  vouched?: true;
  /** Its position among the records that share that delivery id. */
  position?: string;
  /** Of such a record: no other of its message has its key. */
  hasUniqueKey?: true;
  /** Set if an attempt has brought it, or may bring it again. */
  child?: ChildName;
  /** Of a run's record: its change marker lies within the run, so an earlier page may have had its former state. */
  changedDuringRun?: true;
  rule?: Pick<Rule, 'id' | 'name' | 'to'>;
  cause?: CaseCause;
  /** The steps whose `cancelWhen` it meets. Older records of its key do not wait there. */
  cancels?: StepName[];
  /** It stands for a message that yielded no record: an unreadable one, or an empty list. */
  wholeMessage?: true;
  children?: Arrival[];
}

export interface Receipt {
  operation: number;
  status: 'accepted' | 'skipped' | 'duplicate' | 'clarification';
  problem?: Problem;
}

/** What tells a child from the others of its parent, so that a repeated attempt makes no second operation. */
export interface ChildName {
  /** Unique within the attempt, and the same in a repeat. */
  name: string;
  /** The names that it would have if a Function, which has sent it alone, had sent others with it. A retry may. */
  aliases?: string[];
  /** The alias by which it is an item of a fetched list. With another content, it may be another item. */
  fetched?: string;
  /** For a part with a key of its own: how to know it again if its content has changed. */
  byKey?: {
    name: string;
    position: string;
    /** The list was made of the stored record alone, before any call and with no edit. */
    derived: boolean;
  };
  /** For a part: a digest of the list that it is in, and its place there. */
  order?: { list: string; index: number };
  /** The operations that a Join has put together. If they are several, their idempotency key stands for its parent. */
  batch?: { idempotencyKey?: string; operations: number[] };
  /** How format 1 named it. No migration can rename a part, since its digest at the Split was not stored. */
  former: { occurrence: number; place: string };
}

/** Returns how often `name` was counted before. */
export function countOccurrence(counts: Map<string, number>, name: string): number {
  const earlier = counts.get(name) ?? 0;
  counts.set(name, earlier + 1);
  return earlier;
}
