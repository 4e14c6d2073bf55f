import type { Static } from '@sinclair/typebox';
import { COUNT, ID, listOf, oneOf, orNull, shape, TEXT, TIME } from '../json-schema';
import { STATUSES } from '../work';
import { FIELDS, ON_ROUTE } from './common';

export type ErasureResultView = Static<typeof ERASURE_RESULT>;
export const ERASURE_RESULT = shape(
  {
    operations: COUNT,
    cases: COUNT,
    /** Signals, and what routes remember of the key after its operations have gone. */
    others: COUNT,
    /** In a preview: whose records they are. About 100 are named. */
    records: listOf(shape({ ...ON_ROUTE, key: orNull(TEXT), fields: FIELDS })),
    /** The work that has not ended, and is left alone with the operations that it needs. At most 100 are named. */
    unfinished: listOf(shape({ operation: ID, ...ON_ROUTE, status: oneOf(STATUSES), case: orNull(ID) })),
    /** All operations that are left: those, and copies on routes that the caller may not erase from. */
    left: COUNT,
    /** Pass it on from a preview, and nothing is erased that has arrived since. */
    upTo: COUNT,
  },
  { title: 'ErasureResult' },
);

export type ErasureView = Static<typeof ERASURE>;
export const ERASURE = shape(
  { id: ID, at: TIME, user: orNull(TEXT), note: orNull(TEXT), operations: COUNT, cases: COUNT },
  { title: 'Erasure' },
);
