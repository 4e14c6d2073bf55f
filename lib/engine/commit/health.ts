// Whether the store can be used, as the latest commit has shown.
import { ProblemError, type Problem } from '../../model/problems/problem';
import { problemTraits } from '../../model/problems/traits';

/** On a full disk a small commit may still succeed, which is no recovery. In milliseconds. */
const FULL_FOR = 3000;

export class StoreHealth {
  /** Why the store cannot be used at present. */
  problem: Problem | undefined;
  private opened = false;
  private failedAt = 0;
  private readonly firstCommit = Promise.withResolvers<void>();

  /** Returns whether `problem` has changed. */
  noteSuccess(): boolean {
    this.opened = true;
    const stillFull = this.problem?.code === 'store-disk-full' && performance.now() - this.failedAt <= FULL_FOR;
    return !stillFull && this.set(undefined);
  }

  /** Returns whether `problem` has changed. */
  noteFailure(cause: Problem): boolean {
    this.failedAt = performance.now();
    return this.set(cause);
  }

  /** Waits for the first commit, which creates the tables. A store that cannot be written may still be read. */
  async checkReadable(): Promise<void> {
    await this.firstCommit.promise;
    if (this.problem && (!this.opened || problemTraits(this.problem).damagedStore))
      throw new ProblemError(this.problem);
  }

  private set(cause: Problem | undefined): boolean {
    const changed = cause?.code !== this.problem?.code;
    this.problem = cause;
    this.firstCommit.resolve();
    return changed;
  }
}
