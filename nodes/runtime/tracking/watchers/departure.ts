// The state with which a message leaves a node.
import type { Message } from '../../node-red';
import type { Way } from '../failures/branches';
import { passed, withFailure } from '../failures/carried';
import type { Outputs } from '../failures/failure';
import { showKey } from '../identity/idempotency-keys';
import type { Sending } from '../identity/key-scope';
import { extended } from '../identity/lineage';
import { digestOf } from '../identity/parts';
import { attemptsOf, carrierOf, mark, withPosition, type MessageState } from '../message-state';
import { loopsFrom, withPart } from './function/part-of-list';
import type { Invocation } from './invocation';
import type { Departure, WatchedNode } from './watched-node';

const PARSERS = new Set(['json', 'xml']);

export function markOutgoing(
  watched: WatchedNode,
  msg: Message,
  departure: Departure,
  outputs: Outputs,
): MessageState | undefined {
  const { node, traits } = watched;
  const { invocation, port, wires } = departure;
  const carrier = carrierOf(msg);
  let state = (carrier ?? invocation)?.state;
  const index = invocation ? (invocation.sentByPort[port] ??= { count: 0 }).count++ : 0;
  if (invocation) invocation.passedOn ||= wires.length > 0;
  if (!state?.traces.length) return undefined;
  if (!carrier && Object.isExtensible(msg)) {
    for (const [name, value] of Object.entries(state.label)) msg[name] ??= value;
    if (state.key) showKey(msg, state.key, attemptsOf(state));
  }
  if (!traits.acts && state.failures.length > 0)
    state = passed(state, msg, { fresh: !carrier, parsed: PARSERS.has(node.type), own: invocation?.failure });
  if (invocation?.failure) state = withFailure(state, invocation.failure, msg);
  if (!state.processed && !traits.isConduit) state = { ...state, processed: true };
  const { position } = state;
  state = withPosition(watched.outgoing(state), node.type, msg);
  const isOneOfMany = state.position === position && (index > 0 || (outputs[port]?.length ?? 0) > 1);
  if (isOneOfMany) state = { ...state, lineage: extended(state.lineage, { index }) };
  const isSplit = state.position.length > position.length;
  state = withPart(watched, state, msg, { invocation, port, isPart: isOneOfMany || isSplit });
  const fork =
    outputs.length > 1 ? outputs.flatMap((sent, each) => (sent.length > 0 && node.wires[each]) || []) : wires;
  if (fork.length > 1) state = { ...state, fork };
  if (state.key && invocation && (isSplit || isOneOfMany || fork.length > 1 || node.type === 'function'))
    state = {
      ...state,
      sending: {
        ...sendingOf(watched, invocation, port, fork, isSplit),
        isFirstOfMore: firstOfMore(watched, invocation, state),
      },
    };
  const sent = { state };
  mark(msg, sent);
  if (state.failures.length > 0) watched.sentFailed(sent, departure);
  return state;
}

/** Timers and callbacks may come in another order on a retry, so even the first of their messages is known by its content. */
function firstOfMore(watched: WatchedNode, invocation: Invocation, { part }: MessageState): Sending['isFirstOfMore'] {
  const willSendMore = watched.willSendMore?.(invocation);
  if (!willSendMore) return undefined;
  return ({ payload }) => {
    if (!willSendMore() || digestOf(payload) === digestOf(invocation.before.payload)) return false;
    if (part?.node === watched.node.id) part.list.certain = true;
    return true;
  };
}

function sendingOf(
  watched: WatchedNode,
  invocation: Invocation,
  port: number,
  fork: string[],
  isSplit: boolean,
): Sending {
  const { id, type, wires } = watched.node;
  const { sentByPort, branches } = invocation;
  const isFunction = type === 'function';
  const loops = loopsFrom(watched);
  const isPart = isSplit || (invocation.listedPorts?.[port] === true && !loops[port]);
  return {
    node: id,
    siblings: sentByPort[port] ?? { count: 1 },
    branches,
    place: isPart ? 'part' : loops[port] ? 'round' : loops.includes(true) ? 'exit' : undefined,
    wires: wires.flat(),
    wiresUsed: () => (isFunction ? wires.flatMap((to, each) => (sentByPort[each] ? to : [])) : fork),
    given: isFunction ? invocation.before : undefined,
  };
}

/** A node that puts the message aside, off the way to the end that its other messages reach, does not let it go on. */
export function wayOf(watched: WatchedNode, { caller }: MessageState, wires: string[]): Way {
  const { node } = watched;
  const wiring = watched.wiring();
  const goesOn = caller !== undefined || !wiring.leadsToEnd(node.id) || wires.some((wire) => wiring.leadsToEnd(wire));
  return { node, goesOn: goesOn && wires.length > 0 };
}
