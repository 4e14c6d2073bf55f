// The rows by which a write is recorded: one for each operation that has a part in its message.
import type { WriteFate } from '../../../lib/calls/fate';
import { countOccurrence } from '../../../lib/model/protocol/arrivals';
import type { WriteReport } from '../../../lib/model/protocol/commands';
import { derivedKey } from '../../../lib/model/work/idempotency';
import { scopedId } from '../../../lib/model/work/ids';
import type { Write, WriteState } from '../../../lib/model/work/writes';
import { inOrderSent } from '../replies/batch-order';
import { siteOf } from '../tracking/failures/call-facts';
import { describeLineage } from '../tracking/identity/lineage';
import type { MessageState } from '../tracking/message-state';
import { AttemptTrace } from '../tracking/traces/attempt-trace';
import { Trace } from '../tracking/traces/trace';
import { Invocation } from '../tracking/watchers/invocation';
import { Wiring } from '../wiring/wiring';
import { commonHash, findWrite, itemOf, shortHash, type Match } from './write-names';

export interface PlannedWrite {
  name: string;
  target: string;
  effect: WriteState['effect'];
  /** It is repeatable only under the same idempotency key, which a batch that is put together anew does not have. */
  reliesOnKey?: boolean;
  method: string;
  url: string;
  headers?: string;
  body: string | Buffer | undefined;
  /** `id` is a digest of its URL. `after` is how many milliseconds the target may take. */
  check?: { id: string; after: number };
}

export const replacedBy = ({ method, url, headers }: PlannedWrite): string | undefined =>
  method === 'PUT' || method === 'DELETE' ? shortHash(`${url} ${headers}`) : undefined;

/** One operation's part in a write. */
export interface Share extends Match {
  trace: AttemptTrace;
  position: string | undefined;
  endpoint: string;
  /** Set once it has left, or has been answered from the record. */
  row?: Write;
}

export function shareOf(
  trace: AttemptTrace,
  { node, state }: Invocation,
  { method, url, effect, target }: PlannedWrite,
  digest: string,
  wiring: Wiring,
): Share {
  const { writes, claim } = trace.attempt;
  const isOneOfSeveral = state.key?.item !== undefined || state.groups !== undefined;
  const position = isOneOfSeveral ? state.position + describeLineage(state.lineage, node.id, wiring).places : undefined;
  const endpoint = commonHash(`${method} ${url} ${state.key?.item ?? ''}`);
  const place = `${siteOf(node, state)} ${itemOf(state, trace, node.id, wiring)}`;
  const isGone = (id: string): boolean => !wiring.isBehind(claim.route, id);
  const isAlternative = (id: string): boolean =>
    id !== node.id &&
    !isGone(id) &&
    !wiring.reaches(id, node.id) &&
    !wiring.reaches(node.id, id) &&
    describeLineage(state.lineage, id, wiring).branches === '';
  const { name, earlier, rival } = findWrite(writes, {
    node: node.id,
    place,
    digest,
    endpoint,
    position,
    isRepeatable: effect !== 'once',
    isBatch: state.groups?.has(trace) === true,
    target,
    isGone,
    isAlternative,
  });
  return { trace, position, endpoint, name, earlier, rival, row: undefined };
}

/** A write keeps the key that it has had. A new one takes its message's, unless another write has that. */
function keyFor(
  [{ trace, name, earlier }, second]: [Share, ...Share[]],
  { key }: MessageState,
  digest: string,
): string {
  const { writes, claim } = trace.attempt;
  const { idempotencyKey, needsKey, batch, round = 0 } = earlier?.state ?? {};
  const isReplaced = earlier?.status === 'succeeded';
  const own = key?.key ?? trace.idempotencyKey;
  // A batch's key is its members', and stays only while they do.
  const isSame = second || batch?.shared ? idempotencyKey === own : !isReplaced;
  if (idempotencyKey && !needsKey && isSame) return idempotencyKey;
  if (!writes.usesKey(own) || (claim.keepsKeys && !earlier)) return own;
  return derivedKey(`${own} ${name} ${round} ${isReplaced ? digest : ''}`);
}

/** The operations of a batch go on alone after a failure, each with the batch's reply, and may then make the same request. */
function aliasOf({ trace }: Share, { node, state: { afterBatch } }: Invocation, digest: string): string | undefined {
  if (afterBatch === undefined) return undefined;
  const name = `write ${afterBatch} ${node.id} ${digest}`;
  return scopedId(trace.attempt.claim.route, `${name} ${countOccurrence(trace.writeCounts, name)}`);
}

function placesInBatch(
  { members, traces }: MessageState,
  body: unknown,
): { size: number; indexes: Map<Trace, number[]> } {
  const sent = inOrderSent(members ?? traces, body);
  return { size: sent.length, indexes: Map.groupBy(sent.keys(), (index) => sent[index] as Trace) };
}

/** Gives each share its row. For several, returns the row that holds the content for all. */
export function startRows(
  shares: [Share, ...Share[]],
  invocation: Invocation,
  plan: PlannedWrite,
  digest: string,
  request: string,
): Write | undefined {
  const { node, state: message } = invocation;
  const { name: label, target, effect, reliesOnKey, check } = plan;
  const [first, second] = shares;
  const sentAt = Date.now();
  const idempotencyKey = keyFor(shares, message, digest);
  const alias = aliasOf(first, invocation, digest);
  const places = message.groups && placesInBatch(message, plan.body);
  const shared = second && { operation: first.trace.attempt.claim.operation, name: shortHash(`${digest} ${sentAt}`) };
  for (const share of shares) {
    const { trace, name, earlier, position, endpoint } = share;
    const { operation, attempt, signalsTaken } = trace.attempt.claim;
    const group = message.groups?.get(trace);
    const state: WriteState = {
      node: { id: node.id, name: label },
      target,
      effect: reliesOnKey && second ? 'once' : effect,
      replaces: replacedBy(plan),
      checkId: check?.id,
      idempotencyKey,
      round: earlier?.state.round,
      digest,
      endpoint,
      position,
      batch: group && places && { group, indexes: places.indexes.get(trace) ?? [], size: places.size, shared },
      alias,
      teams: trace.activity.teams,
      attempt,
      sentAt,
      signalsBefore: signalsTaken,
      missingAt: check && sentAt + check.after,
      mayHaveActed: earlier?.state.mayHaveActed ?? (earlier?.status === 'sent' || undefined),
    };
    share.row = { operation, name, status: 'sent', state, request: state.batch?.shared ? null : request, reply: null };
    trace.attempt.writes.note(share.row);
  }
  return (
    shared &&
    first.row && { ...shared, status: 'shared', state: { ...first.row.state, alias: undefined }, request, reply: null }
  );
}

export function noteFate(row: Write, fate: WriteFate): void {
  const { state } = row;
  state.isUnclear = fate === 'unclear' || undefined;
  state.isDoubtful = state.isUnclear ?? (fate === 'doubtful' || undefined);
  row.status = fate === 'unknown' ? 'sent' : fate === 'succeeded' || state.isDoubtful ? 'succeeded' : 'failed';
  state.wasRefused = fate === 'refused' || undefined;
  if (fate === 'failed' || fate === 'unsent') state.mayHaveActed = true;
  if (row.status === 'succeeded') state.needsCheck = undefined;
}

/** The row may change again before the commit leaves. A failure's reply is in its attempt. */
export function reportOf({ attempt: { claim } }: AttemptTrace, row: Write, isRequestStored = false): WriteReport {
  const { attempt, idempotencyKey, route } = claim;
  const write = { ...row, state: { ...row.state }, reply: row.status === 'failed' ? null : row.reply };
  return { write, attempt, idempotencyKey, route, isRequestStored };
}
