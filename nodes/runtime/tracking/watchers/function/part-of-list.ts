// Notes the content of a message that may be one of several, by which a further route knows it again.
import { isObject } from '../../../../../lib/model/objects';
import type { Message } from '../../../node-red';
import { reachesStore } from '../../../wiring/wiring';
import { addPart, contentOf, digestOf, newList, partsIn, type List } from '../../identity/parts';
import { attemptsOf, type MessageState } from '../../message-state';
import type { Invocation } from '../invocation';
import type { WatchedNode } from '../watched-node';

/** By port. */
const lists = new WeakMap<Invocation, List[]>();

/** For each port of a Function with several: whether it leads back to the Function. */
export function loopsFrom({ node: { id, type, wires }, wiring }: WatchedNode): boolean[] {
  return type === 'function' && wires.length > 1 ? wires.map((_, port) => wiring().leadsFromPortTo(id, port, id)) : [];
}

function leadsToFurtherRoute({ node, wiring }: WatchedNode, { caller }: MessageState, port: number): boolean {
  const reach = wiring().fromPort(node.id, port);
  return reachesStore(reach) || caller !== undefined || !wiring().graph.has(node.id);
}

function hasList(payload: unknown, depth = 3): boolean {
  if (typeof payload === 'string' || Buffer.isBuffer(payload)) return depth === 3 && payload.includes('[');
  if (Array.isArray(payload)) return true;
  return depth > 0 && isObject(payload) && Object.values(payload).some((value) => hasList(value, depth - 1));
}

/** `isPart`: the node has made it as a part of a sequence, or along with others. A Function may yet send others. */
export function withPart(
  watched: WatchedNode,
  state: MessageState,
  msg: Message,
  { invocation, port, isPart }: { invocation: Invocation | undefined; port: number; isPart: boolean },
): MessageState {
  const { id, type } = watched.node;
  const given = type === 'function' ? invocation?.before : undefined;
  if ((!isPart && !given) || !leadsToFurtherRoute(watched, state, port)) return state;
  const attempts = attemptsOf(state);
  if (attempts.length === 0) return state;
  const known = (invocation && lists.get(invocation)) ?? [];
  if (invocation) lists.set(invocation, known);
  const derived = attempts.every(({ activity, attempt }) => activity.size === 0 && !attempt.claim.manual);
  const list = (known[port] ??= {
    ...newList(isPart || loopsFrom(watched).includes(true), derived),
    fetched:
      state.lastCall && partsIn(state.part).length === 0 && msg.payload !== given?.payload && hasList(given?.payload),
  });
  return { ...state, part: addPart(list, digestOf(contentOf(msg, given)), id, state.part) };
}
