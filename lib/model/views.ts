// The bodies of the HTTP API's responses, each as a schema and the type that follows from it. Times are ISO 8601 text;
// sentences are in the language that the request asked for. Browser code imports only the types.
import { Type, type Static, type TArray, type TObject, type TSchema, type TUnsafe } from '@sinclair/typebox';
import { BULK_ACTIONS, BULK_STATUSES } from './bulk';
import {
  about,
  ANY,
  COUNT,
  either,
  FLAG,
  ID,
  listOf,
  OBJECT,
  objectOf,
  oneOf,
  orNull,
  shape,
  stringOf,
  TEXT,
  TIME,
} from './json-schema';
import { PERMISSIONS } from './permissions';
import type { Condition, Finding, Found, RuleVerdict } from './rules';
import { CASE_STATUSES, STATUSES, type Status, type TrailEntry } from './work';

const OUTCOMES = ['completed', 'skipped', 'retry', 'clarify', 'failed', 'unknown'] as const;
const ERROR_CLASS = oneOf(['data', 'routing', 'target', 'flow', 'system']);
const NODE_NAME = shape({ id: TEXT, type: TEXT, name: Type.Optional(TEXT) });
const REPLY = shape({ status: either('integer', 'string'), text: TEXT });
const ON_ROUTE = { route: TEXT, routeName: TEXT };
const TIMES = { createdAt: TIME, updatedAt: TIME };
const NEXT = orNull(ID);
const COUNTS = shape(Object.fromEntries(STATUSES.map((status) => [status, COUNT])) as Record<Status, typeof COUNT>, {
  title: 'Counts',
});

export const CURSOR = either('string', 'number', 'null');
export const RUN_TYPE = oneOf(['full', 'incremental', 'keys']);

/** One page of a list. Pass `next` as `before` to get the following page. */
export type Page<Item> = Static<ReturnType<typeof pageOf<TUnsafe<Item>>>>;
export const pageOf = <Item extends TSchema>(item: Item): TObject<{ items: TArray<Item>; next: typeof NEXT }> =>
  shape({ items: listOf(item), next: NEXT });

export type ErrorView = Static<typeof ERROR>;
export const ERROR = shape({ code: TEXT, message: TEXT }, { title: 'Error' });

export type SessionView = Static<typeof SESSION>;
export const SESSION = shape({
  user: orNull(TEXT),
  /** Whether Node-RED asks for a login at all. */
  login: FLAG,
  permissions: listOf(oneOf(PERMISSIONS)),
});

export type RouteName = Static<typeof ROUTE_NAME>;
const ROUTE_NAME = shape({ id: TEXT, name: TEXT, kind: oneOf(['dispatch', 'route']) });

export type SummaryView = Static<typeof SUMMARY>;
export const SUMMARY = shape({
  routes: listOf(ROUTE_NAME),
  operations: Type.Optional(COUNTS),
  openCases: Type.Optional(COUNT),
});

export type OperationView = Static<typeof OPERATION>;
export const OPERATION = shape(
  {
    id: ID,
    ...ON_ROUTE,
    status: oneOf(STATUSES),
    reason: orNull(TEXT),
    key: orNull(TEXT),
    run: orNull(ID),
    parent: orNull(ID),
    rule: orNull(TEXT),
    ruleName: orNull(TEXT),
    attempts: COUNT,
    case: orNull(ID),
    nextAttemptAt: orNull(TIME),
    ...TIMES,
  },
  { title: 'Operation' },
);

/** A stored message, with secrets masked. */
export type RecordView = Static<typeof RECORD>;
const RECORD = shape(
  {
    payload: ANY,
    /** `bytes` is a payload that is not text, given in base64. */
    format: oneOf(['json', 'xml', 'text', 'bytes']),
    headers: objectOf<Record<string, string>>(),
    properties: OBJECT,
  },
  { title: 'Record' },
);

const NODE_CALL = shape({
  node: NODE_NAME,
  status: either('integer', 'string', 'null'),
  duration: COUNT,
  reply: orNull(TEXT),
  outcome: oneOf(['succeeded', 'failed', 'unfinished']),
});

export type AttemptView = Static<typeof ATTEMPT>;
const ATTEMPT = shape({
  attempt: COUNT,
  startedAt: TIME,
  endedAt: orNull(TIME),
  outcome: oneOf([...OUTCOMES, 'running']),
  error: orNull(shape({ ...ERROR.properties, class: ERROR_CLASS })),
  node: orNull(NODE_NAME),
  reply: orNull(REPLY),
  calls: listOf(NODE_CALL),
  omittedCalls: COUNT,
  /** The ids of the nodes that it reached. Empty for a success that made no call. */
  path: listOf(TEXT),
  snapshot: orNull(ID),
  late: orNull(shape({ at: TIME, outcome: oneOf(OUTCOMES), error: orNull(ERROR) })),
});

export type OperationDetailView = Static<typeof OPERATION_DETAIL>;
export const OPERATION_DETAIL = shape(
  {
    ...OPERATION.properties,
    record: RECORD,
    attemptLog: listOf(ATTEMPT),
    children: listOf(OPERATION),
    origin: orNull(ID),
    output: orNull(TEXT),
    idempotencyKey: TEXT,
    /** The earlier operation of the same key that this one waits for. */
    waitsFor: orNull(ID),
  },
  { title: 'OperationDetail' },
);

export type ChartView = Static<typeof CHART>;
export const CHART = shape({ stepSeconds: COUNT, buckets: listOf(shape({ at: TIME, counts: COUNTS })) });

const NEAR_MISS = shape(
  {
    rule: TEXT,
    condition: objectOf<Condition>(),
    found: listOf(shape({ type: stringOf<Found['type']>(), value: TEXT })),
    name: Type.Optional(TEXT),
  },
  { title: 'NearMiss' },
);

export type CaseView = Static<typeof CASE>;
export const CASE = shape(
  {
    id: ID,
    operation: ID,
    ...ON_ROUTE,
    key: orNull(TEXT),
    status: oneOf(CASE_STATUSES),
    cause: TEXT,
    /** Pass it as the filter `cause` to get the cases with the same cause. */
    group: TEXT,
    error: shape({ code: TEXT, class: ERROR_CLASS }),
    reply: orNull(REPLY),
    node: orNull(NODE_NAME),
    previous: orNull(ID),
    next: orNull(ID),
    reprocessedAs: orNull(ID),
    ...TIMES,
    nearMiss: Type.Optional(NEAR_MISS),
  },
  { title: 'Case' },
);

const TRAIL_ENTRY = shape({
  at: TIME,
  action: stringOf<TrailEntry['action']>(),
  case: ID,
  user: Type.Optional(TEXT),
  note: Type.Optional(TEXT),
  operation: Type.Optional(ID),
});

export type CaseDetailView = Static<typeof CASE_DETAIL>;
export const CASE_DETAIL = shape(
  {
    ...CASE.properties,
    record: RECORD,
    /** The record as edited for Reprocess. */
    edited: orNull(RECORD),
    /** What was done to this case and those it supersedes, oldest first. */
    trail: listOf(TRAIL_ENTRY),
  },
  { title: 'CaseDetail' },
);

export type CauseGroupView = Static<typeof CAUSE_GROUP>;
export const CAUSE_GROUP = shape(
  {
    group: TEXT,
    /** The newest case, from which `cause` and `nearMiss` are taken. */
    newest: ID,
    cause: TEXT,
    code: TEXT,
    ...ON_ROUTE,
    count: COUNT,
    firstAt: TIME,
    lastAt: TIME,
    /** Of unmatched messages. Its field and what was found there tell their groups apart. */
    nearMiss: Type.Optional(NEAR_MISS),
  },
  { title: 'CauseGroup' },
);

/** A bulk action on cases. A reprocess halts when a case fails for the same cause again. */
export type BulkView = Static<typeof BULK>;
export const BULK = shape(
  {
    id: ID,
    action: oneOf(BULK_ACTIONS),
    status: oneOf(BULK_STATUSES),
    total: COUNT,
    done: COUNT,
    passed: COUNT,
    /** Why it halted. */
    cause: orNull(TEXT),
  },
  { title: 'Bulk' },
);

export type RunView = Static<typeof RUN>;
export const RUN = shape(
  {
    id: ID,
    ...ON_ROUTE,
    type: RUN_TYPE,
    status: oneOf(['reading', 'processing', 'completed', 'failed']),
    counts: shape({ ...COUNTS.properties, total: COUNT, unchanged: COUNT }),
    startedBy: oneOf(['schedule', 'message', 'person']),
    user: orNull(TEXT),
    force: FLAG,
    since: CURSOR,
    missingKeys: listOf(TEXT),
    cancelled: FLAG,
    error: orNull(ERROR),
    startedAt: TIME,
    endedAt: orNull(TIME),
  },
  { title: 'Run' },
);

export type TriggerView = Static<typeof TRIGGER>;
const TRIGGER = shape({
  id: TEXT,
  name: TEXT,
  schedule: orNull(TEXT),
  timezone: TEXT,
  runType: oneOf(['full', 'incremental']),
  /** Whether it has a change filter, which incremental runs need. */
  incremental: FLAG,
  nextRunAt: orNull(TIME),
});

export type RouteView = Static<typeof ROUTE>;
export const ROUTE = shape(
  {
    ...ROUTE_NAME.properties,
    /** `gone`: deleted or disabled. `stopped`: it can start no attempts, for the reason in `problem`. */
    state: oneOf(['active', 'stopped', 'gone']),
    problem: orNull(TEXT),
    /** It is `stopped` because Node-RED does not run its flows, and goes on once they start. */
    flowsStopped: FLAG,
    /** What feeds it. */
    input: oneOf(['dispatch', 'trigger', 'messages']),
    triggers: listOf(TRIGGER),
    /** The types that `POST routes/:id/runs` accepts for it. */
    runTypes: listOf(RUN_TYPE),
    automation: FLAG,
    counts: COUNTS,
    backlog: COUNT,
    outage: orNull(shape({ since: TIME, cause: orNull(TEXT) })),
    /** How many operations wait for another attempt, and why the last attempt to fail did so. */
    retrying: orNull(shape({ count: COUNT, cause: orNull(TEXT) })),
    cursor: CURSOR,
    lastRun: orNull(RUN),
    nextRunAt: orNull(TIME),
  },
  { title: 'Route' },
);

export type LookupView = Static<typeof LOOKUP>;
export const LOOKUP = shape({
  rule: orNull(TEXT),
  to: orNull(TEXT),
  /** The payload after the first selected rule's transforms. */
  payload: ANY,
  verdicts: listOf(objectOf<RuleVerdict>()),
  /** Why the message would become a case although, or before, a rule matched. */
  error: Type.Optional(ERROR),
  nearMiss: Type.Optional(NEAR_MISS),
});

export const RULE_CHECK = shape({
  findings: listOf(objectOf<Finding & { message: string }>()),
  unset: about('Names with no value in the environment', listOf(TEXT)),
});

/** A field of a payload, with one of its values. */
export type FieldChoice = Static<typeof FIELD>;
export const FIELD = shape({ field: TEXT, example: TEXT });
