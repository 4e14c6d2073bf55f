// Damage shows only when its page is read. Once it has, the file stays refused and untouched until it is exchanged.
import { DatabaseSync } from 'node:sqlite';
import { problem, ProblemError } from '../../model/problems/problem';
import { problemTraits } from '../../model/problems/traits';
import { causeOf } from './causes';
import { fileStateOf } from './files';

const known = new Map<string, { state: string; error: unknown }>();

export function noteDamage(location: string, error: unknown): void {
  if (problemTraits(causeOf(error, location)).damagedStore)
    known.set(location, { state: fileStateOf(location), error });
}

export function refuseKnownDamage(location: string): void {
  const damage = known.get(location);
  if (damage?.state === fileStateOf(location)) throw damage.error;
}

/** Reads the whole of a file that has taken a damaged one's place. */
export function checkReplacement(location: string, file: DatabaseSync): void {
  if (!known.has(location)) return;
  const detail = String(file.prepare('pragma quick_check(1)').get()?.quick_check).replaceAll('\n', ' ');
  if (detail !== 'ok') throw new ProblemError(problem('system', 'store-damaged', { location, detail }));
  known.delete(location);
}

/** The last connection to close copies the log into the file and deletes it, unless that one can only read. */
export function closeUntouched(location: string, file: DatabaseSync): void {
  let last: DatabaseSync | undefined;
  try {
    if (known.has(location)) (last = new DatabaseSync(location, { readOnly: true })).exec('pragma schema_version');
  } catch {
    // It has the log open all the same, or there is nothing left to keep.
  } finally {
    file.close();
    last?.close();
  }
}
