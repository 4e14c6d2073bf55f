// The state with which a message leaves a node.
import type { Message } from '../../node-red';
import { passed, withFailure } from '../failure-handling';
import type { Outputs } from '../failures/table';
import { extended } from '../lineage';
import { carrierOf, mark, withPosition, type MessageState } from '../message-state';
import type { Hold } from './hold';
import { withPart } from './part-of-list';
import type { WatchedNode } from './watched-node';

/** One message of a `send`: whose it is, its first port, and the nodes that it goes to. */
export interface Departure {
  hold: Hold | undefined;
  port: number;
  wires: string[];
}

export function markOutgoing(
  watched: WatchedNode,
  msg: Message,
  { hold, port, wires }: Departure,
  outputs: Outputs,
): MessageState | undefined {
  const { node, traits } = watched;
  const carrier = carrierOf(msg);
  let state = (carrier ?? hold)?.state;
  const index = hold?.sentByPort[port] ?? 0;
  if (hold) {
    hold.sentByPort[port] = index + 1;
    hold.passedOn ||= wires.length > 0;
  }
  if (!state?.traces.length) return undefined;
  if (!carrier && Object.isExtensible(msg))
    for (const [name, value] of Object.entries(state.label)) msg[name] ??= value;
  if (!traits.acts && state.failures.length > 0) {
    const chose = traits.branches && choseWay(watched, state, wires, outputs);
    state = passed(state, msg, { reads: traits.reads, chose, fresh: !carrier, own: hold?.failure });
  }
  if (hold?.failure) state = withFailure(state, hold.failure, msg);
  if (!state.processed && !traits.isConduit) state = { ...state, processed: true };
  const { position } = state;
  state = withPosition(watched.outgoing(state), node.type, msg);
  const isOneOfMany = state.position === position && (index > 0 || (outputs[port]?.length ?? 0) > 1);
  if (isOneOfMany) state = { ...state, lineage: extended(state.lineage, { index }) };
  state = withPart(watched, state, msg, { hold, port, isPart: isOneOfMany || state.position.length > position.length });
  const fork =
    outputs.length > 1 ? outputs.flatMap((sent, each) => (sent.length > 0 && node.wires[each]) || []) : wires;
  if (fork.length > 1) state = { ...state, fork };
  mark(msg, { state });
  return state;
}

/**
 * Whether the node has chosen a way for a failed message. It has not if it sends by all of its outputs, or if it puts
 * the message aside, off the way to the end that its other messages reach.
 */
function choseWay(watched: WatchedNode, { caller }: MessageState, wires: string[], outputs: Outputs): boolean {
  const { id, type, wires: ports } = watched.node;
  if (wires.length === 0 || (type === 'function' && ports.every((_, port) => outputs[port]?.length))) return false;
  const wiring = watched.wiring();
  return caller !== undefined || !wiring.leadsToEnd(id) || wires.some((wire) => wiring.leadsToEnd(wire));
}
