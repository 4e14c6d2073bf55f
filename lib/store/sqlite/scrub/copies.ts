// The copies that are kept beside the store after a fault.
import { copyFileSync, readdirSync, rmSync, statfsSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';

const COPY = /^(?:-wal\.cut-short|-wal\.orphan-\d+|\.rescued-\d+)$/;

const cutLogOf = (location: string): string => `${location}-wal.cut-short`;

/** Returns where it has kept the log. The copy is only evidence, so it must not take the room that the store needs. */
export function keepCutLog(location: string): string | undefined {
  const [log, copy] = [`${location}-wal`, cutLogOf(location)];
  try {
    rmSync(copy, { force: true });
    const { bavail, bsize } = statfsSync(dirname(location));
    if (2 * statSync(log).size > bavail * bsize) return undefined;
    copyFileSync(log, copy);
    return copy;
  } catch {
    dropCutLog(location, Infinity);
    return undefined;
  }
}

/** Deletes that copy if it was made before `time`. The other copies may be all there is of acknowledged messages. */
export function dropCutLog(location: string, time: number): void {
  const copy = cutLogOf(location);
  try {
    if ((statSync(copy, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < time) rmSync(copy);
  } catch {
    // An erasure then names it among the copies that are left.
  }
}

/** Their file names. */
export function copiesOf(location: string): string[] {
  const store = basename(location);
  return readdirSync(dirname(location)).filter((name) => name.startsWith(store) && COPY.test(name.slice(store.length)));
}
