// Clarification's responses.
import { Type, type Static } from '@sinclair/typebox';
import { BULK_ACTIONS, BULK_STATUSES } from '../bulk';
import { COUNT, ID, listOf, oneOf, orNull, shape, stringOf, TEXT, TIME } from '../json-schema';
import { CASE_STATUSES, type TrailEntry } from '../work';
import { ERROR_CLASS, FIELDS, NEAR_MISS, NODE_NAME, ON_ROUTE, RECORD, REPLY, TIMES } from './common';

export type CaseView = Static<typeof CASE>;
export const CASE = shape(
  {
    id: ID,
    operation: ID,
    ...ON_ROUTE,
    key: orNull(TEXT),
    fields: FIELDS,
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
  /** Of `resolved`: the record was not sent, but skipped for this reason. */
  skipped: Type.Optional(TEXT),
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
