import type { Announcement } from '../model/cases/alerts';
import type { Batch } from '../model/protocol/batch';
import type { CommandName, InputOf, OutputOf } from '../model/protocol/commands';
import type { Ledger } from '../store/ledger/ledger';

/** What a command works with. */
export interface Transaction extends Pick<Batch, 'maxWaiting' | 'snapshot'> {
  ledger: Ledger;
  announcements: Announcement[];
}

/**
 * A change to the store. `apply` refuses by throwing a ProblemError, and only before it has changed anything, since
 * the commands beside it share its transaction. `prepare` loads in bulk what they would otherwise load one by one.
 */
export interface Command<Name extends CommandName> {
  /** It works on the saved rows, and so comes before all other commands. */
  first?: true;
  prepare?(transaction: Transaction, inputs: InputOf<Name>[]): Promise<void>;
  apply(transaction: Transaction, input: InputOf<Name>): Promise<OutputOf<Name>>;
}
