// Paces retention: one small step a second, and one in every commit while it is behind.
import type { Committed, PruneStep } from '../model/batch';

const DAY = 86_400_000;
const PAUSE = 900;
const OPERATIONS_PER_STEP = 200;

export class RetentionPacer {
  private dueAt = 0;
  private created = 0;

  constructor(private readonly retentionDays: number) {}

  /** The step for the commit that is about to leave. If that fails, the next ones go without. */
  step(): PruneStep | undefined {
    const now = performance.now();
    if (now < this.dueAt) return undefined;
    this.dueAt = now + PAUSE;
    // A step outgrows the commits around it, so no load can leave it behind for good.
    return { retention: this.retentionDays * DAY, limit: OPERATIONS_PER_STEP + 2 * this.created };
  }

  /** Answers whether another step should follow at once. */
  committed({ created, behind }: Committed): boolean {
    this.created = behind ? created : 0;
    if (behind) this.dueAt = 0;
    return behind;
  }
}
