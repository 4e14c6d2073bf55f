// Claiming ahead: a route whose attempts are quick claims more of them than it has slots. Each then begins when
// another ends, without waiting for a commit.
import type { Lane, Operation } from '../work/operations';
import type { RouteState } from '../work/routes';

/** What an instance says of a route for which it claims ahead. */
export interface AheadRequest {
  /** How many of its claims wait for a slot. */
  waiting: number;
  /** How many it would like to have waiting. */
  wanted: number;
}

/** An operation's place in the queue, and all else that a claim has changed. Giving the claim back restores it. */
export interface BeforeClaim extends Pick<Operation, 'status' | 'snapshot' | 'updatedAt'> {
  lane: Lane;
  dueAt: number;
  /** Tells this claim from a later one with the same attempt number. */
  claimedAt: number;
}

/** The most claims that an instance keeps waiting for one route. */
export const MOST_AHEAD = 500;

/** The route as people see it: a claim that waits for a slot has sent nothing, and so counts as queued. */
export function withAheadAsQueued(route: RouteState): RouteState {
  const { counts, ahead } = route;
  if (!ahead) return route;
  const waiting = Math.min(
    counts.running,
    Object.values(ahead).reduce((sum, { count }) => sum + count, 0),
  );
  return { ...route, counts: { ...counts, queued: counts.queued + waiting, running: counts.running - waiting } };
}

/** False wherever the store must decide on each attempt at the moment it begins. */
export function mayClaimAhead(
  { automation, outage, policy, lanes, reordering, heldUntil }: RouteState,
  now: number,
): boolean {
  const isHeld = reordering !== undefined || (heldUntil ?? 0) > now;
  return automation && !outage && policy.rate === null && lanes.suspect === 0 && !isHeld;
}
