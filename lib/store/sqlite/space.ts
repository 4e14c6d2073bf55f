// Gives the room of deleted rows back to the file system, and has them scrubbed.
import type { DatabaseSync } from 'node:sqlite';
import type { Problem } from '../../model/problems/problem';
import type { Space } from '../database';
import { dropCutLog } from './scrub/copies';
import { Scrubber, type Checkpoint } from './scrub/scrubber';
import type { WrittenPages } from './scrub/written-pages';

export const BUSY_TIMEOUT = 2000;
const PAGES_PER_STEP = 1000;
/** New rows fill free pages, so under steady load moving pages would be wasted work. This many may stay free. */
const SPARE = { pages: 64, share: 0.1 };

export function spaceOf(
  file: DatabaseSync,
  location: string,
  written: WrittenPages,
  notify?: (notice: Problem) => void,
): Space & { close(): void } {
  const read = (name: string): number => Number(file.prepare(`pragma ${name}`).get()?.[name]);
  const tooMuchFree = (): boolean => read('freelist_count') > SPARE.pages + read('page_count') * SPARE.share;

  const tryCheckpoint: Checkpoint = (mode) => {
    written.readLog();
    // A backup may be reading the log, and no commit should wait for it.
    file.exec('pragma busy_timeout = 0');
    try {
      const { busy, log, checkpointed } = file.prepare(`pragma wal_checkpoint(${mode})`).get() ?? {};
      return busy === 0 && log === checkpointed;
    } finally {
      file.exec(`pragma busy_timeout = ${BUSY_TIMEOUT}`);
    }
  };
  const scrubber = new Scrubber(file, location, written, tryCheckpoint, notify);

  /** The file has not shrunk until a checkpoint has got past all readers. */
  let checkpointOwed = false;

  function checkpoint(): void {
    try {
      checkpointOwed = !tryCheckpoint('truncate');
    } catch {
      // All is still in the log. If the disk is in trouble, the next commit says so.
    }
  }

  function shrink(): boolean {
    try {
      if (tooMuchFree()) {
        const before = read('page_count');
        file.exec(`pragma incremental_vacuum(${PAGES_PER_STEP})`);
        written.afterWrite();
        checkpointOwed = true;
        if (read('page_count') < before && tooMuchFree()) return true;
      }
    } catch {
      // Moving pages takes room in the log. On a full disk, the free pages still serve new rows.
      written.afterWrite(true);
      return false;
    }
    if (checkpointOwed) checkpoint();
    return false;
  }

  return {
    checkpoint,
    shrink,
    scrubbed: () => scrubber.done,
    scrub(state, { prunedBefore, atOnce }) {
      const keptSince = state.urgent > state.done ? Infinity : prunedBefore;
      if (keptSince !== undefined) dropCutLog(location, keptSince);
      scrubber.follow(state, atOnce);
    },
    close() {
      scrubber.stop();
      written.close();
    },
  };
}
