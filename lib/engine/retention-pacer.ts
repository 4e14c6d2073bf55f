// Paces retention: one small prune a second, and one in every commit while it is behind.
import type { Committed, PruneRequest } from '../model/batch';

const DAY = 86_400_000;
const PAUSE = 900;
const OPERATIONS_PER_PRUNE = 200;

export class RetentionPacer {
  private dueAt = 0;
  private created = 0;

  constructor(private readonly retentionDays: number) {}

  /**
   * The request for the commit that is about to leave, if one is due. If that commit fails, it is not sent again early.
   */
  nextRequest(): PruneRequest | undefined {
    const now = performance.now();
    if (now < this.dueAt) return undefined;
    this.dueAt = now + PAUSE;
    // Prune more operations than the last commit created, so that pruning keeps up under any load.
    return { retention: this.retentionDays * DAY, limit: OPERATIONS_PER_PRUNE + 2 * this.created };
  }

  /** Returns whether another prune should follow at once. */
  committed({ created, behind }: Committed): boolean {
    this.created = behind ? created : 0;
    if (behind) this.dueAt = 0;
    return behind;
  }
}
