// A failure is lifted when a later call of its message makes up for it: the same request once more, or after a branch
// a call to the same system in its place.
import type { Message } from '../../node-red';
import { digestOf } from '../identity/parts';
import type { CarriedFailure, MessageState, Visit } from '../message-state';
import { isNotFound, isTemporary, type CallFacts, type Failure } from './failure';

const visitAt = ({ visits }: MessageState, site: string): Visit | undefined =>
  visits?.find((each) => each.site === site);

function withVisit(state: MessageState, visit: Visit): MessageState {
  const { visits = [] } = state;
  const index = visits.findIndex(({ site }) => site === visit.site);
  return { ...state, visits: index === -1 ? [...visits, visit] : visits.with(index, visit) };
}

export function beforeCall(state: MessageState, site: string): MessageState {
  const visit = visitAt(state, site);
  const replaced = visit?.successes ? visit.replaced : undefined;
  for (const failure of replaced ?? []) for (const trace of state.traces) trace.confirm(failure, undefined);
  return visit ? state : withVisit(state, { site, successes: 0 });
}

/** A loop that does not put the payload back sends the reply, and has no other item in mind either. */
function isSameRequest(failed: CallFacts, call: CallFacts): boolean {
  if (failed.url !== undefined && call.url !== undefined && failed.url !== call.url) return false;
  return call.isRead === true || call.request === failed.request || call.request === failed.reply;
}

const hasLookedAt = ({ blocks, advice }: CarriedFailure): boolean => !blocks || advice !== undefined;

/** Whether a message goes on through its items without a look at the failure of the last. */
export const ignoresFailure = (state: MessageState): boolean =>
  state.failures.some(
    (carried) =>
      carried.fromLastCall && !hasLookedAt(carried) && visitAt(state, carried.failure.call?.site ?? '')?.successes,
  );

/** Whether a message comes back to a call under the same idempotency key, and not for another try of the same item. */
export function needsNewKey(state: MessageState, site: string, { payload }: Message): boolean {
  const { key, failed, successes = 0 } = visitAt(state, site) ?? {};
  if (key === undefined || key !== state.key?.key) return false;
  if (!failed) return true;
  const carried = state.failures.findLast(({ failure }) => failure.call === failed);
  const hasLooked = !carried || hasLookedAt(carried);
  const isLoopOverItems = successes > 0 || carried?.successReturns === true;
  const isSame = isSameRequest(failed, { site, request: digestOf(payload) });
  return isSame ? !hasLooked && isLoopOverItems : !hasLooked || isLoopOverItems;
}

const UNAUTHORIZED = 401;
const CONFLICT = 409;

/** Whether another call can have done what a failed write was to do, or shows that the target has it already. */
function standsIn({ failure, successCalls }: CarriedFailure, failed: CallFacts, call: CallFacts): boolean {
  if (failed.isRead) return true;
  if (call.foundNothing) return false;
  const status = failure.result.reply?.status;
  if (status === CONFLICT || (status === 404 && failed.isDeletion)) return true;
  if (status === UNAUTHORIZED && call.givesCredential && call.url !== failed.url) return false;
  if (successCalls?.includes(call.site.split(' ')[0] ?? '')) return false;
  return call.isRead ? isTemporary(failure) : !call.isDeletion || failed.isDeletion === true;
}

function remedy(state: MessageState, carried: CarriedFailure, call: CallFacts): 'lifts' | 'replaces' | undefined {
  const { call: failed } = carried.failure;
  if (!failed) return undefined;
  const isSameSystem = failed.system === undefined || failed.system === call.system;
  if (failed.site === call.site) {
    const isSame = isSameRequest(failed, call);
    if (isSame && hasLookedAt(carried)) return 'lifts';
    const isLoopOverItems = carried.successReturns || visitAt(state, call.site)?.successes;
    return (isSame || (carried.examined && isSameSystem)) && !isLoopOverItems ? 'replaces' : undefined;
  }
  // A call that came before the failed one is being made for the next item, or to prepare another try.
  const rank = (site: string): number => state.visits?.findIndex((each) => each.site === site) ?? -1;
  const isLater = rank(call.site) > rank(failed.site);
  const mayLift = carried.branchedAt && failed.system !== undefined && isSameSystem && isLater;
  return mayLift && standsIn(carried, failed, call) ? 'lifts' : undefined;
}

/** If the call has failed too, its failure `own` takes the place of those that it would have lifted. */
export function afterCall(state: MessageState, call: CallFacts, own: Failure | undefined): MessageState {
  const replaced: Failure[] = [];
  const failures = state.failures.filter((carried) => {
    const { failure } = carried;
    const how =
      failure === own || (own && isNotFound(own) && !failure.call?.isRead) ? undefined : remedy(state, carried, call);
    if (!how) return true;
    for (const trace of state.traces) {
      if (carried.caught) trace.overrule(failure);
      else trace.handle(failure);
    }
    if (!own && failure.call?.site !== call.site) failure.onReplaced?.();
    if (how === 'replaces') replaced.push(failure);
    return false;
  });
  const visit = visitAt(state, call.site) ?? { site: call.site, successes: 0 };
  return withVisit(
    { ...state, failures },
    {
      site: call.site,
      successes: visit.successes + (own ? 0 : 1),
      key: state.key?.key,
      failed: own && call,
      replaced: [...(visit.replaced ?? []), ...replaced],
    },
  );
}
