// Asks a target for a message's turn.
import type { Engine } from '../../../lib/engine/engine';
import type { Caller } from '../../../lib/engine/targets/caller';
import { DEFAULT_POLICY } from '../../../lib/model/config/node-settings';
import type { Problem } from '../../../lib/model/problems/problem';
import type { NodeName } from '../../../lib/model/work/attempts';
import { failureAt, type Failure } from '../tracking/failures/failure';
import { attemptsOf } from '../tracking/message-state';
import { PageTrace } from '../tracking/traces/page-trace';
import type { Invocation } from '../tracking/watchers/invocation';

/** After this many milliseconds, a run asks again for a page that was held. */
const PAGE_ASKS_AGAIN = 1000;

/** `patience` is how many milliseconds a request outside any route's work waits for its turn. */
export function callerOf(
  engine: Engine,
  invocation: Invocation | undefined,
  isOnce: boolean,
  patience: number,
): Caller {
  const traces = invocation ? attemptsOf(invocation.state).filter(({ attempt }) => !attempt.ended) : [];
  const [first] = traces;
  const reading = invocation?.state.traces[0];
  const page = reading instanceof PageTrace ? reading.page : undefined;
  const route = first?.attempt.claim.route ?? page?.run.route ?? '';
  const caller: Caller = {
    route,
    policy: page?.policy ?? engine.routes.get(route)?.policy ?? DEFAULT_POLICY,
    isBulk: first ? first.attempt.claim.isBulk === true : page !== undefined,
    isOnce,
    attempts: traces.map(({ attempt }) => attempt),
    hasActed: first?.activity.hasActed(invocation?.call),
  };
  if (page) caller.setWaiting = (waits) => page.setWaiting(waits);
  else if (!first) caller.patience = patience;
  return caller;
}

/** The request has not left, and so is no call for History. */
export function held(node: NodeName, invocation: Invocation | undefined, cause: Problem): Failure {
  invocation?.dropCall();
  const { result } = failureAt(node, 'retry', cause);
  return {
    result: invocation?.state.traces[0] instanceof PageTrace ? { ...result, retryAfter: PAGE_ASKS_AGAIN } : result,
  };
}
