// Makes removed rows unreadable in the files. `secure_delete` overwrites a row, but neither the log nor a copy that has
// stayed in a page's unused space when the row moved. That is done here, in short slices between commits.
import type { DatabaseSync } from 'node:sqlite';
import type { ScrubState } from '../../../model/cases/erasure';
import { messageOf, problem, type Problem } from '../../../model/problems/problem';
import { descriptorOf, inodeOf } from '../files';
import { PageFile } from './page-file';
import type { WrittenPages } from './written-pages';

/** Times are in milliseconds. A slice ends at that time or number of changed pages, once it has outrun the commits. */
const SLICE = { time: 8, changed: 256 };
const PAGES_PER_READ = 64;
const PAUSE = { betweenSlices: 20, whileRead: 100, afterFailure: 5000 };
/** Retention removes rows all the time. Its scrubs take a fiftieth of that, unless one would have to wait too long. */
const REST = { factor: 50, longest: 60_000 };

/** Makes a checkpoint that waits for nobody, and returns whether it has done all that its mode asks. */
export type Checkpoint = (mode: 'passive' | 'truncate') => boolean;

export class Scrubber {
  /** The last `due` whose rows are unreadable. */
  done = 0;

  private state: ScrubState = { due: 0, urgent: 0, done: 0 };
  private readonly inode: bigint | undefined;
  private timer: NodeJS.Timeout | undefined;
  private spent = 0;
  private restsUntil = 0;
  private hasFailed = false;

  constructor(
    private readonly file: DatabaseSync,
    private readonly location: string,
    private readonly written: WrittenPages,
    private readonly checkpoint: Checkpoint,
    private readonly notify?: (notice: Problem) => void,
  ) {
    this.inode = inodeOf(location);
  }

  /** With `atOnce`, the first slice is done before it returns. */
  follow(state: ScrubState, atOnce: boolean): void {
    this.state = state;
    this.done = Math.max(this.done, state.done);
    if (state.due <= this.done) return;
    if (atOnce) this.work();
    else if (state.urgent > this.done || performance.now() >= this.restsUntil) this.workIn(PAUSE.betweenSlices);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private workIn(delay: number): void {
    this.timer ??= setTimeout(() => this.work(), delay).unref();
  }

  private work(): void {
    this.stop();
    const startedAt = performance.now();
    let pause: number | undefined;
    try {
      pause = this.slice();
      this.hasFailed = false;
    } catch (error) {
      if (!this.hasFailed) this.notify?.(problem('system', 'scrub-failed', { detail: messageOf(error) }));
      [this.hasFailed, pause] = [true, PAUSE.afterFailure];
    }
    this.spent += performance.now() - startedAt;
    if (pause !== undefined) return this.workIn(pause);
    this.done = this.state.due;
    this.restsUntil = performance.now() + Math.min(this.spent * REST.factor, REST.longest);
    this.spent = 0;
  }

  private read(pragma: string): number {
    return Number(this.file.prepare(`pragma ${pragma}`).get()?.[pragma]);
  }

  /** Returns the pause before the next, or nothing if the files are clean. */
  private slice(): number | undefined {
    const added = this.written.readLog();
    const version = this.read('data_version');
    // It succeeds only if nobody reads an earlier state, in which the unused bytes might be in use.
    if (!this.checkpoint('passive')) return PAUSE.whileRead;
    this.file.exec('begin immediate');
    try {
      // Another program may have written between the checkpoint and the lock.
      if (this.read('data_version') !== version || !this.wipe(added)) return PAUSE.betweenSlices;
    } finally {
      this.file.exec('rollback');
    }
    // SQLite's cache has the pages as they were, and would write them back like that.
    this.file.exec('pragma shrink_memory');
    return this.checkpoint('truncate') ? undefined : PAUSE.betweenSlices;
  }

  /** Returns whether no written page is left. */
  private wipe(added: number): boolean {
    const count = this.read('page_count');
    const pages = new PageFile(descriptorOf(this.location, this.inode), count);
    const deadline = performance.now() + SLICE.time;
    try {
      for (let wiped = 0; ;) {
        const next = this.written.peek(count, PAGES_PER_READ, pages.lockPage);
        if (!next) return true;
        if (wiped > added && (performance.now() > deadline || pages.changed > SLICE.changed)) return false;
        pages.wipe(next.first, next.length);
        this.written.remove(next.first, next.length);
        wiped += next.length;
      }
    } finally {
      pages.flush();
    }
  }
}
