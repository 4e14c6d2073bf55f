// Notices that a sender has stopped, and that it is back.
import type { RouteState } from '../../model/work/routes';
import type { Transaction } from '../transaction';

function endSilence({ db, events }: Transaction, route: RouteState): void {
  const { id, silentSince: since, expectEvery = 0 } = route;
  if (since !== undefined) events.push({ kind: 'silence', route: id, since, expectEvery, endedAt: db.now });
  route.silentSince = undefined;
}

export function noteHeard(transaction: Transaction, route: RouteState): void {
  route.heardAt = transaction.db.now;
  if (route.silentSince !== undefined) endSilence(transaction, route);
}

/** For a route that this instance has deployed. */
export function checkSilence(transaction: Transaction, route: RouteState): void {
  const { now } = transaction.db;
  const { id, expectEvery, heardAt = 0 } = route;
  if (expectEvery === undefined) {
    route.expectedSince = undefined;
    return endSilence(transaction, route);
  }
  // A time in the future stems from a clock that has since been set back.
  route.expectedSince = Math.min(route.expectedSince ?? now, now);
  if (heardAt > now) route.heardAt = now;
  const since = Math.max(route.heardAt ?? 0, route.expectedSince);
  // A silence also ends when `expectEvery` is raised beyond it.
  if (now - since <= expectEvery) return endSilence(transaction, route);
  if (route.silentSince !== undefined) return;
  route.silentSince = since;
  transaction.events.push({ kind: 'silence', route: id, since, expectEvery });
}
