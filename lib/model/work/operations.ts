// Operations: one record on one dispatch or route. Times are milliseconds since 1970.
import type { Actor } from '../cases/actor';
import { deepFreeze } from '../objects';
import type { Amendment } from '../records/field-change';
import type { CaseCause } from './attempts';
import type { ParkingLane } from './targets/parking';
import type { UsedSignals } from './signals';
import type { Checkpoint, StepHistory, StepName } from './steps';
import type { TraceContext } from './trace-context';

export const STATUSES = [
  'queued',
  'running',
  'retrying',
  'waiting',
  'completed',
  'clarification',
  'failed',
  'skipped',
] as const;
export type Status = (typeof STATUSES)[number];
export type Counts = Record<Status, number>;

export const noCounts = (): Counts => ({
  queued: 0,
  running: 0,
  retrying: 0,
  waiting: 0,
  completed: 0,
  clarification: 0,
  failed: 0,
  skipped: 0,
});

export const isFinished = (status: Status): boolean =>
  status === 'completed' || status === 'failed' || status === 'skipped';

/** Whether it waits for an attempt, as opposed to a time, a signal, an entry or a person. */
export const awaitsAttempt = (status: Status): boolean => status === 'queued' || status === 'retrying';

/** Whether it will go on by itself, and is not running. */
export const isBacklog = (status: Status): boolean => awaitsAttempt(status) || status === 'waiting';

/** Whether it rests at a step, for a time, a signal or an approval. */
export const waitsAtStep = ({ status, reason }: Pick<Operation, 'status' | 'reason'>): boolean =>
  status === 'waiting' || (status === 'clarification' && reason === 'approval');

/** Reprocess or a move has made another operation of its record. */
export const isReplaced = ({ status, reason }: Operation): boolean => status === 'failed' && reason === 'reprocessed';

export const countWaiting = (counts: Counts): number =>
  counts.queued + counts.running + counts.retrying + counts.waiting;

/**
 * A route's queue has lanes, so that some work can be held while other work goes on. `suspect`: the process has died
 * during the operation's attempts. `manual`: a person started it. `live`: it comes from no run, on a route that
 * runs feed. `retry`: it has had an attempt. `probe`: it tests the
 * target during an outage. `fresh`: any other.
 */
export const LANES = ['suspect', 'manual', 'live', 'retry', 'probe', 'fresh'] as const;
export type Lane = (typeof LANES)[number];

export interface Operation {
  id: number;
  /** The id of its dispatch or route node. */
  route: string;
  status: Status;
  reason: string | null;
  /** From `foldKey`. `spelling` is the key as the record writes it, if that differs. */
  key: string | null;
  spelling: string | null;
  /** `SearchValues` as JSON, its own and those that it has inherited. */
  searchValues: string | null;
  /**
   * The id of the operation as which its record first arrived, so a higher number is a newer record. Children and
   * replacements inherit it. It is null for an operation that arrived before format 3, whose number is its own id.
   */
  sequence: number | null;
  /** What the route's `version` field held, from `stampVersion`. */
  version: string | null;
  run: number | null;
  parent: number | null;
  /** The operation that this one reprocesses, resends or duplicates. */
  origin: number | null;
  /** The id of the rule that sent it, with the rule's name and output at the time. */
  rule: string | null;
  ruleName: string | null;
  output: string | null;
  /** The id of its record in `bodies`: its own id, or its parent's where they share one. */
  body: number;
  /** Its own case, or else the one that it or its parent reprocesses. */
  caseId: number | null;
  idempotencyKey: string;
  /** Attempts begun. */
  attempts: number;
  /** Attempts that count against the route's limit. */
  failures: number;
  /** Attempts in a row during which the process died. */
  crashes: number;
  /** 1 if a person started it, so that it runs while automation is off. */
  manual: 0 | 1;
  /** 1 if a caller waits for its first attempt's payload. */
  awaited: 0 | 1;
  /** 1 while it is in its key queue, where `nextOfKey` is the operation after it. */
  inKeyQueue: 0 | 1;
  nextOfKey: number | null;
  /** Its lane in the route's queue, and when it is due. Null while it runs, has ended, or waits in its key queue. */
  lane: Lane | ParkingLane | null;
  dueAt: number | null;
  /** 1 if it stands for its record in History. 0 if another has replaced it, or it is a dispatch that only handed over. */
  listed: 0 | 1;
  /** An `OperationDetail` as JSON. Most operations have none. */
  detail: string | null;
  /** The parent of its attempts' spans. Children and replacements inherit it. */
  trace: TraceContext | null;
  /** The snapshot that it arrived under or, once begun, that its last attempt ran under. */
  snapshot: number | null;
  createdAt: number;
  /** When its record first arrived, if that was as an earlier operation. */
  firstAt: number | null;
  /** The last change of status. For a running operation, the start of the attempt. */
  updatedAt: number;
}

/** A person has ended a wait, or withdrawn the record. `by` is the newer operation that has cancelled it instead. */
export interface Intervention extends Actor {
  action: 'released' | 'cancelled';
  at: number;
  by?: number;
}

export interface OperationDetail {
  /** Set on the operation that Resend has made, which is `operation`, and on its children and replacements. */
  resend?: Actor & { operation: number; wasCompleted?: boolean; ofDuplicate?: true };
  /** The id of the operation that the last edit of its record has made. */
  editedAs?: number;
  /** The first operation whose message was edited at a step, since the record last began at the start. */
  amendedAs?: number;
  /** The edits at steps that its message has had. */
  amendments?: Amendment[];
  /** Those that it had before it began again. A person is asked once it is back at their step. */
  droppedAmendments?: Amendment[];
  /** Of a dispatch: the output that an operation which this one replaces has tried to hand over to. */
  pendingOutput?: string;
  /** Other work was dropped in its favour, so cancelling its run does not withdraw it. */
  reliedOn?: true;
  /** The id of the `SourceKey` that follows it, if that is not the one of its business key. */
  sourceKey?: string;
  /** The id of the `SourceKey` that follows it on the route from which it was moved. */
  movedKey?: string;
  deletion?: true;
  /** A Join has made its record of several operations', of which its parent is only the last. */
  joined?: true;
  /** Its record is an alert from these clarification nodes, which are not told of its cases. */
  alertOf?: string[];
  /** It is no record, but stands for a full run of this trigger that has missed too many. */
  shrunk?: { trigger: string; run: number; missing: number; reader?: string };
  /** It is no record, but shows an MQTT message that has failed on its way to the store. */
  unkept?: true;
  /** A target may hold one of its writes, or another version of it, so no newer record takes its place. */
  inDoubt?: true;
  /** It has sent idempotency keys that were not recorded, so its calls get no others. */
  keepsKeys?: true;
  /** It has made a write and has not ended with that. Cancelling its run does not withdraw it. */
  hasWritten?: true;
  /** So has its parent, or one above that. A changed flow may bring this one to the same write. */
  parentHasWritten?: true;
  /** A bulk action has made it. */
  inBulk?: true;
  /** The target at which its attempts were used up. */
  failedAt?: string;
  /** It has `Lack` rows: the cause of its case and, while it only waits, when that is opened. */
  lacking?: { cause: CaseCause; until?: number };
  /** Oldest first. */
  interventions?: Intervention[];
  /** As on its arrival. */
  cancels?: StepName[];
  checkpoint?: Checkpoint;
  /** By the step's id, in the order in which they were first reached. */
  steps?: Record<string, StepHistory>;
  /** By their name and value. */
  signals?: Record<string, UsedSignals>;
  /** The work before a step has failed after it. That becomes a case at the next step, or at the end. */
  lateFailure?: CaseCause;
}

/** A copy of its own, to be changed. */
export const copyOfDetail = ({ detail }: Pick<Operation, 'detail'>): OperationDetail =>
  detail === null ? {} : (JSON.parse(detail) as OperationDetail);

const NO_DETAIL = Object.freeze({});
const MOST_PARSED = 1000;
const LONGEST_PARSED = 2000;
const parsedDetails = new Map<string, Readonly<OperationDetail>>();

/** A commit asks for an operation's many times, so the answer is shared, and frozen. */
export function detailOf(operation: Pick<Operation, 'detail'>): Readonly<OperationDetail> {
  const { detail } = operation;
  if (detail === null) return NO_DETAIL;
  let parsed = parsedDetails.get(detail);
  if (parsed) return parsed;
  if (parsedDetails.size >= MOST_PARSED) parsedDetails.clear();
  parsed = deepFreeze(copyOfDetail(operation));
  if (detail.length <= LONGEST_PARSED) parsedDetails.set(detail, parsed);
  return parsed;
}

/** A flow may give the same word as its reason. */
export const isDuplicate = ({ reason, attempts }: Operation): boolean => reason === 'duplicate' && attempts === 0;

/** Unset also if it was cancelled with its run. */
export const cancellationOf = (operation: Operation): Intervention | undefined =>
  operation.reason === 'cancelled'
    ? detailOf(operation).interventions?.find(({ action }) => action === 'cancelled')
    : undefined;

/** Of a dispatch's operation: the one output that is still to get its record, if the others have got it. */
export const pendingOutputOf = (operation: Operation): string | undefined =>
  operation.attempts > 0 ? (operation.output ?? undefined) : detailOf(operation).pendingOutput;

/** The id of the body that its next attempt begins with. */
export const attemptBodyOf = (operation: Operation): number => detailOf(operation).checkpoint?.body ?? operation.body;

/** The signal that its next attempt begins with. */
export const signalOf = (operation: Operation): Checkpoint['signal'] => detailOf(operation).checkpoint?.signal;

/** Its attempts since its last step. */
export const attemptsAtStep = (operation: Operation): number =>
  operation.attempts - (detailOf(operation).checkpoint?.after ?? 0);

export const sequenceOf = ({ sequence, id }: Pick<Operation, 'sequence' | 'id'>): number => sequence ?? id;

export const firstArrivalOf = ({ firstAt, createdAt }: Operation): number => firstAt ?? createdAt;
