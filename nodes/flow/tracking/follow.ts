// What a node's work means for the piece that it sends on.
import { problem } from '../../../lib/model/problem';
import type { NodeName } from '../../../lib/model/work';
import type { FlowNode, Message } from '../node-red';
import { failureIn, nameOf, statusFailure } from '../reply';
import type { Piece, Sequence } from './piece';

interface Parts {
  id?: unknown;
  index?: number;
  count?: number;
}

/** These nodes renumber parts, but make none. */
const REGROUPING = new Set(['switch', 'sort', 'batch']);
/** Statuses that flows take as an answer and meet with a further call: sign in, create it, update it. */
const ANSWERS = new Set<unknown>([401, 404, 409]);

/** The sequence that a Join would gather this piece into. */
function sequenceOf(piece: Piece): Sequence | undefined {
  let { part } = piece;
  while (part && part.index === undefined) part = part.sequence.whole.part;
  return part?.sequence;
}

/** A Join keeps only the last part's status, so the failure of any other is remembered here. */
export function enterJoin(piece: Piece, msg: Message): void {
  const sequence = sequenceOf(piece);
  if (!sequence) return;
  sequence.gathering = true;
  sequence.failure ??= piece.failure ?? failureIn(msg);
  // What an inner Join made has now arrived, as far as the inner sequence goes.
  if (piece.part && piece.part.index === undefined) piece.part.sequence.joined -= 1;
}

/** A Split sends nothing for an empty list. That is a whole page, but for an attempt it is a dead end. */
export function enterSplit({ job, part, failure }: Piece, node: FlowNode, msg: Message): void {
  const { property = 'payload' } = node as { property?: string };
  const list = property.split('.').reduce<unknown>((value, name) => (value as Message | undefined)?.[name], msg);
  if (!Array.isArray(list) || list.length > 0) return;
  if (job.kind === 'attempt') {
    job.work.atTimeout ??= failure ?? {
      outcome: 'clarify',
      problem: problem('data', 'nothing-to-split'),
      node: nameOf(node),
    };
  } else if (job.kind === 'page' && !part) {
    job.work.next ||= msg.nextPage;
    job.work.end(failure ?? { outcome: 'completed' });
  }
}

function joined(piece: Piece, msg: Message, parts: Parts | undefined): Piece {
  const sequence = sequenceOf(piece);
  if (!sequence) return piece;
  sequence.gathering = false;
  sequence.joined += 1;
  const { job, position } = sequence.whole;
  return {
    job,
    position,
    part: { sequence },
    partsId: parts?.id,
    statusCode: msg.statusCode,
    failure: sequence.failure,
  };
}

function split(piece: Piece, node: FlowNode, { id, index = 0, count }: Parts): Piece {
  const sequences = (piece.job.sequences ??= new Map<string, Sequence>());
  const name = `${node.id} ${piece.position} ${String(id)}`;
  let sequence = sequences.get(name);
  if (!sequence) {
    sequence = { whole: piece, count, arrived: new Set(), joined: 0, gathering: false, anyCompleted: false };
    sequences.set(name, sequence);
  }
  sequence.count ??= count;
  return { ...piece, position: `${piece.position}#${index}`, part: { sequence, index }, partsId: id };
}

function afterCall(piece: Piece, node: NodeName, msg: Message): Piece {
  const earlier = ANSWERS.has(piece.failure?.reply?.status) ? undefined : piece.failure;
  return { ...piece, statusCode: msg.statusCode, failure: earlier ?? statusFailure(msg, node) };
}

/** `fresh` says that the node has made a new message, which lacks the old one's properties by accident. */
export function follow(piece: Piece, node: FlowNode, msg: Message, fresh: boolean): Piece {
  const { type } = node;
  if (type === 'http request') return afterCall(piece, node, msg);
  const parts = (msg.parts ?? undefined) as Parts | undefined;
  if (type === 'join' || (type === 'csv' && !parts && piece.partsId !== undefined)) return joined(piece, msg, parts);

  let next = piece;
  if (piece.failure) {
    const statusChanged = msg.statusCode !== piece.statusCode;
    const lookedAt = type === 'switch' || node.wires.length > 1;
    const overruled = statusChanged && !(fresh && msg.statusCode === undefined);
    if (lookedAt || overruled) next = { ...piece, failure: undefined };
    else if (statusChanged) next = { ...piece, statusCode: undefined };
  }
  if (parts?.id === undefined || parts.id === piece.partsId) return next;
  return REGROUPING.has(type) ? { ...next, partsId: parts.id } : split(next, node, parts);
}
