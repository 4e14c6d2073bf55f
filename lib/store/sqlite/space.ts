// Gives the room of deleted rows back to the file system.
import type { DatabaseSync } from 'node:sqlite';
import type { Space } from '../database';

export const BUSY_TIMEOUT = 2000;
const PAGES_PER_STEP = 1000;
/** New rows fill free pages, so under steady load moving pages would be wasted work. This many may stay free. */
const SPARE = { pages: 64, share: 0.1 };

export function spaceOf(file: DatabaseSync): Space {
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

  return { checkpoint, shrink };
}
