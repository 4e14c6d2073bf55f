// Decides which attempts begin. The limits are kept in the store, so they hold across restarts and instances.
import type { Claim, InstanceLoad } from '../model/batch';
import type { RouteState } from '../model/routes';
import type { Lane, Operation } from '../model/work';
import { admit, allowance, freeSlots, notBefore, openLanes, prepareProbe, RATE_SLACK } from './admission';
import { askForShare, shareIdleCount } from './instance-shares';
import { keyQueueId } from './key-queues';
import { setStatus } from './status';
import type { Transaction } from './transaction';

async function begin(transaction: Transaction, route: RouteState, lane: Lane, limit: number): Promise<Claim[]> {
  const { ledger } = transaction;
  const ids = await ledger.take(route, lane, limit);
  await ledger.loadOperations(ids);
  const taken = ids.flatMap((id) => ledger.operations.peek(id) ?? []);
  await ledger.keyQueues.load(taken.filter(({ inLine }) => inLine).map(keyQueueId));
  const begun: Operation[] = [];
  for (const operation of taken) {
    if (!(await admit(transaction, operation, lane))) continue;
    operation.attempts += 1;
    operation.snapshot = transaction.snapshot;
    setStatus(ledger, operation, 'running');
    begun.push(operation);
  }
  const { rate } = route.policy;
  if (rate !== null && begun.length > 0) {
    route.rateAt = Math.max(route.rateAt, ledger.now - RATE_SLACK) + (begun.length * 1000) / rate;
  }
  await ledger.bodies.load(begun.map(({ body }) => body));
  return begun.map(({ id, attempts, key, idempotencyKey, rule, manual, awaited, body }) => ({
    operation: id,
    attempt: attempts,
    route: route.id,
    key,
    idempotencyKey,
    rule,
    manual,
    awaited,
    record: ledger.bodies.get(body).record,
    suspect: lane === 'suspect',
  }));
}

/** When the route can next begin an attempt. Infinity if nothing waits, or if a running attempt must end first. */
async function nextChance({ ledger }: Transaction, route: RouteState, idle: number): Promise<number> {
  if (freeSlots(route, idle) <= 0) return Infinity;
  let due = Infinity;
  for (const lane of openLanes(route)) due = Math.min(due, (await ledger.nextDue(route, lane)) ?? Infinity);
  return Math.max(due, notBefore(route));
}

export async function claim(
  transaction: Transaction,
  routes: RouteState[],
  idleHere: Map<string, number>,
  load: InstanceLoad | undefined,
): Promise<{ claims: Claim[]; wakeAt: number }> {
  const { now } = transaction.ledger;
  for (const route of routes) {
    await prepareProbe(transaction, route);
    if (route.lanes.suspect === 0 || !route.automation || allowance(route, 0, now) < 1) continue;
    const claims = await begin(transaction, route, 'suspect', 1);
    if (claims.length > 0) return { claims, wakeAt: Infinity };
  }

  const claims: Claim[] = [];
  let wakeAt = Infinity;
  for (const route of routes) {
    const lanes = openLanes(route);
    const own = idleHere.get(route.id) ?? 0;
    const idle = load ? shareIdleCount(route, load, own, now) : own;
    const most = claims.length + (load && lanes.length > 0 ? askForShare(route, load, now) : Infinity);
    for (const lane of lanes) {
      const limit = Math.min(allowance(route, idle, now), most - claims.length);
      if (limit > 0) claims.push(...(await begin(transaction, route, lane, limit)));
    }
    if (claims.length < most) wakeAt = Math.min(wakeAt, await nextChance(transaction, route, idle));
  }
  return { claims, wakeAt };
}
