// The views of lib/model/views.ts as JSON Schema, for openapi.json. The tests hold every answer against them.
import { CASE_STATUSES, STATUSES } from '../../model/work';
import { ANY, COUNT, FLAG, ID, listOf, OBJECT, oneOf, orNull, shape, TEXT, TIME, type Schema } from '../schema';

/** OpenAPI lists a schema that has a title once, among its components. */
const titled = (title: string, schema: Schema): Schema => ({ title, ...schema });

const someId = orNull(ID);
const someText = orNull(TEXT);
const someTime = orNull(TIME);
const marker = { type: ['string', 'number', 'null'] };
const errorClass = oneOf(['data', 'routing', 'target', 'flow', 'system']);
const outcomes = ['completed', 'skipped', 'retry', 'clarify', 'failed', 'unknown'];
const onRoute = { route: TEXT, routeName: TEXT };
const times = { createdAt: TIME, updatedAt: TIME };
const counts = Object.fromEntries(STATUSES.map((status) => [status, COUNT]));
const nodeName = shape({ id: TEXT, type: TEXT }, { name: TEXT });
const node = orNull(nodeName);
const reply = orNull(shape({ status: { type: ['integer', 'string'] }, text: TEXT }));
const found = listOf(shape({ type: TEXT, value: TEXT }));
const routeName = { id: TEXT, name: TEXT, kind: oneOf(['dispatch', 'route']) };

export const RUN_TYPE = oneOf(['full', 'incremental', 'keys']);
export const ERROR = titled('Error', shape({ code: TEXT, message: TEXT }));
export const COUNTS = titled('Counts', shape(counts));
export const NEAR_MISS = titled('NearMiss', shape({ rule: TEXT, condition: OBJECT, found }, { name: TEXT }));
export const ROUTE_NAME = shape(routeName);

const RECORD = titled(
  'Record',
  shape({ payload: ANY, format: oneOf(['json', 'xml', 'text', 'bytes']), headers: OBJECT, properties: OBJECT }),
);

const operation = {
  id: ID,
  ...onRoute,
  status: oneOf(STATUSES),
  reason: someText,
  key: someText,
  run: someId,
  parent: someId,
  rule: someText,
  ruleName: someText,
  attempts: COUNT,
  case: someId,
  nextAttemptAt: someTime,
  ...times,
};
export const OPERATION = titled('Operation', shape(operation));

const call = shape({
  node: nodeName,
  status: { type: ['integer', 'string', 'null'] },
  duration: COUNT,
  reply: someText,
  outcome: oneOf(['succeeded', 'failed', 'unfinished']),
});

const attempt = shape({
  attempt: COUNT,
  startedAt: TIME,
  endedAt: someTime,
  outcome: oneOf([...outcomes, 'running']),
  error: orNull(shape({ code: TEXT, message: TEXT, class: errorClass })),
  node,
  reply,
  calls: listOf(call),
  omittedCalls: COUNT,
  path: listOf(TEXT),
  snapshot: someId,
  late: orNull(shape({ at: TIME, outcome: oneOf(outcomes), error: orNull(ERROR) })),
});

export const OPERATION_DETAIL = titled(
  'OperationDetail',
  shape({
    ...operation,
    record: RECORD,
    attemptLog: listOf(attempt),
    children: listOf(OPERATION),
    origin: someId,
    output: someText,
    idempotencyKey: TEXT,
    waitsFor: someId,
  }),
);

const item = {
  id: ID,
  operation: ID,
  ...onRoute,
  key: someText,
  status: oneOf(CASE_STATUSES),
  cause: TEXT,
  group: TEXT,
  error: shape({ code: TEXT, class: errorClass }),
  reply,
  node,
  previous: someId,
  next: someId,
  reprocessedAs: someId,
  ...times,
};
const trail = listOf(shape({ at: TIME, action: TEXT, case: ID }, { user: TEXT, note: TEXT, operation: ID }));
export const CASE = titled('Case', shape(item, { nearMiss: NEAR_MISS }));
export const CASE_DETAIL = titled(
  'CaseDetail',
  shape({ ...item, record: RECORD, edited: orNull(RECORD), trail }, { nearMiss: NEAR_MISS }),
);

export const CAUSE_GROUP = titled(
  'CauseGroup',
  shape(
    { group: TEXT, newest: ID, cause: TEXT, code: TEXT, ...onRoute, count: COUNT, firstAt: TIME, lastAt: TIME },
    { nearMiss: NEAR_MISS },
  ),
);

export const BULK = titled(
  'Bulk',
  shape({
    id: ID,
    action: oneOf(['reprocess', 'close']),
    status: oneOf(['running', 'completed', 'halted']),
    total: COUNT,
    done: COUNT,
    passed: COUNT,
    cause: someText,
  }),
);

export const RUN = titled(
  'Run',
  shape({
    id: ID,
    ...onRoute,
    type: RUN_TYPE,
    status: oneOf(['reading', 'processing', 'completed', 'failed']),
    counts: shape({ ...counts, total: COUNT, unchanged: COUNT }),
    startedBy: oneOf(['schedule', 'message', 'person']),
    user: someText,
    force: FLAG,
    since: marker,
    missingKeys: listOf(TEXT),
    cancelled: FLAG,
    error: orNull(ERROR),
    startedAt: TIME,
    endedAt: someTime,
  }),
);

const trigger = shape({
  id: TEXT,
  name: TEXT,
  schedule: someText,
  timezone: TEXT,
  runType: oneOf(['full', 'incremental']),
  incremental: FLAG,
  nextRunAt: someTime,
});

export const ROUTE_STATE = titled(
  'Route',
  shape({
    ...routeName,
    state: oneOf(['active', 'stopped', 'gone']),
    problem: someText,
    input: oneOf(['dispatch', 'trigger', 'messages']),
    triggers: listOf(trigger),
    runTypes: listOf(RUN_TYPE),
    automation: FLAG,
    counts: COUNTS,
    backlog: COUNT,
    outage: orNull(shape({ since: TIME, cause: someText })),
    cursor: marker,
    lastRun: orNull(RUN),
    nextRunAt: someTime,
  }),
);
