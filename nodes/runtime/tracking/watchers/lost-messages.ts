// What it means when a node sends nothing for a message.
import { problem } from '../../../../lib/model/problems/problem';
import type { Message } from '../../node-red';
import { flowFailure } from '../failures/failure';
import { errorText } from '../failures/reply';
import type { Invocation } from './invocation';
import type { WatchedNode } from './watched-node';

/** A Delay, Join or Batch node takes these as commands, and sends nothing for them. */
export const isCommand = (msg: Message): boolean => 'reset' in msg || 'flush' in msg || 'complete' in msg;

/** A node that should have sent something, or written something, has only warned or not even that. */
export function checkForLoss(watched: WatchedNode, invocation: Invocation): void {
  const { type } = watched.node;
  const { silence, isCall } = watched.traits;
  if (invocation.failure || invocation.state.traces.length === 0) return;
  const sent = type === 'delay' ? invocation.passedOn || !watched.node.wires[0]?.length : invocation.sent;
  const lost =
    type === 'udp out' || type === 'mqtt out' ? invocation.warning !== undefined : silence === 'lost' && !sent;
  if (!lost || (!isCall && (isCommand(invocation.msg) || isEmptySplit(invocation)))) return;
  // A side branch may thin out its messages, as an alert behind a rate limit does.
  if (!isCall && !invocation.isPart && !watched.leadsToEnd(invocation)) return;
  const warning = invocation.warning === undefined ? undefined : errorText(invocation.warning);
  const because = warning ? [problem('flow', 'node-warned', { message: warning })] : undefined;
  invocation.fail(flowFailure(watched.node, 'clarify', isCall ? 'did-nothing' : 'dropped', because), warning);
}

/** A Split gives `msg.parts` a type once it has found something that it can split. */
function isEmptySplit({ node, msg }: Invocation): boolean {
  return node.type === 'split' && (msg.parts as { type?: unknown } | undefined)?.type !== undefined;
}

/** Tells the traces of a message that the node has finished with and not passed on. */
export function noteSilence(watched: WatchedNode, invocation: Invocation): void {
  const { node, traits } = watched;
  const { state } = invocation;
  if (traits.silence === 'deferred' && node.wires.some(({ length }) => length > 0)) {
    for (const trace of state.traces) trace.deferred(node, watched.sendsLater);
  } else if (traits.silence === 'filtered' || (traits.silence === 'lost' && !traits.isCall && !invocation.sent)) {
    for (const trace of state.traces) trace.filtered(node, invocation.isPart, invocation.msg);
    state.caller?.cancel();
  }
}
