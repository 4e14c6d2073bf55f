// What the store knows of a dispatch or route, and of the runs that feed one.
import type { Problem } from '../problems/problem';
import { noCounts, STATUSES, type Counts, type Lane, type Status } from './operations';
import type { KeySource, KeyState } from './source-keys';

/** How a route processes its operations. Durations are in milliseconds. */
export interface Policy {
  order: 'key' | 'latest' | 'none';
  attempts: number;
  retryDelay: number;
  timeout: number;
  concurrency: number;
  /** Attempts a second, or null for no limit. */
  rate: number | null;
  outageLimit: number;
  /** Stands for the settings by which records are put in order, and is empty if they are not. Invalid ones have none. */
  ordering?: string;
  /** Stands for the fields of its business key. */
  key?: string;
}

export interface Outage {
  /** Its first failure. */
  since: number;
  /** When it was recognised, from which `outageLimit` counts. */
  noticedAt?: number;
  probeAt: number;
  /** How many probes have begun. */
  probes?: number;
  problem?: Problem;
}

/** A deleted dispatch or route whose place another has taken. */
export interface Predecessor {
  id: string;
  /** The last operation that existed then. Later ones, should it come back, are its own business. */
  upTo: number;
}

/** Upper bounds, in seconds, of the buckets in which attempt durations are counted. */
export const DURATION_BUCKETS = [0.01, 0.05, 0.25, 1, 5, 30, 130] as const;

/** A value of a change filter: a time as text, or an increasing number, as text if it is very large. */
export type Marker = string | number;

export interface Cursor {
  /** The change filter that it belongs to. */
  field: string;
  /** The highest marker stored. */
  value: Marker;
  /** For numbers: the source can no longer commit a record with a lower marker. */
  settled?: Marker;
  /** For numbers: becomes `settled` with the first run that begins at least `overlap` after `at`. */
  pending?: { value: Marker; at: number };
}

export type InstanceCounts = Record<string, { count: number; at: number }>;

/** A dispatch or route, as kept in the store. It outlives its node, so that work left behind stays visible. */
export interface RouteState {
  id: string;
  kind: 'dispatch' | 'route';
  name: string;
  policy: Policy;
  team?: string;
  /** In milliseconds: a longer silence is announced. */
  expectEvery?: number;
  /** When its last message came, and when `expectEvery` was set. */
  heardAt?: number;
  expectedSince?: number;
  /** The start of a silence that has been announced. */
  silentSince?: number;
  /** When an instance last registered this node as deployed. */
  seenAt: number;
  automation: boolean;
  counts: Counts;
  /** The part of `counts` that is not `listed`. */
  unlisted?: Partial<Counts>;
  /** Operations in each lane of the queue, due or not. */
  lanes: Record<Lane, number>;
  /** How many operations in a row have failed their first attempt in a retryable way. Enough of them make an outage. */
  streak: number;
  /** When that streak began. */
  streakSince?: number;
  /** Since when the target has shown only signs of being unavailable. */
  unavailableSince?: number;
  /** The operation that ended the last outage, until an earlier one succeeds too. Those may be bad records. */
  recoveredBy?: number;
  /** The step after which the last failure came. A success elsewhere says nothing about that target. */
  failingStep?: string;
  /** The steps at which operations have the status `waiting`, by id. */
  waitingAt?: Record<string, { name: string; count: number }>;
  /** Why an attempt last had to be retried. */
  lastFailure?: Problem;
  outage: Outage | null;
  /** An outage lasted longer than `outageLimit`. No new one is declared until the target has replied. */
  outageExpired: boolean;
  /** The earliest time at which `rate` allows another attempt. */
  rateAt: number;
  /** No attempt begins before this time, while a backlog is being closed, or moved from or to the route. */
  heldUntil?: number;
  /** The last valid `policy.ordering`. */
  ordering?: string;
  /** That has changed, and no attempt begins until the unfinished operations with ids in this range are in order. */
  reordering?: { after: number; upTo: number };
  predecessors?: Predecessor[];
  /** The route that has taken its place. */
  successor?: string;
  /** When each instance that shares the store last tried to claim this route's work. */
  askedAt?: Record<string, number>;
  /** How many idle attempts each instance that shares the store has, and when it last reported that. */
  idle?: InstanceCounts;
  /** Likewise, how many of its claims wait for a slot. */
  ahead?: InstanceCounts;
  /** Ended attempts in each of DURATION_BUCKETS and, last, above them; and their total milliseconds. */
  durations: { buckets: number[]; sum: number };
  /** A trigger has fed it. */
  hasRuns?: true;
  sources?: KeySource[];
  /** How many of its `SourceKey` rows are in each state. */
  keys?: Record<KeyState, number>;
  /** How many of the delivered ones have a newer record that has become a case at its dispatch. */
  keysHeld?: number;
  /**
   * By trigger: the size of its last sound full run, whether a person has accepted that this was empty, and the
   * operation of the case about a smaller one since.
   */
  fullRuns?: Record<string, { records: number; mayBeEmpty?: boolean; shrunk?: number }>;
  /** By trigger: the type of a run that has not read all of its source, until a later one has covered that. */
  unread?: Record<string, RunType>;
  /** By trigger. */
  cursors?: Record<string, Cursor>;
  /** The last scheduled time for which each trigger started a run. */
  fired: Record<string, number>;
  /** The id of the full or incremental run that is reading the source now. There is at most one. */
  reading: number | null;
}

/** Its operations that stand for their record. */
export function recordCounts({ counts, unlisted }: Pick<RouteState, 'counts' | 'unlisted'>): Counts {
  const records = { ...noCounts(), ...counts };
  if (unlisted) for (const status of STATUSES) records[status] -= unlisted[status] ?? 0;
  return records;
}

export function countUnlisted(route: RouteState, status: Status, change: number): void {
  route.unlisted = { ...route.unlisted, [status]: (route.unlisted?.[status] ?? 0) + change };
}

export type RouteDescription = Pick<RouteState, 'id' | 'kind' | 'name' | 'policy' | 'team' | 'expectEvery'>;

export interface CursorRules {
  /** The trigger's change filter, if it has one. */
  field: string | undefined;
  /** In milliseconds. */
  overlap: number;
  timezone: string;
}

/** The highest and lowest marker among a run's records. */
export interface MarkerRange {
  lowest: Marker;
  highest: Marker;
}

export type RunType = 'full' | 'incremental' | 'keys';
export type RunStatus = 'reading' | 'processing' | 'completed' | 'failed';

/** Whether every record that the run has read is at its target, or was left out on purpose. */
export const isInStep = ({ status, counts, still = {}, doubts, undeleted }: Run): boolean =>
  status === 'completed' &&
  counts.clarification + counts.failed === 0 &&
  !Object.values(still).some(Boolean) &&
  !doubts &&
  !undeleted;

/** `missingKeys` are among `keys`. */
export const keysListedBy = ({ keys = [], vanished }: Run): string[] => [...keys, ...(vanished?.keys ?? [])];

/** The routes whose keys or losses it tells of. */
export const routesNamedBy = ({ vanished, losses = [] }: Run): string[] => [
  ...Object.keys(vanished?.byRoute ?? {}),
  ...losses.map(({ route }) => route),
];

/** Whether whoever has started the run may also override this route's pause, or send its unchanged records. */
export const decidesFor = (run: Run, route: string): boolean => run.decidesFor?.includes(route) ?? true;

export interface PageRetry {
  at: number;
  problem: Problem;
}

export interface Run {
  id: number;
  route: string;
  status: RunStatus;
  type: RunType;
  trigger: string;
  startedBy: 'schedule' | 'message' | 'person';
  user?: string;
  force: boolean;
  since: string | number | null;
  keys?: string[];
  /** Keys that were asked for and that the source did not return. */
  missingKeys?: string[];
  pages: number;
  /** The page being stored, with the next operation's id when it was asked for and when it was last added to. */
  page?: { number: number; askedAt: number; storedAt: number };
  counts: Counts;
  /** The part of `counts.skipped` that had not changed. */
  unchanged: number;
  /** The further part of it that had not changed, but that the target does not have. */
  still?: Partial<Record<'waiting' | 'clarification' | 'closed', number>>;
  /** Of a dispatch's run: the records that are on their way through other nodes, or have failed there. */
  handOvers?: { open: number; failed: number };
  /** The keys that it returns become its trigger's, whose full runs then miss them. */
  ownsKeys?: boolean;
  /** By route: how many keys it has added to its trigger's. */
  newKeys?: Record<string, number>;
  /** The id that the next operation had when it began. */
  firstOperation?: number;
  /** A person has accepted the loss that this earlier run found. `route` has had the case about it. */
  accepts?: { run: number; missing: number; route?: string };
  /** A member of a team has started it. On other routes than these, it is like a scheduled run. */
  decidesFor?: readonly string[];
  /** How many of its records are cases without a key. Any key that it has missed may be theirs. */
  unidentified?: number;
  /** Why its target may not be in step, beyond what the counts say. */
  doubts?: Problem[];
  /** How many deletions of earlier runs have not reached the target. */
  undeleted?: number;
  /** The keys that the source has stopped returning: their number, and the first of them with the route of each. */
  vanished?: { count: number; keys: string[]; routes?: string[]; byRoute?: Record<string, number> };
  /** How many of the keys that it lists are in the table `runKeys`. */
  indexedKeys?: number;
  /** The case that says that it has read too little. */
  caseId?: number;
  /** All such cases: each team whose routes have lost too much has its own. */
  losses?: { route: string; caseId: number; problem: Problem }[];
  /** The page that is to be asked for again. */
  retry?: PageRetry;
  /** The status in which its end was announced. */
  announced?: RunStatus;
  problem?: Problem;
  cancelled?: boolean;
  /** Only members of teams have cancelled it, and these are their routes. */
  cancelledOn?: string[];
  /** Its trigger's cursor before this run moved it, which cancelling restores. */
  cursorBefore?: Cursor | null;
  /** That cursor was set back while this run was reading its source, so this run must not advance it. */
  keepsCursor?: boolean;
  /** When its lease expires. A run that is still `reading` then has lost its process, and is failed. */
  aliveUntil: number;
  startedAt: number;
  endedAt: number | null;
}
