// A file that has been moved to PostgreSQL would send its waiting work a second time, so it is marked and refused.
// The mark is in the file's header, where it needs no table, and goes with every copy that is made afterwards.
import { sql } from 'kysely';
import { DatabaseSync } from 'node:sqlite';
import { problem, ProblemError } from '../../model/problems/problem';
import type { Database } from '../database';
import { lockOutOthers, prepareFile } from './files';

const MOVED = 1;

export function refuseMoved(location: string, file: DatabaseSync): void {
  if (file.prepare('pragma user_version').get()?.user_version === MOVED)
    throw new ProblemError(problem('system', 'store-moved', { location }));
}

/** Call it once the copy is committed, so that a move that fails leaves the file usable. */
export async function markMoved(source: Database): Promise<void> {
  try {
    await source.write((tx) => sql`pragma user_version = ${sql.lit(MOVED)}`.execute(tx));
  } catch (error) {
    throw ProblemError.from(error, 'move-unmarked');
  }
}

export function removeMark(given: string): void {
  const location = prepareFile(given);
  const lock = lockOutOthers(location);
  let file: DatabaseSync | undefined;
  try {
    (file = new DatabaseSync(location)).exec('pragma user_version = 0');
  } finally {
    file?.close();
    lock.close();
  }
}
