// Recorded writes, as cases and History show them.
import { Type, type Static } from '@sinclair/typebox';
import { COUNT, oneOf, orNull, shape, TEXT, TIME } from '../json-schema';

/** Masked, and with the start of a long body. */
export const REQUEST = shape(
  { method: TEXT, url: TEXT, headers: Type.Optional(TEXT), body: orNull(TEXT) },
  { title: 'Request' },
);

export type WriteView = Static<typeof WRITE>;
export const WRITE = shape(
  {
    id: TEXT,
    /** The id and name of its node. */
    node: TEXT,
    name: TEXT,
    /** `unknown` has left, and has no answer. `unclear` has one that is neither a success nor a clear refusal. */
    status: oneOf(['succeeded', 'failed', 'unknown', 'unclear']),
    sentAt: TIME,
    idempotencyKey: TEXT,
    /** Who has said that it arrived, where no answer came. */
    confirmedBy: orNull(oneOf(['check', 'person'])),
    /** These three are null for those who may not see all of a batch. */
    request: orNull(REQUEST),
    reply: orNull(shape({ status: COUNT, text: TEXT })),
    /** What the flow would send in its place, after an edit or a move. */
    wanted: orNull(REQUEST),
  },
  { title: 'Write' },
);
