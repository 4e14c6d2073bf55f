import type { Engine } from '../../engine/engine';
import { compare } from '../../engine/snapshots/compare';
import { problem, ProblemError } from '../../model/problem';
import type { SnapshotView } from '../../model/snapshot-views';
import type { Configuration, Snapshot, SnapshotHead } from '../../model/snapshots';
import type { Context } from '../call';
import { timeText } from './wording';

const FIRST_CHANGES = 3;
const REMEMBERED = 1000;

/** A deploy is answered before its snapshot is on disk, and whoever asks next expects to find it. */
export async function activeSnapshot(engine: Engine): Promise<number | null> {
  if (engine.activations.pending) await engine.flush();
  return engine.snapshot;
}

export async function findSnapshot(engine: Engine, id: number): Promise<Snapshot> {
  const snapshot = await engine.read('snapshotById', id);
  if (!snapshot) throw new ProblemError(problem('data', 'snapshot-not-found', { id }));
  return snapshot;
}

export const nodesOf = async (engine: Engine, id: number | null): Promise<Configuration> =>
  (await engine.read('snapshotById', id))?.nodes ?? [];

type Summary = Pick<SnapshotView, 'changes' | 'changeCount'>;

/** The list is asked for again every second, and a snapshot never changes. */
const remembered = new WeakMap<Engine, Map<string, Summary>>();

async function summaryOf(id: number, { services: { engine }, language }: Context): Promise<Summary> {
  const known = remembered.get(engine) ?? new Map<string, Summary>();
  remembered.set(engine, known.size > REMEMBERED ? new Map() : known);
  let summary = known.get(`${id} ${language}`);
  if (summary) return summary;
  const changes = compare(await nodesOf(engine, id - 1), await nodesOf(engine, id), language);
  summary = { changes: changes.slice(0, FIRST_CHANGES), changeCount: changes.length };
  known.set(`${id} ${language}`, summary);
  return summary;
}

export async function snapshotView({ id, createdAt, user, by }: SnapshotHead, context: Context): Promise<SnapshotView> {
  const active = id === context.services.engine.snapshot;
  // User names are half of a login, and not for visitors who have none.
  const shown = context.caller.login && context.caller.user === null ? null : user;
  return { id, createdAt: timeText(createdAt), user: shown, by, active, ...(await summaryOf(id, context)) };
}
