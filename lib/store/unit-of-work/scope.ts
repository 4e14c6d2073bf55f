// A write transaction with a scope takes only some locks, and runs beside those that have taken others. One that
// turns out to need more is rolled back, and repeated with the whole store locked.

export interface Scope {
  /** A route's or a connection's lock is named by its id. */
  locks: string[];
  /** The most operations that it will create. */
  operations: number;
}

/** The ids and the arrival time for the operations that a transaction with a scope creates. */
export interface Reservation {
  lastId: number;
  clock: number;
}

export class OutOfScope extends Error {}

/** For a row that is reached only through its route, run or operation, and so is under the lock of that. */
export const THROUGH_OWNER = '';

/** `lock` protects a row that is read or added. Without one, only the lock on the whole store does. */
export function checkScope({ locks }: Scope, lock: string | undefined): void {
  if (lock === undefined || (lock !== THROUGH_OWNER && !locks.includes(lock))) throw new OutOfScope();
}
