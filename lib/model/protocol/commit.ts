// One group commit: what the engine sends to the writer, and what comes back.
import type { StoreEvent, Listener } from '../cases/alerts';
import type { Activation } from '../config/snapshots';
import type { Problem } from '../problems/problem';
import type { Operation } from '../work/operations';
import type { ParkingLane, Unparking } from '../work/targets/parking';
import type { RouteDescription, RouteState } from '../work/routes';
import type { Checkpoint, WaitKind } from '../work/steps';
import type { TraceContext } from '../work/trace-context';
import type { CommandName, IndexWork, InputOf, Settlement } from './commands';
import type { Memory } from './memory';
import type { PrefetchRequest, BeforeClaim } from './prefetch';
import type { FileProgress } from './staged-files';

export interface CommandRequest {
  name: CommandName;
  input: InputOf<CommandName>;
  /** These are applied just before it, in the same transaction. They must never refuse. */
  carried?: CommandRequest[];
}

/** An attempt that a process works on. */
export type HeldAttempt = Pick<Settlement, 'operation' | 'attempt' | 'route'>;

export interface InstanceLoad {
  instance: string;
  /** How many attempts the instance has under way, by route. */
  busy: Map<string, number>;
}

export interface ClaimLimits {
  memory: Memory;
  /** As earlier commits have reported it. */
  heldBack: CommitResult['heldBack'];
  /** The share of its full size that the claim may have. It is below 1 after a commit has failed. */
  scale: number;
}

export interface PruneRequest {
  /** How many milliseconds finished work is kept. */
  retention: number;
  /** How many operations to look at. */
  limit: number;
}

export interface Deployed {
  /** What the instance has. Unset unless all its saved flows run: what it said last then still holds. */
  parts?: string[];
  /** It has reached the store for so long that the silence of another instance means that this is gone. */
  isSteady: boolean;
}

export interface Commit {
  commands: CommandRequest[];
  maxWaiting: number;
  /** The active snapshot of the instance that commits. */
  snapshot: number | null;
  register?: RouteDescription[];
  /** Comes with `register`. */
  deployed?: Deployed;
  /** The configurations that the instance has begun to run since `snapshot`. The last applies to this whole commit. */
  activations?: Activation[];
  /** The routes for which this instance would begin attempts now. */
  serving: string[];
  /** How many of this instance's attempts are idle, by route. An idle one takes no slot of `concurrency`. */
  idle: Map<string, number>;
  /** It holds a suspect's attempt, and so takes no other suspect. */
  hasSuspect?: boolean;
  /** The routes for which it prefetches. */
  prefetched?: Map<string, PrefetchRequest>;
  /** By route. `goFirst` alternates, so that parked and other operations both get slots. */
  unpark?: { lanes: Map<string, Unparking[]>; goFirst: boolean };
  /** Without them, the instance's memory sets no limit. */
  limits?: ClaimLimits;
  /** This instance, where others may serve the same routes. */
  load?: InstanceLoad;
  /** Routes to check for due work, although no command concerns them. */
  poll?: string[];
  /**
   * What this instance works on: attempts, and the ids of runs that are reading their source. Work that no instance
   * reports is recovered.
   */
  heartbeat?: { held: HeldAttempt[]; readings: number[]; restarted: boolean };
  /** The nodes that send events here. They come with each heartbeat, and when they have changed. */
  listeners?: Listener[];
  /** The dispatches that have passed on a message without storing it, since the last commit. */
  heard?: string[];
  prune?: PruneRequest;
}

export type CommandResult = { value: unknown } | { refusal: Problem };

/** An attempt that the store has recorded as begun. */
export interface Claim extends Pick<Operation, 'route' | 'key' | 'idempotencyKey' | 'rule' | 'manual' | 'awaited'> {
  operation: number;
  attempt: number;
  spelling?: string;
  trace?: TraceContext;
  /** The id of its record in `bodies`. */
  body: number;
  /** The stored record, still encoded. Empty while it is not in memory: before it is read, and once it is released. */
  record: string;
  /** The milliseconds since its operation arrived. */
  age: number;
  /** The record's bytes. */
  size: number;
  /** The process has died more than once during attempts of this operation. At `last`, one more makes it a case. */
  suspect?: 'first' | 'last';
  /** The operation replaces another, and may have that one's writes. */
  isReplacement?: true;
  keepsKeys?: true;
  parentHasWritten?: true;
  /** It belongs to a run or a bulk action. */
  isBulk?: true;
  /** An earlier attempt has failed. */
  hasFailed?: true;
  /** It was parked in this lane. */
  unparked?: ParkingLane;
  /** A proxy has said since then that the route's target is down. */
  failingSince?: number;
  /** By their subject, how many signals its record has used. */
  signalsTaken?: Record<string, number>;
  /** Set if it must wait its turn for a slot, and so may be requeued. */
  before?: BeforeClaim;
  /** Set if the attempt begins at a step. `record` is then the message as it was there. */
  step?: Pick<Checkpoint, 'id' | 'name' | 'after' | 'approval'> & {
    kind: WaitKind;
    visit: number;
    idempotencyKey: string;
  };
}

export interface CommitResult {
  results: CommandResult[];
  snapshot: number | null;
  claims: Claim[];
  /** For each route whose claims wait for slots: how many more the instance has. Below 0 if it must give some up. */
  granted: Map<string, number>;
  /** The routes that must requeue the claims that wait. */
  recalled: string[];
  /** The routes whose next record did not fit, with its size. */
  heldBack: Map<string, number>;
  /** Milliseconds until one of the routes that this commit checked can begin another attempt. */
  wakeIn: number;
  routes: RouteState[];
  events: StoreEvent[];
  /** The listeners with stored alerts that this instance is to send. */
  alerting: string[];
  files?: FileProgress[];
  /** How many operations the commit created. */
  created: number;
  /** Fewer operations wait than `maxWaiting` allows. */
  hasRoom: boolean;
  /** Some erased key's deletion has been sent, and has yet to be erased itself. */
  hasErasedKeys: boolean;
  /** Pruning reached its limit, and has more to remove. */
  behind: boolean;
  /** Only a commit that prunes looks. */
  indexWork?: IndexWork;
}
