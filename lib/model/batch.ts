// One group commit: what the engine sends to the writer, and what comes back.
import type { CommandName, InputOf, Settlement } from './commands';
import type { Problem } from './problem';
import type { Outage, RouteDescription, RouteState } from './routes';
import type { Activation } from './snapshots';
import type { Case, Operation } from './work';

export interface CommandRequest {
  name: CommandName;
  input: InputOf<CommandName>;
}

/** An attempt that a process works on. */
export type HeldAttempt = Pick<Settlement, 'operation' | 'attempt'>;

export interface InstanceLoad {
  instance: string;
  /** Its attempts under way, by route. */
  busy: Map<string, number>;
}

export interface PruneStep {
  /** How many milliseconds finished work is kept. */
  retention: number;
  /** How many operations to look at. */
  limit: number;
}

export interface Batch {
  commands: CommandRequest[];
  maxWaiting: number;
  /** The active snapshot of the instance that commits. */
  snapshot: number | null;
  register?: RouteDescription[];
  /** The configurations that the instance has begun to run since `snapshot`. The last is that of this whole batch. */
  activations?: Activation[];
  /** The routes for which this instance would begin attempts now. */
  serving: string[];
  /** How many of its attempts are idle, by route. */
  idle: Map<string, number>;
  /** This instance, where others may serve the same routes. */
  load?: InstanceLoad;
  /** Routes to look at although no command concerns them. */
  poll?: string[];
  /** A sign of life: what this instance works on. Whatever nobody works on is recovered. */
  heartbeat?: { held: HeldAttempt[]; readings: number[]; restarted: boolean };
  prune?: PruneStep;
}

export type CommandResult = { value: unknown } | { refusal: Problem };

/** An attempt that has begun. */
export interface Claim extends Pick<Operation, 'route' | 'key' | 'idempotencyKey' | 'rule' | 'manual' | 'awaited'> {
  operation: number;
  attempt: number;
  /** Encoded. */
  record: string;
  /** The process has died with it more than once, so it must run alone. */
  suspect: boolean;
}

/** Something that a person may want to hear of. It is announced after its commit, by the instance that made it. */
export type Announcement =
  { kind: 'case'; item: Case } | { kind: 'outage'; route: string; outage: Outage; ended?: 'recovered' | 'expired' };

export interface Committed {
  results: CommandResult[];
  snapshot: number | null;
  claims: Claim[];
  /** Milliseconds until a route that was looked at can begin another attempt. */
  wakeIn: number;
  routes: RouteState[];
  announcements: Announcement[];
  /** How many operations it made. */
  created: number;
  /** Retention has more to do. */
  behind: boolean;
}
