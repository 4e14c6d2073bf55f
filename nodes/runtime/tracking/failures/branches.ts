// When a Switch or a Function lets a failed message go on. The failure itself stands until a later call lifts it.
import { problem, type Problem } from '../../../../lib/model/problems/problem';
import type { NodeName } from '../../../../lib/model/work/attempts';
import type { Message } from '../../node-red';
import type { Wiring } from '../../wiring/wiring';
import { digestOf } from '../identity/parts';
import type { CarriedFailure, MessageState } from '../message-state';
import type { Obstacle } from './carried';
import { isNotFound, isTemporary, labelOf, type Failure } from './failure';

/** The output by which a failed message leaves a node. */
export interface Way {
  node: NodeName;
  /** It lies on the way to an end, or the node does not either. */
  goesOn: boolean;
}

/** What a node that chooses outputs by rules would have done with the message, had the call gone otherwise. */
export interface Trial {
  /** The ports that a success takes. */
  success: number[];
  /** The ports that take any status for which they have no use, as `otherwise` and `!=` do. */
  unspecific: number[];
  readsStatus: boolean;
  readsPayload?: boolean;
  /** A success would come to the failed call again, as in a loop over an order's lines. */
  successReturns?: boolean;
  /** The calls that a success would come to as well. They do something else than the failed one. */
  successCalls?: string[];
}

/** Below every status that a target sends, so that no rule which names failures takes it. */
export const NO_FAILURE_STATUS = 100;

/** The failure that the message shows, and that a branch can therefore be about. */
export const shownBy = ({ failures }: MessageState): CarriedFailure | undefined =>
  failures.findLast(({ canBeHandled, value, firstValue }) => canBeHandled && value === firstValue);

/** The message as it would be with that status, and nothing wrong in its reply. */
export function withoutFailure(msg: Message, { failure, body }: CarriedFailure, status: number): Message {
  const { payload, error: _error, ...rest } = msg;
  if (failure.property === 'error') return { ...rest, payload };
  if (failure.property === 'rc') {
    const code = status === 200 ? 0 : -1;
    return { ...msg, rc: { code }, payload: 'rc' in msg ? payload : typeof payload === 'object' ? { code } : code };
  }
  const statusCode = failure.property ? status : msg.statusCode;
  if (body === undefined || body !== digestOf(payload)) return { ...msg, statusCode };
  const fine = { ok: true, success: true };
  const isText = typeof payload === 'string' || Buffer.isBuffer(payload);
  return { ...msg, statusCode, payload: isText ? JSON.stringify(fine) : fine };
}

function changed(state: MessageState, carried: CarriedFailure, change: Partial<CarriedFailure>): MessageState {
  return { ...state, failures: state.failures.map((each) => (each === carried ? { ...each, ...change } : each)) };
}

function letGoOn(
  state: MessageState,
  carried: CarriedFailure,
  { node, goesOn }: Way,
  how: Partial<CarriedFailure>,
): MessageState {
  const { failure } = carried;
  if (isNotFound(failure) && goesOn) {
    for (const trace of state.traces) trace.handle(failure);
    return { ...state, failures: state.failures.filter((each) => each !== carried), accepted: '404' };
  }
  for (const trace of state.traces) trace.branch(failure, node);
  return changed(state, carried, { ...how, blocks: false, examined: true, branchedAt: node, advice: undefined });
}

const adviceAt = (node: NodeName, code: Problem['code']): Problem => problem('flow', code, { node: labelOf(node) });

export function afterSwitch(state: MessageState, way: Way, port: number, trial: Trial): MessageState {
  const carried = shownBy(state);
  if (!carried) return state;
  const { success, unspecific, readsStatus, successReturns, successCalls } = trial;
  const asSuccess = success.includes(port);
  if (!asSuccess && !(isTemporary(carried.failure) && unspecific.includes(port)))
    return letGoOn(state, carried, way, { successReturns, successCalls: carried.successCalls ?? successCalls });
  if (!carried.blocks) return state;
  if (asSuccess && !readsStatus)
    return trial.readsPayload && carried.failure.property === 'statusCode'
      ? changed(state, carried, { hint: adviceAt(way.node, 'switch-ignores-status') })
      : state;
  const advice = adviceAt(way.node, asSuccess ? 'same-way-as-success' : 'temporary-by-otherwise');
  return changed(state, carried, { advice, ...(!asSuccess && { examined: true, successReturns }) });
}

/** For a Function that has read what shows the failure. `chose`: it has several outputs, and has left out some. */
export function afterFunction(state: MessageState, read: Failure, way: Way, chose: boolean): MessageState {
  const carried = state.failures.find(({ failure }) => failure === read);
  if (!carried) return state;
  const isRefusal = !isTemporary(carried.failure);
  if (chose && isRefusal) return letGoOn(state, carried, way, {});
  if (!carried.failure.property) return state;
  const advice = adviceAt(way.node, isRefusal ? 'function-does-not-branch' : 'temporary-in-function');
  return changed(state, carried, { examined: carried.examined ?? (chose || undefined), advice });
}

/**
 * Nothing shows which of a Function's outputs is meant for failures. But a node that all of its ways pass is one that a
 * success gets too, and the Function has only let the failure through.
 */
export const meetsSuccessAt =
  (node: NodeName, wiring: Wiring): Obstacle =>
  ({ branchedAt: at }) =>
    at?.type === 'function' && wiring.allWaysPass(at.id, node.id) ? adviceAt(at, 'same-way-as-success') : undefined;
