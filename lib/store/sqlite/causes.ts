// Why the file cannot be used, in the operator's terms.
import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, problem, ProblemError, type Problem, type ProblemCode } from '../../model/problems/problem';
import { isStoreProblem } from '../../model/problems/traits';

/** By SQLite's primary result code, or the system's name for an error. */
const CAUSES: Record<number | string, ProblemCode> = {
  3: 'store-read-only',
  5: 'store-locked',
  8: 'store-read-only',
  10: 'store-away',
  11: 'store-damaged',
  13: 'store-disk-full',
  14: 'store-away',
  26: 'store-damaged',
  EACCES: 'store-read-only',
  EPERM: 'store-read-only',
  EROFS: 'store-read-only',
  EDQUOT: 'store-disk-full',
  ENOSPC: 'store-disk-full',
};
/** Less than SQLite needs for its side files. */
const NO_ROOM = 64 * 1024;

export const resultCode = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff;

function isFull(location: string): boolean {
  try {
    const { bavail, bsize } = statfsSync(dirname(location));
    return bavail * bsize < NO_ROOM;
  } catch {
    return false;
  }
}

export function causeOf(error: unknown, location: string): Problem | undefined {
  if (error instanceof ProblemError) return isStoreProblem(error) ? error.problem : undefined;
  const code = CAUSES[resultCode(error) || ((error as NodeJS.ErrnoException).code ?? '')];
  if (!code) return undefined;
  // Where a side file cannot be made for want of room, SQLite reports only an I/O error.
  const named = code === 'store-away' && isFull(location) ? 'store-disk-full' : code;
  return problem('system', named, { location, detail: messageOf(error) });
}
