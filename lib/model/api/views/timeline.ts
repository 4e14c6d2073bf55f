// One record's way through dispatches, routes and cases.
import { Type, type Static } from '@sinclair/typebox';
import type { TrailEntry } from '../../cases/cases';
import { STATUSES } from '../../work/operations';
import { FLAG, ID, listOf, oneOf, orNull, shape, stringOf, TEXT, TIME } from '../json-schema';
import { ON_ROUTE } from './common';
import { ATTEMPT, EXPLANATION, OPERATION } from './history';

/** When it happened, and to which operation. */
const PLACE = { at: TIME, operation: ID, ...ON_ROUTE, key: orNull(TEXT) };
const ACTOR = { user: Type.Optional(TEXT), note: Type.Optional(TEXT) };
const RULE = { rule: orNull(TEXT), ruleName: orNull(TEXT) };
const STATE = { status: oneOf(STATUSES), explanation: orNull(EXPLANATION) };

export type TimelineEvent = Static<typeof TIMELINE_EVENT>;
const TIMELINE_EVENT = Type.Union(
  [
    shape({ type: oneOf(['arrived']), ...PLACE, ...RULE, run: orNull(ID) }),
    /** A dispatch, an attempt or a reprocess has brought it to this route. */
    shape({ type: oneOf(['routed']), ...PLACE, ...RULE }),
    /** Reprocessed at its dispatch, it has met another rule than before. */
    shape({ type: oneOf(['matched']), ...PLACE, ...RULE }),
    /** It was moved here with a backlog. The move of a case is in that case's trail. */
    shape({ type: oneOf(['moved']), ...PLACE }),
    shape({ type: oneOf(['resent']), ...PLACE, ...ACTOR }),
    shape({ type: oneOf(['released']), ...PLACE, ...ACTOR }),
    /** `by` is the newer operation that has met a step's `cancelWhen`. */
    shape({ type: oneOf(['cancelled']), ...PLACE, ...ACTOR, by: Type.Optional(ID) }),
    shape({ type: oneOf(['attempt']), ...PLACE, attempt: ATTEMPT }),
    shape({
      type: oneOf(['case']),
      ...PLACE,
      ...ACTOR,
      case: ID,
      /** Of the case's cause. */
      code: TEXT,
      action: stringOf<TrailEntry['action']>(),
      /** Of `assigned`. */
      to: Type.Optional(orNull(TEXT)),
      /** Of `opened`. */
      cause: Type.Optional(TEXT),
      /** The operation that the action made. */
      replacement: Type.Optional(ID),
      /** Of `resolved`: the record was not sent, but skipped for this reason. */
      skipped: Type.Optional(TEXT),
    }),
    shape({ type: oneOf(['ended']), ...PLACE, ...STATE }),
    /** It is queued, or waits for a retry or at a step. These come last. */
    shape({ type: oneOf(['pending']), ...PLACE, ...STATE, nextAttemptAt: orNull(TIME), waitsUntil: orNull(TIME) }),
  ],
  { title: 'TimelineEvent' },
);

export type TimelineView = Static<typeof TIMELINE>;
export const TIMELINE = shape({
  /** Oldest first. */
  events: listOf(TIMELINE_EVENT),
  /** The operations that stand for the record now. */
  current: listOf(OPERATION),
  /** Whether some operations or attempts were left out, or are no longer kept. */
  partial: FLAG,
  /** It has come through a dispatch or route that the caller does not see. */
  beginsElsewhere: FLAG,
});
