// Runs undeployed rules over the messages that a dispatch has stored, and reports what would go elsewhere.
import { setImmediate as giveWay } from 'node:timers/promises';
import type { Engine } from '../engine/engine';
import { storable } from '../model/ids';
import { DEFAULT_REPLAY_LIMIT, type Move, type ReplayView } from '../model/snapshot-views';
import type { Operation, StoredRecord } from '../model/work';
import { decode } from '../store/encoding';
import type { MessageFilter } from '../store/queries/snapshots';
import { outputsIn, type Trial, type Verdict } from './trial';

/** Milliseconds of work, after which the event loop gets a turn for live traffic. */
const SLICE = 4;

export interface StoredMessage {
  operation: Operation;
  record: StoredRecord;
}

/** The newest `limit` messages. Only one page of them is in memory at a time. */
export async function* messagesOf(engine: Engine, filter: MessageFilter, limit: number): AsyncGenerator<StoredMessage> {
  let { before } = filter;
  for (let left = limit; left > 0;) {
    const page = await engine.read('storedMessages', { ...filter, before });
    if (page.length === 0) return;
    let since = performance.now();
    for (const { operation, record } of page.slice(0, left)) {
      yield { operation, record: decode<StoredRecord>(record) };
      if (performance.now() - since < SLICE) continue;
      await giveWay();
      since = performance.now();
    }
    left -= page.length;
    before = page.at(-1)?.operation.id;
  }
}

/**
 * Whether reprocessing under the tried rules would clear this operation's case. One with attempts had matched a rule
 * and failed behind its output, so only another output can help it.
 */
export const clears = ({ attempts, output }: Operation, verdict: Verdict): boolean =>
  verdict.passes && (attempts === 0 || !outputsIn(verdict).includes(output ?? ''));

/** A deployed dispatch and the rules to try on it. A dispatch in a subflow has one for each instance. */
export interface Replayed {
  route: string;
  draft: Trial;
  /** Its deployed rules, if it sends to every match. An operation stores only one output, so the rest are recomputed. */
  active?: Trial;
}

function moveOf({ operation: { output }, record }: StoredMessage, verdict: Verdict, active?: Trial): Move | undefined {
  const deployed = active && output !== null ? outputsIn(active.judge(record)).map(storable) : [];
  const before = output === null ? [] : deployed.includes(output) ? deployed : [output];
  const after = outputsIn(verdict).map(storable);
  if (before.length === after.length && before.every((each) => after.includes(each))) return undefined;
  const alsoFrom = before.filter((each) => each !== output);
  const [to = null, ...alsoTo] = after;
  return { from: output, to, ...(alsoFrom.length > 0 && { alsoFrom }), ...(alsoTo.length > 0 && { alsoTo }) };
}

export type Replay = Omit<ReplayView, 'forwards'>;

export async function replay(engine: Engine, dispatches: Replayed[], limit = DEFAULT_REPLAY_LIMIT): Promise<Replay> {
  const result: Replay = { checked: 0, changed: [], moves: [], openCases: 0, cleared: [], neverHit: [], unstored: [] };
  const moves = new Map<string, Replay['moves'][number]>();
  const hit = new Set<string>();
  for (const { route, draft, active } of dispatches) {
    for await (const message of messagesOf(engine, { route }, limit)) {
      const verdict = draft.judge(message.record);
      const move = moveOf(message, verdict, active);
      result.checked += 1;
      for (const { id } of verdict.rules) hit.add(id);
      if (!move) continue;
      result.changed.push({ operation: message.operation.id, ...move });
      const name = JSON.stringify(move);
      moves.set(name, { ...move, count: (moves.get(name)?.count ?? 0) + 1 });
    }
    // A case may be older than the last messages.
    for await (const { operation, record } of messagesOf(engine, { route, open: true }, limit)) {
      result.openCases += 1;
      if (clears(operation, draft.judge(record))) result.cleared.push(operation.id);
    }
  }
  const draft = dispatches[0]?.draft;
  return {
    ...result,
    moves: [...moves.values()].sort((a, b) => b.count - a.count),
    neverHit: (draft?.rules.rules ?? []).filter(({ id }) => !hit.has(id)).map(({ id, name, to }) => ({ id, name, to })),
    unstored: draft?.unstored ?? [],
  };
}
