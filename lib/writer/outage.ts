// The circuit breaker: while a target is down, its route probes it with one operation at a time, and failures do not
// count against any operation's attempts.
import { problemTraits } from '../model/problem-traits';
import type { RouteState } from '../model/routes';
import type { Operation, Result } from '../model/work';
import type { Transaction } from './transaction';

const FAILURES_IN_A_ROW = 20;
const LONGEST_PAUSE = 30_000;

function end({ announcements }: Transaction, route: RouteState, ended: 'recovered' | 'expired'): void {
  if (route.outage) announcements.push({ kind: 'outage', route: route.id, outage: route.outage, ended });
  route.outage = null;
  route.streak = 0;
  route.outageExpired = ended === 'expired';
}

export function expireOutage(transaction: Transaction, route: RouteState): void {
  const { outage, policy } = route;
  if (outage && transaction.ledger.now - outage.since >= policy.outageLimit) end(transaction, route, 'expired');
}

/** The target has replied, even if with a refusal, so it is not down. */
export function noteReply(transaction: Transaction, route: RouteState): void {
  end(transaction, route, 'recovered');
}

/** Notes a retryable failure. Returns true if the target is down, so that it does not count against the operation. */
export function noteFailure(
  transaction: Transaction,
  route: RouteState,
  operation: Operation,
  result: Result,
): boolean {
  const { now } = transaction.ledger;
  expireOutage(transaction, route);
  if (result.problem?.class === 'flow' && problemTraits(result.problem).noSignOfOutage) return false;
  // Only an operation's first failure counts, so a few messages that always fail cannot pass for an outage.
  if (!route.outage && !route.outageExpired && operation.failures === 0 && ++route.streak >= FAILURES_IN_A_ROW) {
    route.outage = { since: now, probeAt: now, problem: result.problem };
    transaction.announcements.push({ kind: 'outage', route: route.id, outage: route.outage });
  }
  if (!route.outage) return false;
  // Probes thin out as the outage lasts, so recovery is noticed within a twentieth of its length.
  const pause = Math.min(Math.max(route.policy.retryDelay, (now - route.outage.since) / 20), LONGEST_PAUSE);
  route.outage.probeAt = now + Math.ceil(Math.max(pause, Math.min(result.retryAfter ?? 0, 10 * LONGEST_PAUSE)));
  return true;
}
