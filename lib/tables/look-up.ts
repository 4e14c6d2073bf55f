// Reads entries for a map. Nothing is cached, so what one instance has saved holds on all of them at once.
import { entryName } from '../document/values/entry-key';
import type { Engine } from '../engine/engine';
import { idOfEntry, type EntryName } from '../model/work/tables';

/** For each engine, the commits that are about to write an entry, by `idOfEntry`. */
const underWay = new WeakMap<Engine, Map<string, Promise<unknown>>>();

/** Has lookups of these entries wait for their commit, so that whoever writes them need not. */
export function expectEntries({ whole }: Engine, names: EntryName[], commit: Promise<unknown>): void {
  const commits = underWay.get(whole) ?? new Map<string, Promise<unknown>>();
  underWay.set(whole, commits);
  const ids = names.map(idOfEntry);
  const forget = (): void => {
    for (const id of ids) if (commits.get(id) === ended) commits.delete(id);
  };
  const ended: Promise<void> = commit.then(forget, forget);
  for (const id of ids) commits.set(id, ended);
}

/** One value for each wanted entry, in one read. Rejects with a ProblemError if the store is away. */
export async function lookUp(engine: Engine, wanted: EntryName[]): Promise<(string | undefined)[]> {
  if (wanted.length === 0) return [];
  const names = wanted.map(entryName);
  const commits = underWay.get(engine.whole);
  if (commits?.size) await Promise.all(names.flatMap((name) => commits.get(idOfEntry(name)) ?? []));
  return engine.whole.read('entryValues', names);
}
