// The tables, as both databases have them. A column named `state` or `detail` holds JSON text.
import type { Kysely } from 'kysely';
import type { ListenerState } from '../model/cases/alerts';
import type { Case } from '../model/cases/cases';
import type { ErasedKey, ScrubState } from '../model/cases/erasure';
import type { StagedFile } from '../model/protocol/staged-files';
import type { Attempt } from '../model/work/attempts';
import type { Lane, Operation, Status } from '../model/work/operations';
import type { RunStatus } from '../model/work/runs';
import type { Signal, SignalUse } from '../model/work/signals';
import type { SourceKey } from '../model/work/source-keys';
import type { WaitEntry } from '../model/work/steps';
import type { Entry, EntryChange, Lack } from '../model/work/tables';
import type { Write } from '../model/work/writes';

/** How far retention has scanned History. */
export interface RetentionCursor {
  /** The last operation and the last run that it has passed. */
  operation: number;
  run: number;
  /** No `RetentionHold` waits for an operation with a higher id. */
  awaited: number;
}

/** A record that retention has scanned and must keep for now. */
export interface RetentionHold {
  /** The id of its body. */
  id: number;
  /** The unfinished operation that needs it, or else when the last need ended. */
  waitsFor: number | null;
  endedAt: number | null;
}

/** A stretch of time that the store has not seen pass: it was stopped, or the clock has jumped ahead. */
export interface ClockJump {
  from: number;
  to: number;
  /** When the last operation before it arrived. */
  lastArrival: number;
  /** The id of the first operation that arrived after it. */
  operation: number;
}

export interface TextIndexState {
  /** That of the code which has indexed the cases. */
  edition: string;
  /** For each kind of text, the lowest id that has not been indexed. */
  reached: Record<string, number>;
}

/** A block of the text index whose rows have changed since. */
export interface StaleBlock {
  block: number;
  /** That of the rows, or empty if the whole store was locked. */
  route: string;
  /** Above 0 if some of its text was removed or replaced, whose grams must not stay. */
  removals: number;
  changedAt: number;
}

/** Counts the open cases of one cause group, route and owner. */
export interface Pile extends Pick<Case, 'causeGroup' | 'route' | 'owner'> {
  id: string;
  count: number;
}

/** The counters of the whole store, in one row. */
export interface Totals {
  /** The last id given out for each table. */
  ids: Record<string, number>;
  /** Operations that are queued, running, retrying or waiting. */
  waiting: number;
  /** When the newest operation arrived. */
  clock: number;
  /** When work last changed or, in an idle store, a recent time at which it was running. */
  seenAt?: number;
  clockJump?: ClockJump;
  /** No `WaitEntry` is due before this time. Without it, none is. */
  nextWaitAt?: number;
  sweep?: RetentionCursor;
  scrub?: ScrubState;
  textIndex?: TextIndexState;
  /** The table `erasedKeys` has rows. */
  hasErasedKeys?: true;
  listeners?: ListenerState[];
  files?: StagedFile[];
  /** The Node-RED project that the store belongs to. */
  project?: string;
}

/** What transactions with a scope have changed of the totals, since the last one on the whole store. */
export interface Increment {
  /** One of their locks. */
  id: string;
  /** To be added. Of the other numbers, the highest counts. */
  waiting: number;
  lastId: number;
  clock: number;
  seenAt: number;
}

/** The operations of one business key on one route, as a linked list from `head` to `tail`. */
export interface KeyQueue {
  id: string;
  head: number | null;
  tail: number | null;
  /** The last operation that was put ahead of newer ones. The search for the next one's place begins there. */
  lastInserted: number | null;
  /** The highest sequence number and version that may have reached the target. A null number has not been looked up in History. */
  sentSequence: number | null;
  sentVersion: string | null;
  /** From `termOfKey`. */
  term: string | null;
}

/** A stored message. An operation may share its parent's. One with a negative id is what a step has stored. */
export interface Body {
  id: number;
  /** A StoredRecord, from `encode`. */
  record: string;
}

/** The operation that a sender's delivery id, or one hand-over of an attempt, has created. It reveals repeats. */
export interface Delivery {
  id: string;
  operation: number;
  /** For one of several records: what tells whether another of its name is a repeat or a sibling. */
  part: string | null;
}

/** One value that finds an operation. `term` is from `storedTerm`. */
export interface SearchTerm {
  term: string;
  operation: number;
}

/** A key that a run lists. `term` is from `storedTerm`. */
export interface RunKey {
  term: string;
  run: number;
}

/** Counts operations by the minute of their arrival and their present status. */
export interface Tally {
  minute: number;
  route: string;
  status: Status;
  count: number;
  /** How many of them are `listed`. */
  listed: number;
}

/** What pg-boss cannot tell about the queue of a lane. */
export interface LaneSummary {
  /** The name of the queue. */
  id: string;
  size: number;
  /** When its first job is due. Null once jobs have been taken, until it is looked up again. */
  firstDue: number | null;
  /** The state of `postgres/priorities.ts`. */
  nextRank: number;
  origin: number;
  lastDelayed: number;
}

export interface Tables {
  totals: { id: number; state: string };
  routes: { id: string; state: string };
  runs: { id: number; route: string; status: RunStatus; state: string };
  operations: Operation;
  bodies: Body;
  attempts: Omit<Attempt, 'detail'> & { detail: string | null };
  writes: Omit<Write, 'state'> & { state: string; checkId: string | null };
  cases: Omit<Case, 'detail'> & { detail: string };
  bulks: { id: number; routes: string | null; state: string };
  erasures: { id: number; routes: string | null; state: string };
  alerts: { id: number; listener: string; operation: number | null; state: string };
  selections: { id: number; state: string };
  /** `nodes` is JSON text too. `usedAt` is when an instance last said that it runs the snapshot. */
  snapshots: { id: number; digest: string; usedAt: number; state: string; nodes: string };
  targets: { id: string; state: string };
  grants: { id: string; state: string };
  stagedParts: { id: string; state: string };
  /** `parts` is a list in JSON. */
  instances: { id: string; seenAt: number; parts: string };
  drafts: { id: string; state: string };
  keyQueues: KeyQueue;
  sourceKeys: SourceKey;
  topics: { id: string; touchedAt: number | null; state: string };
  deliveries: Delivery;
  searchTerms: SearchTerm;
  textBlocks: { id: number; grams: string };
  staleBlocks: StaleBlock;
  piles: Pile;
  runKeys: RunKey;
  erasedKeys: ErasedKey;
  waits: WaitEntry;
  /** `term` is the `storedTerm` of its value. */
  signals: Signal & { term: string };
  signalUses: SignalUse;
  tableStates: { id: string; state: string };
  entries: Entry;
  entryChanges: EntryChange;
  lacks: Lack;
  retentionHolds: RetentionHold;
  tallies: Tally;
  /** `state` has the `Figures` of the records that first arrived in the period. */
  figures: { period: number; route: string; state: string };
  /** SQLite's queue. */
  tickets: { route: string; lane: Lane; dueAt: number; operation: number };
  /** Only PostgreSQL has these tables. */
  lanes: LaneSummary;
  increments: Increment;
}

export type Sql = Kysely<Tables>;
