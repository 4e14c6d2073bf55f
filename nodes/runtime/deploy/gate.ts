// Where messages wait while nodes are closing or starting.
import { problem, ProblemError, type Problem } from '../../../lib/model/problems/problem';

/** How long a message waits for a deploy to end. */
const DEPLOY_LIMIT = 20_000;

export class Gate {
  isOpen = false;
  private openings = 0;
  private readonly waiting = new Set<PromiseWithResolvers<void>>();

  /** Resolves once the gate is open. Rejects with a ProblemError. */
  async pass(): Promise<void> {
    if (this.isOpen) return;
    const turn = Promise.withResolvers<void>();
    const timer = setTimeout(() => turn.reject(new ProblemError(problem('system', 'deploying'))), DEPLOY_LIMIT).unref();
    this.waiting.add(turn);
    await turn.promise.finally(() => {
      clearTimeout(timer);
      this.waiting.delete(turn);
    });
  }

  open(): void {
    this.isOpen = true;
    this.openings += 1;
    for (const turn of this.waiting) turn.resolve();
  }

  close(): void {
    this.isOpen = false;
  }

  /** Where there was no flow to hold, the next ones may be running by the time of `paused`. It then stays open. */
  async closeAfter(paused: Promise<void>): Promise<void> {
    const { openings } = this;
    await paused;
    if (this.openings === openings) this.close();
  }

  refuseWaiting(cause: Problem): void {
    for (const turn of this.waiting) turn.reject(new ProblemError(cause));
  }
}
