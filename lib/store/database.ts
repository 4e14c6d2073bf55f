// The port that each database implements. Everything else in the store is written once.
import type { ScrubState } from '../model/cases/erasure';
import type { Problem } from '../model/problems/problem';
import type { Lane, Operation } from '../model/work/operations';
import type { Statement } from './bulk';
import type { Sql, Tables } from './tables';
import type { Reservation, Scope } from './unit-of-work/scope';

/** An entry in the queue: an operation that waits in a lane of its route until `dueAt`. */
export type QueueEntry = Tables['tickets'];

/** An operation, with the start of its attempt. */
export type Running = Pick<Operation, 'id' | 'updatedAt'>;

/** Is shown the next operations of a lane, in order, and returns how many of them to take. */
export type Admit = (operations: number[]) => Promise<number>;

/**
 * Holds the ids of operations that wait for an attempt. One that can begin at once is never offered, but is held and
 * released like any other. Each call takes part in the caller's transaction.
 */
export interface Queue {
  /** An entry that is due at `now` or earlier may be placed behind all that are due already. */
  offer(tx: Sql, entries: QueueEntry[], now: number): Promise<void>;
  /**
   * Takes up to `limit` operations that are due, longest due first. Each must be released later. Those that `admit`
   * leaves keep their places.
   */
  take(tx: Sql, route: string, lane: Lane, limit: number, now: number, admit?: Admit): Promise<number[]>;
  /** Returns entries that were taken, and whose attempts have not begun, to the front of their lanes. */
  putBack(tx: Sql, entries: QueueEntry[], now: number): Promise<void>;
  /** Is called before `offer` or `putBack` where one transaction releases an operation and offers it again. */
  release(tx: Sql, operations: number[]): Promise<void>;
  /** Makes all of a lane's entries due so many milliseconds earlier. */
  bringForward(tx: Sql, route: string, lane: Lane, by: number, now: number): Promise<void>;
  /** When the lane's next operation is due. */
  nextDue(tx: Sql, route: string, lane: Lane): Promise<number | undefined>;
  /** Notes that this process still works on `held`, and returns the operations whose worker is gone. */
  findLost(tx: Sql, held: Running[], now: number): Promise<number[]>;
}

export interface Dialect {
  name: 'sqlite' | 'postgres';
  idType: 'integer' | 'bigint';
  /** What follows `create table` for a table that is best stored in the order of its primary key. */
  clustered: string;
  /** How many rows one insert should carry, where each waits for the one before. */
  rowsPerStatement: number;
}

/** For a database that does not look after its own disk space. No call runs inside a transaction. */
export interface Space {
  /** Frees some of the space of deleted rows, and returns whether there is more. */
  shrink(): boolean;
  /**
   * Call it after each commit. In the background, it makes the removed rows unreadable in the files. With `atOnce`, a
   * short scrub has ended when it returns.
   */
  scrub(state: ScrubState, commit: { prunedBefore?: number; atOnce: boolean }): void;
  /** The last `due` for which that is done. */
  scrubbed(): number;
  /** Brings all commits into the main file, so that this alone is a whole store. */
  checkpoint(): void;
}

/** Takes a transaction's last statements, and sends them in one round trip with the commit. */
export type SendWithCommit = (statements: Iterable<Statement>) => void;

/** Where transactions with a scope reserve their ids and arrival times. */
export interface Sequences {
  /** The statement that makes them go on from there. Only a transaction on the whole store may send it. */
  set(lastId: number, clock: number): Statement;
}

export interface Database {
  readonly dialect: Dialect;
  readonly queue: Queue;
  readonly space?: Space;
  /** Only a database that has them heeds a scope. */
  readonly sequences?: Sequences;
  /** For reading. */
  readonly sql: Sql;
  /** The names of the files beside the store that were kept after a fault, and hold records. */
  copies?(): string[];
  /**
   * Runs `work` in a transaction, and resolves once its commit is on disk. No two such transactions overlap, in any
   * process, unless their scopes are apart. So what `work` has read stays true until it ends.
   *
   * `work` gets a reservation if only its scope is locked. If it then throws OutOfScope, it is run again without.
   *
   * Only a database across a network offers `sendWithCommit`, and calls `readAhead` while the transaction begins.
   */
  write<Value>(
    work: (tx: Sql, now: number, sendWithCommit?: SendWithCommit, reserved?: Reservation) => Promise<Value>,
    readAhead?: (tx: Sql) => Promise<void>,
    scope?: Scope,
  ): Promise<Value>;
  close(): Promise<void>;
}

export interface Driver {
  /** A writer creates and migrates the tables. `notify` is told of damage that it has recovered from. */
  open(location: string, role: 'writer' | 'reader', notify?: (notice: Problem) => void): Promise<Database>;
  /** Names the cause of an error that makes the database unusable for now. Any other error comes from one statement. */
  explain(error: unknown, location: string): Problem | undefined;
}
