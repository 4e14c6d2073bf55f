// What becomes of a failure as its message goes on: a flow may branch on it, clear it or report it, and otherwise it
// keeps the message from every node that acts.
import type { NodeName } from '../../../lib/model/work';
import type { Message } from '../node-red';
import { flowFailure, returnCodeIn, type Failure } from './failures/table';
import type { CarriedFailure, MessageState } from './message-state';

/** In a form that survives cloning, and a status being rewritten as text. */
function valueShowing({ property }: Failure, msg: Message): string | undefined {
  const value = property === 'rc' ? returnCodeIn(msg.rc) : property && msg[property];
  if (value === undefined) return undefined;
  return typeof value === 'string' || typeof value === 'number' ? String(value) : String(Boolean(value));
}

/** Puts a failure on the message, or notes how the message shows it now. */
export function withFailure(state: MessageState, failure: Failure, msg: Message): MessageState {
  const value = valueShowing(failure, msg);
  const carried = { failure, blocks: true, recent: true, open: true, firstValue: value, value };
  return { ...state, failures: [...state.failures.filter((other) => other.failure !== failure), carried] };
}

const withEach = (state: MessageState, change: Partial<CarriedFailure>): MessageState =>
  state.failures.length > 0 ? { ...state, failures: state.failures.map((each) => ({ ...each, ...change })) } : state;

/** A Catch node's message may go anywhere, and only a result node can lift its failures. */
export function caught(state: MessageState): MessageState {
  const { failures } = withEach(state, { blocks: false, open: false });
  const error = failures.at(-1);
  return error ? { ...state, failures: failures.with(-1, { ...error, caught: true }) } : state;
}

/** After a further call, the message describes that call and no earlier one. */
export const called = (state: MessageState): MessageState => withEach(state, { recent: false, open: false });

export interface Passage {
  /** The node's settings or code. */
  reads: string;
  /** The node has made a new message, which lacks the old one's properties by accident. */
  fresh: boolean;
  /** The node has picked this way for the message among others. */
  chose: boolean;
  /** The node's own failure, which it cannot deal with itself. */
  own: Failure | undefined;
}

/** The state of a message that leaves a node which only looks or reshapes. */
export function passed(state: MessageState, msg: Message, { reads, chose, fresh, own }: Passage): MessageState {
  const failures = state.failures.flatMap((carried): CarriedFailure[] => {
    const { failure, open, firstValue } = carried;
    if (!open || failure === own) return [carried];
    const value = valueShowing(failure, msg);
    const changed = firstValue !== undefined && value !== firstValue && value !== carried.value;
    const cleared = changed && !(fresh && value === undefined);
    const looked = carried.value === firstValue && failure.mention?.test(reads) === true;
    if (cleared || (looked && chose)) {
      for (const trace of state.traces) trace.handle(failure);
      return [];
    }
    return [{ ...carried, blocks: carried.blocks && !looked, value }];
  });
  return { ...state, failures };
}

/** Stops a message that must not reach a node which acts. Returns whether it has. */
export function stopBefore(node: NodeName, { traces, failures }: MessageState, msg: Message): boolean {
  const blocking = failures.filter(({ blocks }) => blocks).map(({ failure }) => failure);
  if (blocking.length === 0 && !traces.some(({ obsolete }) => obsolete)) return false;
  for (const trace of traces) {
    const own = blocking.filter((failure) => trace.owns(failure));
    for (const failure of own) trace.bind(failure, msg.payload, node);
    if (own.length > 0) continue;
    trace.fail(
      trace.obsolete ? flowFailure(node, 'unknown', 'attempt-over') : flowFailure(node, 'retry', 'batch-failed'),
    );
  }
  return true;
}

/** Keeps a failed record out of a batch, which it would hold back. Returns whether it has. */
export function keepOutOfBatch({ traces, failures }: MessageState, msg: Message): boolean {
  const blocking = failures.filter(({ blocks }) => blocks);
  for (const trace of traces) for (const { failure } of blocking) trace.bind(failure, msg.payload);
  return blocking.length > 0;
}
