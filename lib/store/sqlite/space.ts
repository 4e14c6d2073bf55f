// Gives the room of deleted rows back to the file system, and leaves nothing of them readable. `secure_delete` overwrites
// a row, but not the log, nor a copy that has stayed behind when the row moved between pages.
import { rmSync, statSync } from 'node:fs';
import type { DatabaseSync } from 'node:sqlite';
import type { Space } from '../database';

export const BUSY_TIMEOUT = 2000;
const PAGES_PER_STEP = 1000;
/** New rows fill free pages, so under steady load moving pages would be wasted work. This many may stay free. */
const SPARE = { pages: 64, share: 0.1 };

/** The `user_version` of a file that owes no rewrite. */
const REWRITTEN = 1;
/** After pruning, a file is rewritten only if that holds nothing up, and for a fiftieth of the time at most. */
const QUICKLY_REWRITTEN = 32 * 1024 * 1024;
const PAUSE_PER_REWRITE = 50;

export const owesRewrite = (file: DatabaseSync): boolean =>
  file.prepare('pragma user_version').get()?.user_version !== REWRITTEN;

export function spaceOf(file: DatabaseSync, location: string): Space {
  const read = (name: string): number => Number(file.prepare(`pragma ${name}`).get()?.[name]);
  const tooMuchFree = (): boolean => read('freelist_count') > SPARE.pages + read('page_count') * SPARE.share;

  /** The file has not shrunk until a checkpoint has got past all readers. */
  let checkpointOwed = false;

  function checkpoint(): void {
    try {
      // A backup may be reading the log, and no commit should wait for it.
      file.exec('pragma busy_timeout = 0');
      checkpointOwed = file.prepare('pragma wal_checkpoint(truncate)').get()?.busy === 1;
    } catch {
      // All is still in the log. If the disk is in trouble, the next commit says so.
    } finally {
      file.exec(`pragma busy_timeout = ${BUSY_TIMEOUT}`);
    }
  }

  function shrink(): boolean {
    try {
      if (tooMuchFree()) {
        const before = read('page_count');
        file.exec(`pragma incremental_vacuum(${PAGES_PER_STEP})`);
        checkpointOwed = true;
        if (read('page_count') < before && tooMuchFree()) return true;
      }
    } catch {
      // Moving pages takes room in the log. On a full disk, the free pages still serve new rows.
      return false;
    }
    if (checkpointOwed) checkpoint();
    return false;
  }

  /** The copy of a log whose last write was cut short. */
  const keptLog = `${location}-wal.cut-short`;
  let pruned = false;
  let rewriteAt = 0;

  function vacuum(): void {
    // The copy that it builds may be larger than memory.
    file.exec('pragma temp_store = file');
    try {
      file.exec(`vacuum; pragma user_version = ${REWRITTEN}`);
    } finally {
      file.exec('pragma temp_store = memory');
    }
  }

  function rewrite(when: 'later' | 'now'): void {
    if (when === 'now') {
      vacuum();
      // This once, the checkpoint waits for readers.
      checkpointOwed = file.prepare('pragma wal_checkpoint(truncate)').get()?.busy === 1;
      return;
    }
    file.exec('pragma user_version = 0');
    rmSync(keptLog, { force: true });
  }

  function scrub(prunedBefore?: number): void {
    const startedAt = performance.now();
    pruned ||= prunedBefore !== undefined;
    try {
      const keptAt = prunedBefore && statSync(keptLog, { throwIfNoEntry: false })?.mtimeMs;
      if (keptAt && keptAt < prunedBefore) rmSync(keptLog);
      checkpointOwed ||= prunedBefore !== undefined;
      if (!pruned || startedAt < rewriteAt) return;
      pruned = false;
      if (read('page_count') * read('page_size') > QUICKLY_REWRITTEN || owesRewrite(file)) return;
      vacuum();
      checkpointOwed = true;
    } catch {
      // The next pruning tries again. If the disk is in trouble, the next commit says so.
    }
    rewriteAt = performance.now() + (performance.now() - startedAt) * PAUSE_PER_REWRITE;
  }

  return { checkpoint, shrink, scrub, rewrite };
}
