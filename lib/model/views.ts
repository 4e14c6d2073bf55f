// What the HTTP API answers. Times are ISO 8601 text; sentences are in the language that the request asked for.
import type { Bulk } from './bulk';
import type { ProblemClass } from './problem';
import type { RunStatus, RunType } from './routes';
import type { NearMiss, RuleVerdict } from './rules';
import type { CaseStatus, Counts, NodeCall, NodeName, Outcome, Result, Status, TrailEntry } from './work';

export interface Page<Item> {
  items: Item[];
  /** Pass it as `before` to get the next page. */
  next: number | null;
}

export interface ErrorView {
  code: string;
  message: string;
}

export interface SessionView {
  user: string | null;
  /** Whether Node-RED asks for a login at all. */
  login: boolean;
  permissions: string[];
}

export interface RouteName {
  id: string;
  name: string;
  kind: 'dispatch' | 'route';
}

export interface SummaryView {
  operations?: Counts;
  openCases?: number;
  routes: RouteName[];
}

export interface OperationView {
  id: number;
  route: string;
  routeName: string;
  status: Status;
  reason: string | null;
  key: string | null;
  run: number | null;
  parent: number | null;
  rule: string | null;
  ruleName: string | null;
  attempts: number;
  case: number | null;
  nextAttemptAt: string | null;
  createdAt: string;
  updatedAt: string;
}

/** A stored message, with secrets masked. */
export interface RecordView {
  payload: unknown;
  /** `bytes` is a payload that is not text, given in base64. */
  format: 'json' | 'xml' | 'text' | 'bytes';
  headers: Record<string, string>;
  properties: Record<string, unknown>;
}

export interface AttemptView {
  attempt: number;
  startedAt: string;
  endedAt: string | null;
  outcome: Outcome | 'running';
  error: (ErrorView & { class: ProblemClass }) | null;
  node: NodeName | null;
  reply: Result['reply'] | null;
  calls: NodeCall[];
  omittedCalls: number;
  /** The ids of the nodes that it reached. Empty for a success that made no call. */
  path: string[];
  snapshot: number | null;
  late: { at: string; outcome: Outcome; error: ErrorView | null } | null;
}

export interface OperationDetailView extends OperationView {
  record: RecordView;
  attemptLog: AttemptView[];
  children: OperationView[];
  origin: number | null;
  output: string | null;
  idempotencyKey: string;
  /** The earlier operation of the same key that this one waits for. */
  waitsFor: number | null;
}

export interface ChartView {
  stepSeconds: number;
  buckets: { at: string; counts: Counts }[];
}

export interface CaseView {
  id: number;
  operation: number;
  route: string;
  routeName: string;
  key: string | null;
  status: CaseStatus;
  cause: string;
  /** Pass it as the filter `cause` to get the cases with the same cause. */
  group: string;
  error: { code: string; class: ProblemClass };
  reply: Result['reply'] | null;
  node: NodeName | null;
  nearMiss?: NearMiss;
  previous: number | null;
  next: number | null;
  reprocessedAs: number | null;
  createdAt: string;
  updatedAt: string;
}

export interface CaseDetailView extends CaseView {
  record: RecordView;
  /** The record as edited for Reprocess. */
  edited: RecordView | null;
  /** What was done to this case and those it supersedes, oldest first. */
  trail: (Omit<TrailEntry, 'at'> & { at: string; case: number })[];
}

export interface CauseGroupView {
  group: string;
  /** The newest case and its cause stand for the group. */
  newest: number;
  cause: string;
  /** Of unmatched messages. Its field and what was found there tell their groups apart. */
  nearMiss?: NearMiss;
  code: string;
  route: string;
  routeName: string;
  count: number;
  firstAt: string;
  lastAt: string;
}

/** A bulk action on cases. A reprocess halts when the same cause returns. */
export interface BulkView extends Pick<Bulk, 'id' | 'action' | 'status' | 'total' | 'done' | 'passed'> {
  /** Why it halted. */
  cause: string | null;
}

export interface TriggerView {
  id: string;
  name: string;
  schedule: string | null;
  timezone: string;
  runType: 'full' | 'incremental';
  /** Whether it has a change filter, which incremental runs need. */
  incremental: boolean;
  nextRunAt: string | null;
}

export interface RouteView extends RouteName {
  /** `gone`: deleted or disabled. `stopped`: it can start no attempts, for the reason in `problem`. */
  state: 'active' | 'stopped' | 'gone';
  problem: string | null;
  /** What feeds it. */
  input: 'dispatch' | 'trigger' | 'messages';
  triggers: TriggerView[];
  /** The types that `POST routes/:id/runs` accepts for it. */
  runTypes: RunType[];
  automation: boolean;
  counts: Counts;
  backlog: number;
  outage: { since: string; cause: string | null } | null;
  cursor: string | number | null;
  lastRun: RunView | null;
  nextRunAt: string | null;
}

export interface RunView {
  id: number;
  route: string;
  routeName: string;
  type: RunType;
  status: RunStatus;
  counts: Counts & { total: number; unchanged: number };
  startedBy: 'schedule' | 'message' | 'person';
  user: string | null;
  force: boolean;
  since: string | number | null;
  missingKeys: string[];
  cancelled: boolean;
  error: ErrorView | null;
  startedAt: string;
  endedAt: string | null;
}

export interface LookupView {
  rule: string | null;
  to: string | null;
  /** The payload after the first selected rule's transforms. */
  payload: unknown;
  verdicts: RuleVerdict[];
  /** Why the message would become a case although, or before, a rule matched. */
  error?: ErrorView;
  nearMiss?: NearMiss;
}
