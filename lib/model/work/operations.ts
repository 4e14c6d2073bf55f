// Operations and their attempts. Times are milliseconds since 1970.
import type { NearMiss } from '../config/rules';
import type { Problem } from '../problems/problem';
import type { UsedSignals } from './signals';
import type { Checkpoint, StepHistory, StepReached } from './steps';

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

/** Whether it waits for an attempt, as opposed to a time, a signal or a person. */
export const isWaiting = (status: Status): boolean => status === 'queued' || status === 'retrying';

/** Whether it will go on by itself, and is not running. */
export const isBacklog = (status: Status): boolean => isWaiting(status) || status === 'waiting';

/** Whether it rests at a step, for a time, a signal or an approval. */
export const waitsAtStep = ({ status, reason }: Pick<Operation, 'status' | 'reason'>): boolean =>
  status === 'waiting' || (status === 'clarification' && reason === 'approval');

export const countWaiting = (counts: Counts): number =>
  counts.queued + counts.running + counts.retrying + counts.waiting;

/**
 * A route's queue has lanes, so that some work can be held while other work goes on. `suspect`: the process has died
 * during the operation's attempts. `manual`: a person started it. `retry`: it has had an attempt. `probe`: it tests the
 * target during an outage. `fresh`: any other.
 */
export const LANES = ['suspect', 'manual', 'retry', 'probe', 'fresh'] as const;
export type Lane = (typeof LANES)[number];

/** What is kept of a message. */
export interface StoredRecord {
  /** The id that the sender of that dispatch or route has given the request. */
  delivery?: { route: string; id: string; vouched?: true };
  /** JSON as an object, XML as text. A body that could not be read stays as it arrived. */
  payload: unknown;
  /** The request's headers, less credentials, with names in lower case. */
  headers: Record<string, string>;
  /** The request's path parameters and query, less credentials. */
  request?: { params: Record<string, unknown>; query: Record<string, unknown> };
  /** The message's other properties. */
  properties: Record<string, unknown>;
  /** What the sender said the payload is. It is kept only while the payload is unread. */
  contentType?: string;
  /** The format whose result is this payload, where that is text and must not be taken for JSON or XML. */
  readAs?: 'json' | 'text';
  /** The route that split it out of a request or a page, and so does not split it again. */
  splitBy?: string;
  /** Its position among the records of one request, such as `#3#0`. They all share the request's headers. */
  position?: string;
  /** It says that the source no longer has the record of this key. */
  deleted?: string;
  /** Of a message that has waited at a step: the payload of its signal. */
  signal?: unknown;
  /** Of a message at a step: what the flow has made of its failures. */
  tracking?: object;
  /** The secrets of the records that it has come from, which stay masked under any name. No flow or view gets the list. */
  secrets?: string[];
  /** Of a batch of several teams, or an alert: whose data it holds. Only those who see all of them see it. */
  teams?: string[];
  /** What belongs to no team: a signal from a node without one, or all but the payload in a part of such a batch. */
  shared?: 'signal' | 'context';
}

export interface NodeName {
  id: string;
  type: string;
  name?: string;
}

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
   * The id of the operation as which its record first arrived, so a higher age is a newer record. Children and
   * replacements inherit it. It is null for an operation that arrived before format 3, whose age is its own id.
   */
  age: number | null;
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
  /** 1 while it is in its key queue, where `nextInLine` is the operation after it. */
  inLine: 0 | 1;
  nextInLine: number | null;
  /** Its lane in the route's queue, and when it is due. Null while it runs, has ended, or waits in its key queue. */
  lane: Lane | null;
  dueAt: number | null;
  /** 1 if it stands for its record in History. 0 if another has replaced it, or it is a dispatch that only handed over. */
  listed: 0 | 1;
  /** An `OperationDetail` as JSON. Most operations have none. */
  detail: string | null;
  /** The snapshot that it arrived under or, once begun, that its last attempt ran under. */
  snapshot: number | null;
  createdAt: number;
  /** The last change of status. For a running operation, the start of the attempt. */
  updatedAt: number;
}

export interface OperationDetail {
  /** Set on the operation that Resend has made, which is `operation`, and on its children and replacements. */
  resend?: Actor & { operation: number; wasCompleted?: boolean };
  /** The id of the operation that the last edit of its record has made. */
  editedAs?: number;
  /** Of a dispatch: the output that an operation which this one replaces has tried to hand over to. */
  pendingOutput?: string;
  /** Other work was dropped in its favour, so cancelling its run does not withdraw it. */
  reliedOn?: true;
  /** The id of the `SourceKey` that follows it, if that is not the one of its business key. */
  sourceKey?: string;
  deletion?: true;
  /** A Join has made its record of several operations', of which its parent is only the last. */
  joined?: true;
  /** Its record is an alert from these clarification nodes, which are not told of its cases. */
  alertOf?: string[];
  /** It is no record, but stands for a full run of this trigger that has missed too many. */
  shrunk?: { trigger: string; run: number; missing: number; reader?: string };
  /** It is no record, but shows an MQTT message that has failed on its way to the store. */
  unkept?: true;
  checkpoint?: Checkpoint;
  /** By the step's id, in the order in which they were first reached. */
  steps?: Record<string, StepHistory>;
  /** By their name and value. */
  signals?: Record<string, UsedSignals>;
  /** The work before a step has failed after it. That becomes a case at the next step, or at the end. */
  lateFailure?: CaseCause;
}

export const detailOf = ({ detail }: Pick<Operation, 'detail'>): OperationDetail =>
  detail === null ? {} : (JSON.parse(detail) as OperationDetail);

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

export const ageOf = ({ age, id }: Pick<Operation, 'age' | 'id'>): number => age ?? id;

/** How an attempt ends. `unknown` is an interruption: the target may or may not have acted. */
export type Outcome = 'completed' | 'skipped' | 'retry' | 'clarify' | 'failed' | 'unknown';

/** One message's pass through a node that acts outside the flow, such as HTTP Request. */
export interface NodeCall {
  node: NodeName;
  /** The HTTP status, return code or error code, where there is one. */
  status: number | string | null;
  /** In milliseconds. For an unfinished call, until the attempt ended. */
  duration: number;
  /** The start of the reply, or of the error. */
  reply: string | null;
  outcome: 'succeeded' | 'failed' | 'unfinished';
  /** `reply` is this record's own result in a batch. */
  isOwnResult?: true;
}

/** What an attempt did on its way through the flow. */
export interface Activity {
  /** In the order in which they began. */
  calls?: NodeCall[];
  /** How many further calls were made and not kept. */
  omittedCalls?: number;
  /** The ids of the nodes that its messages reached. */
  path?: string[];
  /** The lowest and highest id of the operations that it has shared a batch, and so its replies, with. */
  batch?: [number, number];
  /** A dispatch's attempt has brought the message to a route. */
  handedOver?: true;
  /** The teams whose data its replies may quote, if that is not only its route's. */
  teams?: string[];
}

export interface Result extends Activity {
  /** It quotes nothing but this record's own result in a batch. */
  isOwnResult?: true;
  outcome: Outcome;
  /** The flow's own word for `skipped` and `failed`. */
  reason?: string;
  problem?: Problem;
  /** The node that failed. */
  node?: NodeName;
  /** The result node that skipped the record. */
  skippedBy?: NodeName;
  /** The target's reply, where it refused. */
  reply?: { status: number | string; text: string };
  /** The target asked not to be called again for this many milliseconds. */
  retryAfter?: number;
  /** With `completed`: the operation goes on from there. */
  step?: StepReached;
  /** The words of the problem that stem from the record. They are not stored, and only keep its case in its group. */
  recordWords?: string[];
}

/** An attempt that has ended. */
export interface Attempt {
  operation: number;
  number: number;
  startedAt: number;
  endedAt: number;
  outcome: Outcome;
  snapshot: number | null;
  /** The rest of its result, and a result that came too late to count. */
  detail: (Omit<Result, 'outcome'> & { late?: Result & { at: number } }) | null;
  /** The encoded payload that reached the result node, kept only for a caller who waits for it. */
  output: string | null;
}

/** Why an operation needs a person. */
export interface CaseCause extends Pick<Result, 'reply' | 'node' | 'recordWords'> {
  problem: Problem;
  nearMiss?: NearMiss;
}

/** Who acts on a case, and why. */
export interface Actor {
  user?: string;
  note?: string;
}
