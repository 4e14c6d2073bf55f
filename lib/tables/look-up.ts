// Reads entries for a map. Nothing is cached, so what one instance has saved holds on all of them at once.
import { entryName } from '../document/values/entry-key';
import type { Engine } from '../engine/engine';
import type { EntryName } from '../model/work/tables';

/** One value for each wanted entry, in one read. Rejects with a ProblemError if the store is away. */
export async function lookUp(engine: Engine, wanted: EntryName[]): Promise<(string | undefined)[]> {
  return wanted.length === 0 ? [] : engine.whole.read('entryValues', wanted.map(entryName));
}
