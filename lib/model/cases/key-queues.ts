/** The records that wait behind a case are counted up to this number. */
export const MOST_COUNTED_BEHIND = 500;
