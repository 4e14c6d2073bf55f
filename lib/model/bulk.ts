import type { Problem } from './problem';

/** One action on many cases. */
export interface Bulk {
  id: number;
  action: 'reprocess' | 'close';
  status: 'running' | 'completed' | 'halted';
  total: number;
  /** Cases acted on so far. */
  done: number;
  /** Cases that were no longer open. */
  passed: number;
  /** Why it halted, and the case in which the same cause returned. */
  problem?: Problem;
  returnedIn?: number;
  /** One that has shown no sign of life by then was cut off. */
  aliveUntil: number;
}
