// Keeps the text index up to date, in commits for which no message waits. A search reads what it has not reached.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CommitResult } from '../model/protocol/commit';
import type { GroupCommit } from './commit/group-commit';

/** With more commands and new operations than this in a millisecond, the store is busy. */
const BUSY_RATE = 0.5;
/** The rate is that of about so many milliseconds, since one large commit may outlast a pause. */
const MEMORY = 500;
/** In milliseconds. */
const PAUSE = { look: 100, shortest: 10, afterFailure: 60_000 };
/** A burst goes first. Once it has lasted so many milliseconds, indexing takes a tenth of the time. */
const LONGEST_BURST = 60_000;
const PAUSE_PER_STEP = { calm: 1, busy: 9 };
/** A block that keeps changing, as the one that retention is passing, is indexed anew once it has rested so long. */
const REST = 60_000;

export class TextIndexer {
  private work = 0;
  private fadedAt = performance.now();
  private isRunning = false;

  constructor(private readonly engine: { commits: GroupCommit; isClosed: boolean }) {}

  committed({ results, created, needsIndexing }: CommitResult): void {
    this.work = this.fadedWork() + results.length + created;
    if (!needsIndexing || this.isRunning) return;
    this.isRunning = true;
    void this.catchUp()
      // The engine reports a store that cannot be used, and searches do without the index.
      .catch(() => sleep(PAUSE.afterFailure, undefined, { ref: false }))
      .then(() => (this.isRunning = false));
  }

  private async catchUp(): Promise<void> {
    let calmAt = performance.now();
    for (let pause = PAUSE.look, more = true; more;) {
      await sleep(pause, undefined, { ref: false });
      if (this.engine.isClosed) return;
      const isBusy = this.fadedWork() > BUSY_RATE * MEMORY;
      const began = performance.now();
      if (!isBusy) calmAt = began;
      pause = PAUSE.look;
      if (isBusy && began - calmAt < LONGEST_BURST) continue;
      more = await this.engine.commits.submit('indexTexts', { rest: REST });
      pause = Math.max(PAUSE.shortest, (performance.now() - began) * PAUSE_PER_STEP[isBusy ? 'busy' : 'calm']);
    }
  }

  private fadedWork(): number {
    const now = performance.now();
    this.work *= Math.exp((this.fadedAt - now) / MEMORY);
    this.fadedAt = now;
    return this.work;
  }
}
