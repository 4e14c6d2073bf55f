import type { Static } from '@sinclair/typebox';
import { STATUSES } from '../../work/operations';
import { COUNT, FLAG, ID, listOf, oneOf, orNull, shape, TEXT, TIME } from '../json-schema';
import { FIELDS, ON_ROUTE, pageOf } from './common';

export type ErasedFilesView = Static<typeof ERASED_FILES>;
const ERASED_FILES = shape(
  {
    /** Whether what was erased can still be read in a SQLite store's files. Null for PostgreSQL, which has its own. */
    scrubbing: orNull(FLAG),
    /** The files beside the store that were kept after a fault. They hold records, and no erasure reaches them. */
    copies: listOf(TEXT),
  },
  { title: 'ErasedFiles' },
);

/** Each list names about 100 at most. */
export type ErasureResultView = Static<typeof ERASURE_RESULT>;
export const ERASURE_RESULT = shape(
  {
    operations: COUNT,
    cases: COUNT,
    /** Signals, what routes remember of a key, and runs and shrink cases that list it. */
    others: COUNT,
    /** In a preview: whose records they are. `unread` is the number of one that was found by its text. */
    records: listOf(shape({ ...ON_ROUTE, key: orNull(TEXT), fields: FIELDS, unread: orNull(ID) })),
    /** The work that has not ended, and is left alone with the operations that it needs. */
    unfinished: listOf(shape({ operation: ID, ...ON_ROUTE, status: oneOf(STATUSES), case: orNull(ID) })),
    /** Keys of the erased records under which there are others, which may be other people's and stay. */
    sharedKeys: listOf(shape({ ...ON_ROUTE, key: TEXT, operations: COUNT })),
    /** Records whose fields were never read, and whose text holds one of the person's values. They stay too. */
    doubtful: listOf(shape({ operation: ID, ...ON_ROUTE })),
    /** All operations that are left: those of the three lists, and copies on routes that the caller may not erase from. */
    left: COUNT,
    /** The part of `left` that is in `sharedKeys` and `doubtful`. */
    unsure: COUNT,
    /** Keys that stay until their deletion has been sent to the target, and are then erased with it. */
    keptKeys: listOf(shape({ ...ON_ROUTE, key: TEXT })),
    /** Pass it on from a preview, and nothing is erased that has arrived since. */
    upTo: COUNT,
    files: ERASED_FILES,
  },
  { title: 'ErasureResult' },
);

const ERASURE = shape(
  { id: ID, at: TIME, user: orNull(TEXT), note: orNull(TEXT), operations: COUNT, cases: COUNT },
  { title: 'Erasure' },
);

export const ERASURES = shape({ ...pageOf(ERASURE).properties, files: ERASED_FILES });
