import type { Problem } from '../../model/problems/problem';
import type { Result } from '../../model/work/attempts';

/** What one attempt has had to do with one target. */
export interface Visit {
  /** How many of its requests have left, and how many of those have no answer yet. */
  sent: number;
  open: number;
  /** One has got a success or a refusal. */
  isAnswered?: boolean;
  /** The last failure that is worth a retry. */
  failure?: Result;
  /** A request was not let through. */
  heldBy?: Problem;
}
