// Paces retention: one small prune now and then, and one in every commit while it is behind.
import { DAY } from '../../model/durations';
import type { CommitResult, PruneRequest } from '../../model/protocol/commit';
import type { Settings } from '../settings';

/** In milliseconds. A prune holds up every instance that shares the store, so there it waits longer if it can. */
const PAUSE = 900;
const LONGEST_SHARED_PAUSE = 10_000;
const PRUNES_PER_RETENTION = 1000;
const OPERATIONS_PER_PRUNE = 200;

export class RetentionPacer {
  private dueAt = 0;
  private created = 0;

  private readonly retention: number;
  private readonly pause: number;

  constructor({ retentionDays, shared }: Settings) {
    this.retention = retentionDays * DAY;
    this.pause = Math.max(PAUSE, shared ? Math.min(this.retention / PRUNES_PER_RETENTION, LONGEST_SHARED_PAUSE) : 0);
  }

  /**
   * The request for the commit that is about to leave, if one is due. If that commit fails, it is not sent again early.
   */
  nextRequest(): PruneRequest | undefined {
    const now = performance.now();
    if (now < this.dueAt) return undefined;
    this.dueAt = now + this.pause;
    // Prune more operations than the last commit created, so that pruning keeps up under any load.
    return { retention: this.retention, limit: OPERATIONS_PER_PRUNE + 2 * this.created };
  }

  /** Returns whether another prune should follow at once. */
  committed({ created, behind }: CommitResult): boolean {
    this.created = behind ? created : 0;
    if (behind) this.dueAt = 0;
    return behind;
  }
}
