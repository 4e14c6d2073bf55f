// Turns arrivals into operations.
import { notePlacesInAttempt, type Arrival, type Receipt } from '../model/arrivals';
import { problem, ProblemError, type Problem } from '../model/problem';
import type { Operation } from '../model/work';
import { openCase } from './cases';
import { createOperation, type Source } from './create';
import { findEarlierChild, firstDelivery, loadDeliveries, remember } from './duplicates';
import { finish, joinKeyQueue, keyQueueId } from './key-queues';
import { enqueue } from './status';
import type { Command, Transaction } from './transaction';

function* withChildren(arrivals: Iterable<Arrival>): Generator<Arrival> {
  for (const arrival of arrivals) {
    yield arrival;
    if (arrival.children) yield* withChildren(arrival.children);
  }
}

export async function loadFor({ ledger }: Transaction, arrivals: Arrival[]): Promise<void> {
  const all = [...withChildren(arrivals)];
  await ledger.routes.load(all.map(({ route }) => route));
  await loadDeliveries(ledger, all);
  const keyQueues = await ledger.keyQueues.load(all.map(keyQueueId));
  await ledger.loadOperations(keyQueues.map(({ tail }) => tail));
}

function skipReason({ ledger }: Transaction, arrival: Arrival, { skipUnchanged }: Source): string | undefined {
  if (skipUnchanged && arrival.version && ledger.keyQueues.peek(keyQueueId(arrival))?.version === arrival.version)
    return 'unchanged';
  return arrival.status === 'skipped' ? 'condition' : undefined;
}

/** Opens a case for a new operation, completes it, or puts it into its key queue or its route's queue. */
async function place(
  transaction: Transaction,
  operation: Operation,
  arrival: Arrival,
  replaced?: Operation,
): Promise<void> {
  const { ledger } = transaction;
  if (arrival.cause) openCase(transaction, operation, arrival.cause);
  if (arrival.status === 'completed') return finish(transaction, operation, 'completed');
  const { kind, policy } = ledger.routes.get(arrival.route);
  const keyQueue = keyQueueId(arrival);
  if (keyQueue !== null && kind === 'route' && (policy.order !== 'none' || operation.run !== null)) {
    const sameKey = replaced?.inLine && keyQueueId(replaced) === keyQueue ? replaced : undefined;
    return joinKeyQueue(transaction, operation, keyQueue, arrival.version ?? null, sameKey);
  }
  if (arrival.status === 'queued') enqueue(ledger, operation);
}

/** Returns the problem of the first child that has become a case. */
async function storeChildren(
  transaction: Transaction,
  parent: Operation,
  { children = [], status }: Arrival,
  { manual, awaited }: Source,
): Promise<Problem | undefined> {
  // The dispatch's own attempt may send the message to these routes again, and must then find these children.
  if (status === 'queued') notePlacesInAttempt(children, parent.idempotencyKey, new Map());
  let first: Problem | undefined;
  for (const child of children) {
    const receipt = await store(transaction, child, { parent: parent.id, manual, awaited });
    first ??= receipt.problem;
  }
  return first;
}

/** Stores one arrival with its children. Call `loadFor` with it first. */
export async function store(transaction: Transaction, arrival: Arrival, source: Source): Promise<Receipt> {
  const { ledger } = transaction;
  const earlier = await findEarlierChild(ledger, arrival);
  if (earlier !== undefined) return { operation: earlier, status: 'duplicate' };

  const replaced = source.reprocesses?.operation;
  const original = firstDelivery(ledger, arrival, replaced);
  const operation = createOperation(transaction, arrival, source, replaced?.id ?? original ?? null);
  remember(ledger, arrival, operation, original !== undefined);
  const skipped = original === undefined ? skipReason(transaction, arrival, source) : 'duplicate';
  if (skipped) {
    await finish(transaction, operation, 'skipped', skipped);
    return original === undefined
      ? { operation: operation.id, status: 'skipped' }
      : { operation: original, status: 'duplicate' };
  }

  await place(transaction, operation, arrival, replaced);
  const childProblem = arrival.children && (await storeChildren(transaction, operation, arrival, source));
  const cause = arrival.cause?.problem ?? childProblem;
  return cause
    ? { operation: operation.id, status: 'clarification', problem: cause }
    : { operation: operation.id, status: 'accepted' };
}

function checkRoom({ ledger, maxWaiting }: Transaction, arrivals: Arrival[]): void {
  let needed = 0;
  for (const { status } of withChildren(arrivals)) if (status === 'queued') needed += 1;
  if (needed > 0 && ledger.totals.waiting + needed > maxWaiting) {
    throw new ProblemError(problem('system', 'store-full', { limit: maxWaiting }));
  }
}

/** Stores the arrivals of one message, all or none. */
export const accept: Command<'accept'> = {
  prepare: (transaction, acceptances) =>
    loadFor(
      transaction,
      acceptances.flatMap(({ arrivals }) => arrivals),
    ),

  async apply(transaction, acceptance) {
    // An attempt's children are exempt from the limit. Refusing them would keep a full store from ever draining.
    if (!acceptance.parent) checkRoom(transaction, acceptance.arrivals);
    const receipts: Receipt[] = [];
    for (const arrival of acceptance.arrivals) receipts.push(await store(transaction, arrival, acceptance));
    return receipts;
  },
};
