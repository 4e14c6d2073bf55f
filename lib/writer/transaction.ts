import type { StoreEvent } from '../model/cases/alerts';
import type { CommandName, InputOf, OutputOf } from '../model/protocol/commands';
import type { Commit } from '../model/protocol/commit';
import type { ExpectedRows } from '../store/unit-of-work/read-ahead';
import type { UnitOfWork } from '../store/unit-of-work/unit-of-work';

/** What a command works with. */
export interface Transaction extends Pick<Commit, 'maxWaiting' | 'snapshot'> {
  db: UnitOfWork;
  events: StoreEvent[];
}

/** What a command expects to work on. A wrong guess costs only time, since the unit of work checks it. */
export interface Footprint {
  /** They are read ahead, and the routes among them are locked. */
  rows: ExpectedRows;
  /** Besides those of its routes. */
  locks?: string[];
  /** How many operations it creates. */
  creates?: number;
  needsWholeStore?: boolean;
}

/**
 * A change to the store. `apply` refuses by throwing a ProblemError, and only before it has changed anything, since
 * the commands beside it share its transaction. `prepare` loads in bulk what they would otherwise load one by one.
 */
export interface Command<Name extends CommandName> {
  /** It works on the saved rows, and so comes before all other commands. */
  first?: true;
  /** A command that does not say needs the whole store. */
  touches?(input: InputOf<Name>): Footprint;
  prepare?(transaction: Transaction, inputs: InputOf<Name>[]): Promise<void>;
  apply(transaction: Transaction, input: InputOf<Name>): Promise<OutputOf<Name>>;
}
