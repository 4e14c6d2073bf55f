import type { Outage } from '../model/routes';
import type { Case } from '../model/work';
import type { Ledger } from '../store/ledger';

/** Something that a person may want to hear of. It is announced after its commit, by the instance that made it. */
export type Announcement =
  { kind: 'case'; item: Case } | { kind: 'outage'; route: string; outage: Outage; ended?: 'recovered' | 'expired' };

/** What a command works with. */
export interface Transaction {
  ledger: Ledger;
  announcements: Announcement[];
  maxWaiting: number;
  /** The active snapshot of the instance that commits. */
  snapshot: number | null;
}

/**
 * A change to the store. `apply` refuses by throwing a ProblemError, and only before it has changed anything, since
 * the commands beside it share its transaction. `prepare` loads in bulk what they would otherwise load one by one.
 */
export interface Command<Input, Output> {
  prepare?(transaction: Transaction, inputs: Input[]): Promise<void>;
  apply(transaction: Transaction, input: Input): Promise<Output>;
}
