// Recognises a write that an earlier attempt has made. It is known by its node and by the item that it is for, and
// never by a step or by the order in which messages come.
import { hash } from 'node:crypto';
import { AttemptWrites } from '../../../lib/engine/attempts/attempt-writes';
import { mayBeAtTarget, type WriteHead } from '../../../lib/model/work/writes';
import { describeLineage } from '../tracking/identity/lineage';
import type { MessageState } from '../tracking/message-state';
import { AttemptTrace } from '../tracking/traces/attempt-trace';
import { Trace } from '../tracking/traces/trace';
import { Wiring } from '../wiring/wiring';

/** A time as a Date, `toISOString` and `Date.now` write it, or a UUID. */
const VOLATILE = /\b\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z|\b\d{13}\b|\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
/** Together they take a fifth of its time. */
const PIECES_OF_VOLATILE = [/\.\d{3}Z/, /\d{13}/, /-[\da-f]{12}/];

export const shortHash = (text: string | Buffer): string => hash('sha256', text, 'base64url').slice(0, 16);

const MOST_REMEMBERED = 1000;
const remembered = new Map<string, string>();

/** For a text that most messages at a node have in common. */
export function commonHash(text: string): string {
  let known = remembered.get(text);
  if (known !== undefined) return known;
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  known = shortHash(text);
  if (text.length < 500) remembered.set(text, known);
  return known;
}

/** The same for two requests that differ only in the time at which they were made, or in their idempotency key. */
export function requestDigest(line: string, body: string | Buffer | undefined, attempts: AttemptTrace[]): string {
  const since = Math.min(...attempts.map(({ startedAt }) => startedAt));
  const isVolatile = (found: string): boolean => {
    if (found.length === 36) return attempts.some(({ keys }) => keys.has(found));
    const time = Number(found) || Date.parse(found);
    return time >= since && time <= Date.now();
  };
  const text = `${line}\n${Buffer.isBuffer(body) ? shortHash(body) : (body ?? '')}`;
  const mayHaveVolatile = PIECES_OF_VOLATILE.some((piece) => piece.test(text));
  return shortHash(mayHaveVolatile ? text.replace(VOLATILE, (found) => (isVolatile(found) ? '' : found)) : text);
}

/** Tells a message from its attempt's others that can come to `node`. Empty if there are none. */
export function itemOf(state: MessageState, trace: Trace, node: string, wiring: Wiring): string {
  const branches = state.lineage ? describeLineage(state.lineage, node, wiring).branches : '';
  // How often a message has been round a loop says nothing of what it is.
  const wires = branches && [...new Set(branches.split('>'))].join('>');
  return (state.groups?.get(trace)?.id ?? '') + wires + (state.key?.item ?? '');
}

export interface Sought {
  node: string;
  /** Its node with the link calls that have led there, and its item. */
  place: string;
  digest: string;
  endpoint: string;
  position: string | undefined;
  isRepeatable: boolean;
  isBatch: boolean;
  target: string;
  /** Whether a node has left the operation's route, so that another may have taken its place. */
  isGone: (node: string) => boolean;
  /** Whether a node lies on another way that this same message could have taken. */
  isAlternative: (node: string) => boolean;
}

export interface Match {
  name: string;
  earlier?: WriteHead;
  /** An earlier write in its position, or on another way that its message has taken then, which it may or may not be. */
  rival?: WriteHead;
}

/** The first that no message has taken. A message that comes round again after a success gets the next. */
function freeName({ taken }: AttemptWrites, place: string): string {
  for (let count = 0; ; count++) {
    const name = commonHash(`${count} ${place}`);
    if (!taken.has(name)) return name;
  }
}

/** A write that was made before a Join was added or removed, or by a node that another has replaced. */
function fromChangedFlow(
  writes: AttemptWrites,
  { node, isBatch, isRepeatable, target, isGone }: Sought,
): WriteHead | undefined {
  if (isRepeatable) return undefined;
  const isLike = ({ state }: WriteHead): boolean =>
    state.node.id === node ? (state.batch !== undefined) !== isBatch : state.target === target && !state.madeBefore;
  return writes
    .unmatched((id) => id === node || isGone(id))
    .find((head) => mayBeAtTarget(head) && !head.state.isOther && isLike(head));
}

export function findWrite(writes: AttemptWrites, sought: Sought): Match {
  const { node, place, digest, endpoint, position, isGone, isAlternative } = sought;
  const name = freeName(writes, place);
  const named = writes.get(name);
  const unanswered = named ? undefined : writes.unanswered(digest);
  if (unanswered?.state.node.id === node) return { name: unanswered.name, earlier: unanswered };
  if (!writes.hasEarlier || named?.state.digest === digest) return { name, earlier: named };
  const isCandidate = ({ state }: WriteHead): boolean => state.node.id === node || isGone(state.node.id);
  const found =
    writes.unmatchedWith(digest).find(isCandidate) ??
    writes.unmatchedWith(digest).find((head) => isAlternative(head.state.node.id) && mayBeAtTarget(head)) ??
    named ??
    writes.unmatched(isGone).find((head) => head.state.endpoint === endpoint && mayBeAtTarget(head));
  if (found) return { name: found.name, earlier: found };
  const inPlace = position === undefined ? [] : writes.unmatchedAt(node, position);
  const onOtherWays = writes.nodes.filter(isAlternative).flatMap((id) => writes.unmatchedAt(id, position));
  const others = onOtherWays.filter((head) => mayBeAtTarget(head) && !head.state.isOther);
  const rival =
    inPlace.find(mayBeAtTarget) ??
    others.find(({ state }) => state.endpoint === endpoint) ??
    (sought.isRepeatable ? undefined : others.at(-1)) ??
    fromChangedFlow(writes, sought);
  return rival?.state.isKept ? { name: rival.name, earlier: rival } : { name, rival };
}
