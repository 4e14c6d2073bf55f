// Decides which attempts begin. The limits are kept in the store, so they hold across restarts and instances.
import type { Claim, InstanceLoad } from '../model/batch';
import type { RouteState } from '../model/routes';
import type { Lane, Operation } from '../model/work';
import { stepOfClaim } from '../model/idempotency';
import { allowance, freeSlots, mayBegin, notBefore, openLanes, prepareProbe, RATE_SLACK } from './admission';
import type { ClaimBudget } from './claim-budget';
import { askForShare, shareIdleCount } from './instance-shares';
import { keyQueueId } from './key-queues';
import { setStatus } from './status';
import type { Transaction } from './transaction';

async function begin(
  transaction: Transaction,
  budget: ClaimBudget,
  route: RouteState,
  lane: Lane,
  limit: number,
): Promise<Claim[]> {
  const { ledger } = transaction;
  const ids = await budget.take(route, lane, limit);
  const taken = ids.flatMap((id) => ledger.operations.peek(id) ?? []).filter((operation) => operation.lane === lane);
  await ledger.keyQueues.load(taken.filter(({ inLine }) => inLine).map(keyQueueId));
  const begun: Operation[] = [];
  for (const operation of taken) {
    if (!(await mayBegin(transaction, operation, lane))) continue;
    operation.attempts += 1;
    operation.snapshot = transaction.snapshot;
    setStatus(ledger, operation, 'running');
    begun.push(operation);
  }
  const { rate } = route.policy;
  if (rate !== null && begun.length > 0) {
    route.rateAt = Math.max(route.rateAt, ledger.now - RATE_SLACK) + (begun.length * 1000) / rate;
  }
  return begun.map((operation) => ({
    operation: operation.id,
    attempt: operation.attempts,
    route: route.id,
    key: operation.key,
    idempotencyKey: operation.idempotencyKey,
    rule: operation.rule,
    manual: operation.manual,
    awaited: operation.awaited,
    ...budget.recordOf(operation),
    suspect: lane === 'suspect',
    ...(operation.detail !== null && { step: stepOfClaim(operation) }),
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
  budget: ClaimBudget,
  routes: RouteState[],
  idleHere: Map<string, number>,
  load: InstanceLoad | undefined,
): Promise<{ claims: Claim[]; wakeAt: number }> {
  const { now } = transaction.ledger;
  for (const route of routes) {
    await prepareProbe(transaction, route);
    if (route.lanes.suspect === 0 || !route.automation || allowance(route, 0, now) < 1) continue;
    const claims = await begin(transaction, budget, route, 'suspect', 1);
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
      if (limit > 0) claims.push(...(await begin(transaction, budget, route, lane, limit)));
    }
    if (claims.length < most && !budget.waitsForMemory(route.id)) {
      wakeAt = Math.min(wakeAt, await nextChance(transaction, route, idle));
    }
  }
  return { claims, wakeAt };
}
