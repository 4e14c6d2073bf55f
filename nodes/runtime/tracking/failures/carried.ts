// A failure goes along with its message, and keeps it from every node that acts until the flow has branched on it or
// cleared it.
import type { Problem } from '../../../../lib/model/problems/problem';
import type { NodeName } from '../../../../lib/model/work/attempts';
import type { Message } from '../../node-red';
import { digestOf } from '../identity/parts';
import type { CarriedFailure, MessageState } from '../message-state';
import { flowFailure, returnCodeIn, type Failure } from './failure';

/** In a form that survives cloning, and a status being rewritten as text. */
function valueShowing({ property }: Failure, msg: Message): string | undefined {
  const value = property === 'rc' ? returnCodeIn(msg.rc) : property && msg[property];
  if (value === undefined) return undefined;
  return typeof value === 'string' || typeof value === 'number' ? String(value) : String(Boolean(value));
}

export function carry(failure: Failure, msg: Message): CarriedFailure {
  const value = valueShowing(failure, msg);
  const body = failure.inBody && digestOf(msg.payload);
  return { failure, blocks: true, fromLastCall: true, canBeHandled: true, firstValue: value, value, body };
}

/** Puts a failure on the message, or notes how the message shows it now. */
export const withFailure = (state: MessageState, failure: Failure, msg: Message): MessageState => ({
  ...state,
  failures: [...state.failures.filter((other) => other.failure !== failure), carry(failure, msg)],
});

const withEach = (state: MessageState, change: Partial<CarriedFailure>): MessageState =>
  state.failures.length > 0 ? { ...state, failures: state.failures.map((each) => ({ ...each, ...change })) } : state;

/** A Catch node's message may go anywhere. A result node can lift its failures, and so can the call that has failed. */
export function caught(state: MessageState): MessageState {
  const { failures } = withEach(state, { blocks: false, canBeHandled: false });
  const error = failures.at(-1);
  return error ? { ...state, failures: failures.with(-1, { ...error, caught: true }) } : state;
}

/** After a further call, the message describes that call and no earlier one. */
export const called = (state: MessageState): MessageState =>
  withEach(state, { fromLastCall: false, canBeHandled: false });

export interface Passage {
  /** The node has made a new message, which lacks the old one's properties by accident. */
  fresh: boolean;
  /** The node has given the payload another form, and the same meaning. */
  parsed: boolean;
  /** The node's own failure, which it cannot deal with itself. */
  own: Failure | undefined;
}

/** The state of a message that leaves a node which only looks or reshapes, and so may have cleared a failure. */
export function passed(state: MessageState, msg: Message, { fresh, parsed, own }: Passage): MessageState {
  const failures = state.failures.flatMap((carried): CarriedFailure[] => {
    const { failure, canBeHandled, firstValue } = carried;
    if (!canBeHandled || failure === own) return [carried];
    const value = valueShowing(failure, msg);
    const changed = firstValue !== undefined && value !== firstValue && value !== carried.value;
    if (!changed || (fresh && value === undefined))
      return [{ ...carried, value, ...(parsed && carried.body && { body: digestOf(msg.payload) }) }];
    for (const trace of state.traces) trace.handle(failure);
    return [];
  });
  return { ...state, failures };
}

/** Stops a message at a node which acts, for these of its failures or because its attempt is over. Returns whether it has. */
function stop(node: NodeName, { traces }: MessageState, msg: Message, blocking: CarriedFailure[]): boolean {
  if (blocking.length === 0 && !traces.some(({ obsolete }) => obsolete)) return false;
  for (const trace of traces) {
    const own = blocking.filter(({ failure }) => trace.owns(failure));
    for (const { failure, hint, advice = hint } of own) trace.confirm(failure, msg.payload, { stopped: node, advice });
    if (own.length > 0) continue;
    trace.fail(
      trace.obsolete ? flowFailure(node, 'unknown', 'attempt-over') : flowFailure(node, 'retry', 'batch-failed'),
    );
  }
  return true;
}

/** Why a failure keeps its message from the node, beyond the failure itself. */
export type Obstacle = (carried: CarriedFailure) => Problem | undefined;

/** A failed message may always go back to the node at which it failed. */
export function stopBefore(node: NodeName, state: MessageState, msg: Message, obstacle?: Obstacle): boolean {
  const blocking = state.failures.flatMap((carried) => {
    if (carried.failure.result.node?.id === node.id) return [];
    const advice = carried.blocks ? undefined : obstacle?.(carried);
    return advice ? { ...carried, advice } : carried.blocks ? carried : [];
  });
  return stop(node, state, msg, blocking);
}

/** Keeps a failed record out of a batch, which it would hold back. Returns whether it has. */
export function keepOutOfBatch({ traces, failures }: MessageState, msg: Message): boolean {
  const blocking = failures.filter(({ blocks }) => blocks);
  for (const trace of traces) for (const { failure } of blocking) trace.confirm(failure, msg.payload);
  return blocking.length > 0;
}
