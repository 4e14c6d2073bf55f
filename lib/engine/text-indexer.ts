// Keeps the text index up to date, in short steps while the store is calm. A search reads what it has not reached.
import { setTimeout as sleep } from 'node:timers/promises';
import type { IndexWork } from '../model/protocol/commands';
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
const PAUSE_PER_STEP = { usual: 1, yielding: 9 };
/** A block that keeps changing, as the one that retention is passing, is indexed anew once it has rested so long. */
const REST = 60_000;

export class TextIndexer {
  private load = 0;
  private fadedAt = performance.now();
  private work: IndexWork;
  private isRunning = false;

  constructor(private readonly engine: { commits: GroupCommit; isClosed: boolean }) {}

  committed({ results, created, indexWork }: CommitResult): void {
    this.load = this.fadedLoad() + results.length + created;
    this.work = indexWork ?? this.work;
    if (!indexWork || this.isRunning) return;
    this.isRunning = true;
    void this.catchUp()
      // The engine reports a store that cannot be used, and searches do without the index.
      .catch(() => sleep(PAUSE.afterFailure, undefined, { ref: false }))
      .then(() => (this.isRunning = false));
  }

  private async catchUp(): Promise<void> {
    let calmAt = performance.now();
    for (let pause = PAUSE.look; this.work;) {
      await sleep(pause, undefined, { ref: false });
      if (this.engine.isClosed) return;
      const began = performance.now();
      const isBusy = this.fadedLoad() > BUSY_RATE * MEMORY;
      if (!isBusy) calmAt = began;
      // What retention has removed must go whatever the load.
      const yields = isBusy && this.work !== 'drop';
      pause = PAUSE.look;
      if (yields && began - calmAt < LONGEST_BURST) continue;
      this.work = await this.engine.commits.submit('indexTexts', { rest: REST });
      pause = Math.max(PAUSE.shortest, (performance.now() - began) * PAUSE_PER_STEP[yields ? 'yielding' : 'usual']);
    }
  }

  private fadedLoad(): number {
    const now = performance.now();
    this.load *= Math.exp((this.fadedAt - now) / MEMORY);
    this.fadedAt = now;
    return this.load;
  }
}
