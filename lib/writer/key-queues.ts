// Order by key. A key queue is a linked list of one key's operations, and only its head is in the route's queue. So
// adding or finishing one costs the same however many wait, and a case holds up nothing but its own key.
import { scopedId } from '../model/ids';
import { isFinished, type Actor, type Operation } from '../model/work';
import type { Ledger } from '../store/ledger';
import type { KeyQueue } from '../store/tables';
import { endCase } from './cases';
import { enqueue, setStatus } from './status';
import type { Transaction } from './transaction';

export const keyQueueId = ({ route, key }: { route: string; key?: string | null }): string | null =>
  key === null || key === undefined ? null : scopedId(route, key);

export async function keyQueueOf(ledger: Ledger, operation: Operation): Promise<KeyQueue | undefined> {
  const id = keyQueueId(operation);
  return id === null ? undefined : ledger.keyQueues.find(id);
}

/** Whether `newer` makes `older` pointless. A run's record is its key's whole state, so it replaces an earlier one. */
export function replaces(ledger: Ledger, newer: Operation, older: Operation): boolean {
  return ledger.routes.get(newer.route).policy.order === 'latest' || (newer.run !== null && older.run !== null);
}

/** Puts an operation at the end of its key queue or, if it replaces another, right behind that one. */
export async function joinKeyQueue(
  transaction: Transaction,
  operation: Operation,
  id: string,
  version: string | null,
  replaced?: Operation,
): Promise<void> {
  const { ledger } = transaction;
  const keyQueue = (await ledger.keyQueues.find(id)) ?? ledger.keyQueues.put({ id, head: null, tail: null, version });
  const before = replaced ?? (keyQueue.tail === null ? undefined : await ledger.findOperation(keyQueue.tail));
  operation.inLine = 1;
  if (!replaced) keyQueue.version = version;
  if (!before || keyQueue.tail === before.id) keyQueue.tail = operation.id;
  keyQueue.head ??= operation.id;
  if (!before) {
    if (operation.status === 'queued') enqueue(ledger, operation);
    return;
  }
  operation.nextInLine = before.nextInLine;
  before.nextInLine = operation.id;
  const waiting = !isFinished(before.status) && before.status !== 'running';
  if (!replaced && waiting && replaces(ledger, operation, before)) {
    await finish(transaction, before, 'skipped', 'superseded');
  }
}

/** Drops finished operations from the front of the key queue, and puts the new head into the route's queue. */
async function advance(ledger: Ledger, keyQueue: KeyQueue, head: Operation): Promise<void> {
  let first: Operation | undefined = head;
  while (first && isFinished(first.status)) {
    const next: number | null = first.nextInLine;
    first.inLine = 0;
    first.nextInLine = null;
    first = next === null ? undefined : await ledger.findOperation(next);
  }
  keyQueue.head = first?.id ?? null;
  if (!first) keyQueue.tail = null;
  else if (first.status === 'queued') enqueue(ledger, first);
  if (keyQueue.head === null && keyQueue.version === null) ledger.keyQueues.remove(keyQueue);
}

/** Ends an operation and its case, and releases the next operation of its key. */
export async function finish(
  transaction: Transaction,
  operation: Operation,
  status: 'completed' | 'skipped' | 'failed',
  reason?: string,
  actor?: Actor,
): Promise<void> {
  const { ledger } = transaction;
  setStatus(ledger, operation, status, reason);
  if (operation.caseId !== null) endCase(transaction, operation, actor);
  const keyQueue = operation.inLine ? await keyQueueOf(ledger, operation) : undefined;
  if (keyQueue?.head === operation.id) await advance(ledger, keyQueue, operation);
}

/** Ends an operation that was never sent. Its key's next record must not count as unchanged. */
export async function withdraw(
  transaction: Transaction,
  operation: Operation,
  status: 'skipped' | 'failed',
  reason: string,
  actor?: Actor,
): Promise<void> {
  const keyQueue = await keyQueueOf(transaction.ledger, operation);
  if (keyQueue?.tail === operation.id) keyQueue.version = null;
  await finish(transaction, operation, status, reason, actor);
}
