// Reads snapshots from the store.
import type { Engine } from '../engine/engine';
import type { Configuration, Snapshot } from '../model/config/snapshots';
import { problem, ProblemError } from '../model/problems/problem';

/** Waits for a pending snapshot first: Node-RED confirms a deploy before its snapshot is stored. */
export async function activeSnapshot(engine: Engine): Promise<number | null> {
  if (engine.activations.pending) await engine.flush();
  return engine.snapshot;
}

export async function findSnapshot(engine: Engine, id: number): Promise<Snapshot> {
  const snapshot = await engine.read('snapshotById', id);
  if (!snapshot) throw new ProblemError(problem('data', 'snapshot-not-found', { id }));
  return snapshot;
}

/** Returns an empty configuration if there is no such snapshot. */
export const nodesOf = async (engine: Engine, id: number | null): Promise<Configuration> =>
  (await engine.read('snapshotById', id))?.nodes ?? [];
