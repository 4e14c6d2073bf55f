// A recording: one record, all that its flows were told about it, and all that they did. A test file holds one.
import { Type, type Static } from '@sinclair/typebox';
import { about, ANY, COUNT, FLAG, listOf, OBJECT, oneOf, orNull, shape, TEXT, TIME } from '../api/json-schema';

/** How many operations the record may have become. */
export const LARGEST_FAMILY = 500;

export type Named = Static<typeof NAMED>;
const NAMED = shape({ id: TEXT, name: TEXT });
const CONTENT = { json: Type.Optional(ANY), text: Type.Optional(TEXT) };

/** Where a call or wait stands on its message's way. Both are left out if no write or wait lies before it. */
export type Place = Pick<RecordedCall, 'after' | 'depth'>;
const PLACE = {
  after: Type.Optional(about('The writes, waits or further route right before it', listOf(NAMED))),
  depth: Type.Optional(about('How many writes and waits have followed one another before it', COUNT)),
};

export type RecordedRequest = Static<typeof REQUEST>;
const REQUEST = shape({
  method: TEXT,
  url: TEXT,
  headers: Type.Optional(OBJECT),
  signIn: Type.Optional(about('The headers and schemes by which it signs in', TEXT)),
  maskedFromRecord: Type.Optional(about('How many of its masked values stand openly in the record', COUNT)),
  ...CONTENT,
});

export type RecordedAnswer = Static<typeof REPLY>;
const REPLY = shape({
  status: Type.Integer({ minimum: 100, maximum: 999 }),
  headers: Type.Optional(OBJECT),
  ...CONTENT,
  base64: Type.Optional(TEXT),
});

export type RecordedConnection = Static<typeof CONNECTION>;
const CONNECTION = shape({
  ...NAMED.properties,
  url: about('The start of the request’s URL that may differ between environments', TEXT),
});

/** Without a request, it is a message at another node that acts, such as MQTT Out. */
export type RecordedCall = Static<typeof CALL>;
const CALL = shape({
  node: NAMED,
  connection: Type.Optional(CONNECTION),
  ...PLACE,
  request: Type.Optional(REQUEST),
  reply: Type.Optional(REPLY),
});

export type RecordedWait = Static<typeof WAIT>;
const WAIT = shape({
  step: NAMED,
  kind: oneOf(['time', 'signal', 'approval']),
  ...PLACE,
  seconds: Type.Optional(about('How long it lasts or, for a signal, may last', Type.Number())),
  isOpen: Type.Optional(about('The recording ends while it waits', FLAG)),
  signal: Type.Optional(shape({ name: TEXT, value: TEXT, payload: Type.Optional(ANY) })),
  approval: Type.Optional(shape({ by: orNull(TEXT), at: TEXT, note: orNull(TEXT) })),
});

/** How the flow has left one operation, whatever a person has done with it since. */
export type Ending = Static<typeof ENDING>;
const ENDING = shape({
  route: NAMED,
  key: Type.Optional(TEXT),
  outcome: oneOf(['completed', 'skipped', 'failed', 'clarify', 'retry', 'waiting']),
  reason: Type.Optional(about('The flow’s own word, the code of the cause, or the name of the step', TEXT)),
  explanation: Type.Optional(about('The cause in words. It is not compared.', TEXT)),
});

/** What only a run in a sandbox shows: masked values, a timer's time, and a replaced node's settings and message. */
export type Observation = Static<typeof OBSERVATION>;
const OBSERVATION = shape({
  kind: oneOf(['request', 'timer', 'settings', 'message']),
  node: NAMED,
  values: Type.Unsafe<Record<string, string>>({ type: 'object', additionalProperties: TEXT }),
});

export type Recording = Static<typeof RECORDING>;
export const RECORDING = shape({
  route: about('The dispatch or route at which the record arrives', NAMED),
  record: Type.Object({
    payload: Type.Optional(ANY),
    headers: Type.Optional(OBJECT),
    properties: Type.Optional(OBJECT),
  }),
  entries: listOf(shape({ table: TEXT, key: TEXT, value: orNull(TEXT) })),
  calls: listOf(CALL),
  waits: listOf(WAIT),
  clock: about(
    'When the work behind each route and step began, and how many milliseconds it took with its retries',
    listOf(shape({ node: TEXT, at: TIME, took: COUNT })),
  ),
  endings: Type.Array(ENDING, { minItems: 1 }),
  observed: Type.Optional(
    about('What the flows did beyond that. Values that may be secret are sealed.', listOf(OBSERVATION)),
  ),
});

export type TestFile = Static<typeof TEST_FILE>;
export const TEST_FILE = shape(
  {
    dispatchTest: Type.Unsafe<1>({ type: 'integer', enum: [1] }),
    name: TEXT,
    ignore: about('The fields of requests that are not compared', listOf(TEXT)),
    context: Type.Optional(
      about(
        'What context holds as the record arrives: `flow` on every tab, and `node` in every node',
        shape({ global: Type.Optional(OBJECT), flow: Type.Optional(OBJECT), node: Type.Optional(OBJECT) }),
      ),
    ),
    ...RECORDING.properties,
  },
  { title: 'TestFile' },
);

export const DIFFERENCE_KINDS = [
  'field',
  'unanswered',
  'repeated',
  'missing',
  'reached',
  'unreached',
  'setting',
  'wait',
  'order',
  'ending',
] as const;

/** Between a recording and what the flows do now. A value is left out where that side has none. */
export interface Difference {
  kind: (typeof DIFFERENCE_KINDS)[number];
  /** The name of the node. */
  node: string;
  /** Of an ending: the outcome and reason that it has now. */
  field?: string;
  expected?: string;
  actual?: string;
}
