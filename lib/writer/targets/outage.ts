// The circuit breaker: while a target is down, its route probes it with one operation at a time, and failures do not
// count against any operation's attempts.
import { isDeferred } from '../../model/cases/cases';
import { problem, type Problem } from '../../model/problems/problem';
import { problemTraits } from '../../model/problems/traits';
import type { Result } from '../../model/work/attempts';
import { detailOf, type Operation } from '../../model/work/operations';
import type { Outage, RouteState } from '../../model/work/routes';
import { exhaustedSince } from '../../store/statements/outages';
import { beginReprocessing } from '../cases/cases';
import { enqueue, setStatus } from '../operations/status';
import type { Transaction } from '../transaction';

const FAILURES_IN_A_ROW = 20;
/** What a failure counts towards those, if a later operation has succeeded since it began to wait. */
const WEIGHT_OF_LIKELY_BAD_RECORD = 0.125;
const UNAVAILABLE_FOR = 60_000;
const LONGEST_PAUSE = 30_000;
/** Those from 520 are a proxy's words for 502 to 504. */
const UNAVAILABLE_STATUSES = new Set<unknown>([408, 429, 502, 503, 504, 520, 521, 522, 523, 524, 529]);

/** Whether a failure says that the target cannot be had at present, and nothing about the record. */
function showsUnavailability({ problem: cause, reply }: Pick<Result, 'problem' | 'reply'>): boolean {
  if (cause?.class !== 'target') return false;
  if (cause.code === 'unreachable' || cause.code === 'not-connected' || cause.code === 'timeout') return true;
  return UNAVAILABLE_STATUSES.has(reply?.status ?? cause.params?.status);
}

const stepOf = (operation: Operation): string => detailOf(operation).checkpoint?.id ?? '';

function end({ announcements }: Transaction, route: RouteState, ended: 'recovered' | 'expired'): void {
  if (route.outage) announcements.push({ kind: 'outage', route: route.id, outage: route.outage, ended });
  route.outage = null;
  route.streak = 0;
  route.streakSince = route.unavailableSince = route.failingStep = undefined;
  route.outageExpired = ended === 'expired';
}

export function expireOutage(transaction: Transaction, route: RouteState): void {
  const { outage, policy } = route;
  if (outage && transaction.ledger.now - (outage.noticedAt ?? outage.since) >= policy.outageLimit) {
    end(transaction, route, 'expired');
  }
}

/** The target has replied, even if with a refusal, so it is not down. */
export function noteReply(transaction: Transaction, operation: Operation): void {
  const { id } = operation;
  const route = transaction.ledger.routes.get(operation.route);
  if (route.failingStep !== undefined && route.failingStep !== stepOf(operation)) return;
  if (route.outage) route.recoveredBy = id;
  else if (id < (route.recoveredBy ?? 0)) route.recoveredBy = undefined;
  end(transaction, route, 'recovered');
}

/** Operations that used up their attempts before the outage was recognised wait for its end like the others. */
async function resumeCases(transaction: Transaction, route: RouteState, since: number): Promise<void> {
  const { ledger } = transaction;
  await ledger.loadOperations(await exhaustedSince(ledger.tx, route.id, since));
  for (const operation of ledger.operations.all()) {
    const item = operation.route === route.id ? ledger.cases.peek(operation.caseId) : undefined;
    if (item?.status !== 'open' || item.operation !== operation.id || operation.updatedAt < since) continue;
    const isExhausted = item.code === 'attempts-exhausted' || item.code === 'attempt-failed';
    if (!isExhausted || isDeferred(item)) continue;
    beginReprocessing(transaction, item, operation.id, { action: 'resumed' });
    operation.failures = 0;
    setStatus(ledger, operation, 'retrying');
    enqueue(ledger, operation);
  }
}

/** Returns the time of the first failure, if this one shows that the target is down. */
function countFailure(route: RouteState, operation: Operation, result: Result, now: number): number | undefined {
  if (showsUnavailability(result)) route.unavailableSince ??= now;
  else if (result.problem?.class === 'target') route.unavailableSince = undefined;
  // Only an operation's first failure counts, so a few messages that always fail cannot pass for an outage.
  if (operation.failures === 0) {
    route.streak += operation.id < (route.recoveredBy ?? 0) ? WEIGHT_OF_LIKELY_BAD_RECORD : 1;
    route.streakSince ??= now;
  }
  const { streak, streakSince = now, unavailableSince } = route;
  if (streak >= FAILURES_IN_A_ROW) return unavailableSince ?? streakSince;
  return showsUnavailability(result) && now - (unavailableSince ?? now) >= UNAVAILABLE_FOR
    ? unavailableSince
    : undefined;
}

/** Probes thin out as the outage lasts, so recovery is noticed within a twentieth of its length. */
function scheduleProbe(outage: Outage, { policy }: RouteState, { retryAfter = 0 }: Result, now: number): void {
  const pause = Math.min(Math.max(policy.retryDelay, (now - (outage.noticedAt ?? outage.since)) / 20), LONGEST_PAUSE);
  outage.probeAt = now + Math.ceil(Math.max(pause, Math.min(retryAfter, 10 * LONGEST_PAUSE)));
}

/** Notes a retryable failure. Returns true if the target is down, so that it does not count against the operation. */
export async function noteFailure(transaction: Transaction, operation: Operation, result: Result): Promise<boolean> {
  const { ledger, announcements } = transaction;
  const { now } = ledger;
  const route = ledger.routes.get(operation.route);
  const cause: Problem = result.problem ?? problem('flow', 'flow-chose-retry');
  expireOutage(transaction, route);
  if (cause.class === 'flow' && problemTraits(cause).noSignOfOutage) return false;
  route.failingStep = stepOf(operation);
  const mayBegin = !route.outage && !route.outageExpired && route.policy.outageLimit > 0;
  const since = mayBegin ? countFailure(route, operation, result, now) : undefined;
  if (since !== undefined) {
    route.outage = { since, noticedAt: now, probeAt: now, problem: cause };
    announcements.push({ kind: 'outage', route: route.id, outage: route.outage });
    await resumeCases(transaction, route, since);
  }
  if (route.outage) scheduleProbe(route.outage, route, result, now);
  return route.outage !== null;
}
