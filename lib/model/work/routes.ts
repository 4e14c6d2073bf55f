// What the store knows of a dispatch or route.
import type { RecentFigures } from './figures';
import { noCounts, STATUSES, type Counts, type Lane, type Status } from './operations';
import type { ParkingLane } from './targets/parking';
import type { Cursor, RunType } from './runs';
import type { KeySource, KeyState } from './source-keys';
import { newTargetState, type TargetLimits, type TargetState } from './targets/targets';

/** How a route processes its operations. Durations are in milliseconds. */
export interface Policy extends TargetLimits {
  order: 'key' | 'latest' | 'none';
  attempts: number;
  timeout: number;
  /** Stands for the settings by which records are put in order, and is empty if they are not. Invalid ones have none. */
  ordering?: string;
  /** Stands for the fields of its business key. */
  key?: string;
}

/** A deleted dispatch or route whose place another has taken. */
export interface Predecessor {
  id: string;
  /** The last operation that existed then. Later ones, should it come back, are its own business. */
  upTo: number;
}

/** The `upTo` of a route that has never been deployed beside its successor. */
export const ALL_WORK = Number.MAX_SAFE_INTEGER;

/** The routes on which a key's work may wait for that on this one. */
export const routesWaitingFor = ({ successor, predecessors = [] }: RouteState): string[] =>
  predecessors.flatMap(({ id, upTo }) => (upTo === ALL_WORK ? id : [])).concat(successor ?? []);

/** Upper bounds, in seconds, of the buckets in which attempt durations are counted. */
export const DURATION_BUCKETS = [0.01, 0.05, 0.25, 1, 5, 30, 130] as const;

export type InstanceCounts = Record<string, { count: number; at: number }>;

/** A dispatch or route, as kept in the store. It outlives its node, so that work left behind stays visible. */
export interface RouteState {
  id: string;
  kind: 'dispatch' | 'route';
  name: string;
  policy: Policy;
  team?: string;
  /** Changes of the report's figures that are not in their table yet. */
  figures?: RecentFigures;
  /** Whether all that its nodes do outside the flow, if they do anything, is recorded before it leaves. */
  sideEffects?: 'recorded' | 'unrecorded';
  /** In milliseconds: a longer silence is announced. */
  expectEvery?: number;
  /** When its last message came, and when `expectEvery` was set. */
  heardAt?: number;
  expectedSince?: number;
  /** The start of a silence that has been announced. */
  silentSince?: number;
  /** When an instance last registered this node as deployed. */
  seenAt: number;
  target: TargetState;
  counts: Counts;
  /** The part of `counts` that is not `listed`. */
  unlisted?: Partial<Counts>;
  /** Operations in each lane of the queue, due or not. */
  lanes: Record<Lane, number>;
  /** Operations that wait for a target. They count as queued or retrying. */
  parked?: Record<ParkingLane, number>;
  /** The step after which the last failure came. A success elsewhere says nothing about that target. */
  failingStep?: string;
  /** The steps at which operations have the status `waiting`, by id. */
  waitingAt?: Record<string, { name: string; count: number }>;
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
  prefetched?: InstanceCounts;
  /** Ended attempts in each of DURATION_BUCKETS and, last, above them; and their total milliseconds. */
  durations: { buckets: number[]; sum: number };
  /** A trigger has fed it. */
  hasRuns?: true;
  sources?: KeySource[];
  /** It has been sent records that another route's source keys follow. */
  hasMovedKeys?: true;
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

export type RouteDescription = Pick<
  RouteState,
  'id' | 'kind' | 'name' | 'policy' | 'team' | 'expectEvery' | 'sideEffects'
>;

export const newRouteState = (description: RouteDescription): RouteState => ({
  ...description,
  seenAt: 0,
  target: newTargetState(),
  counts: noCounts(),
  lanes: { suspect: 0, manual: 0, live: 0, retry: 0, probe: 0, fresh: 0 },
  durations: { buckets: [...DURATION_BUCKETS.map(() => 0), 0], sum: 0 },
  fired: {},
  reading: null,
});
