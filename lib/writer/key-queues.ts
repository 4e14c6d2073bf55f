// Order by key. A key's operations form a linked list, and only its head is in the queue, so the cost of a step does
// not depend on how many wait, and a case holds up nothing but its own key.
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

/** Whether `newer` makes `older` pointless. A record from a run is a state, so it replaces an earlier such state. */
export function replaces(ledger: Ledger, newer: Operation, older: Operation): boolean {
  return ledger.routes.get(newer.route).policy.order === 'latest' || (newer.run !== null && older.run !== null);
}

/** Puts an operation last in its key's line or, where it stands in for another, right behind that one. */
export async function joinKeyQueue(
  transaction: Transaction,
  operation: Operation,
  id: string,
  version: string | null,
  standsInFor?: Operation,
): Promise<void> {
  const { ledger } = transaction;
  const line = (await ledger.keyQueues.find(id)) ?? ledger.keyQueues.put({ id, head: null, tail: null, version });
  const before = standsInFor ?? (line.tail === null ? undefined : await ledger.findOperation(line.tail));
  operation.inLine = 1;
  if (!standsInFor) line.version = version;
  if (!before || line.tail === before.id) line.tail = operation.id;
  line.head ??= operation.id;
  if (!before) {
    if (operation.status === 'queued') enqueue(ledger, operation);
    return;
  }
  operation.nextInLine = before.nextInLine;
  before.nextInLine = operation.id;
  const waiting = !isFinished(before.status) && before.status !== 'running';
  if (!standsInFor && waiting && replaces(ledger, operation, before)) {
    await finish(transaction, before, 'skipped', 'superseded');
  }
}

/** Drops finished operations from the front of the line, and queues the first one left. */
async function advance(ledger: Ledger, line: KeyQueue, head: Operation): Promise<void> {
  let first: Operation | undefined = head;
  while (first && isFinished(first.status)) {
    const next: number | null = first.nextInLine;
    first.inLine = 0;
    first.nextInLine = null;
    first = next === null ? undefined : await ledger.findOperation(next);
  }
  line.head = first?.id ?? null;
  if (!first) line.tail = null;
  else if (first.status === 'queued') enqueue(ledger, first);
  if (line.head === null && line.version === null) ledger.keyQueues.remove(line);
}

/** Ends an operation, with its case, and lets the next of its key go. */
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
  const line = operation.inLine ? await keyQueueOf(ledger, operation) : undefined;
  if (line?.head === operation.id) await advance(ledger, line, operation);
}

/** Ends an operation that was never sent. Its key's next record must not count as unchanged. */
export async function withdraw(
  transaction: Transaction,
  operation: Operation,
  status: 'skipped' | 'failed',
  reason: string,
  actor?: Actor,
): Promise<void> {
  const line = await keyQueueOf(transaction.ledger, operation);
  if (line?.tail === operation.id) line.version = null;
  await finish(transaction, operation, status, reason, actor);
}
