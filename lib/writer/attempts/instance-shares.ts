// Divides a route's concurrency among instances. The commit that ends an attempt also begins the next, so the instance
// that first filled a route's slots would otherwise keep them all for as long as there is a backlog.
import type { InstanceLoad } from '../../model/protocol/commit';
import type { RouteState } from '../../model/work/routes';

/** An instance that has not asked for this long is gone, paused or without the route. */
const ASKING_LASTS = 2000;

/** Notes that the instance wants work of this route, and returns how many more attempts its share allows. */
export function askForShare(route: RouteState, { instance, busy }: InstanceLoad, now: number): number {
  const recent = Object.entries(route.askedAt ?? {}).filter(([, at]) => Math.abs(now - at) < ASKING_LASTS);
  const askedAt = Object.fromEntries(recent);
  // Renewed only now and then, so that most polls write nothing.
  if (now - (askedAt[instance] ?? 0) > ASKING_LASTS / 2) askedAt[instance] = now;
  route.askedAt = askedAt;
  return Math.ceil(route.policy.concurrency / Object.keys(askedAt).length) - (busy.get(route.id) ?? 0);
}

/** Notes how many of the instance's attempts take no slot for that reason, and returns the sum over all instances. */
export function shareCount(
  route: RouteState,
  reason: 'idle' | 'prefetched',
  instance: string,
  count: number,
  now: number,
): number {
  if (count === 0 && !route[reason]) return 0;
  const recent = Object.entries(route[reason] ?? {}).filter(([, { at }]) => Math.abs(now - at) < ASKING_LASTS);
  const byInstance = Object.fromEntries(recent);
  const own = byInstance[instance];
  if (count === 0) delete byInstance[instance];
  else if (own?.count !== count || now - own.at > ASKING_LASTS / 2) byInstance[instance] = { count, at: now };
  const counts = Object.values(byInstance);
  route[reason] = counts.length > 0 ? byInstance : undefined;
  return counts.reduce((sum, each) => sum + each.count, 0);
}
