// Order by key. A key queue is a linked list of one key's operations, oldest first, and only its head may begin. So
// adding or finishing one costs the same however many wait, and a case holds up nothing but its own key.
import { scopedId } from '../../model/work/ids';
import { ageOf, isFinished, awaitsAttempt, type Operation } from '../../model/work/operations';
import type { Ledger } from '../../store/ledger/ledger';
import type { KeyQueue } from '../../store/tables';
import { isPastAStep } from '../operations/detail';
import { enqueue } from '../operations/status';

export const keyQueueId = ({ route, key }: { route: string; key?: string | null }): string | null =>
  key === null || key === undefined ? null : scopedId(route, key);

/** The key queue that the operation is in. */
export async function keyQueueOf(ledger: Ledger, operation: Operation): Promise<KeyQueue | undefined> {
  const id = keyQueueId(operation);
  return id === null || !operation.inLine ? undefined : ledger.keyQueues.find(id);
}

/** Loads the key queues of those loaded operations that are in one, and returns these operations. */
export async function loadKeyQueues(ledger: Ledger, ids: number[]): Promise<Operation[]> {
  const inKeyQueue = ids.flatMap((id) => ledger.operations.peek(id) ?? []).filter(({ inLine }) => inLine);
  await ledger.keyQueues.load(inKeyQueue.map(keyQueueId));
  return inKeyQueue;
}

export const operationAt = async (ledger: Ledger, id: number | null): Promise<Operation | undefined> =>
  id === null ? undefined : ledger.findOperation(id);

export const isUnderWay = (operation: Operation): boolean => operation.status === 'running' || isPastAStep(operation);

/** The operation behind which one of this age belongs. Nothing goes ahead of one that is under way. */
export async function placeByAge(ledger: Ledger, keyQueue: KeyQueue, age: number): Promise<Operation | undefined> {
  const tail = await operationAt(ledger, keyQueue.tail);
  if (!tail || ageOf(tail) <= age) return tail;
  const hint = await operationAt(ledger, keyQueue.lastInserted);
  let before = hint && ageOf(hint) <= age ? hint : undefined;
  for (;;) {
    const next = await operationAt(ledger, before ? before.nextInLine : keyQueue.head);
    if (!next || (ageOf(next) > age && !isUnderWay(next))) return before;
    before = next;
  }
}

/** Links an operation in behind `before` or, without that, as the head. */
export function link(keyQueue: KeyQueue, operation: Operation, before: Operation | undefined): void {
  operation.inLine = 1;
  operation.nextInLine = before ? before.nextInLine : keyQueue.head;
  if (before) before.nextInLine = operation.id;
  else keyQueue.head = operation.id;
  if (operation.nextInLine === null) keyQueue.tail = operation.id;
  else keyQueue.lastInserted = operation.id;
}

function unlink(keyQueue: KeyQueue, operation: Operation, before: Operation | undefined): void {
  if (before) before.nextInLine = operation.nextInLine;
  else keyQueue.head = operation.nextInLine;
  if (keyQueue.tail === operation.id) keyQueue.tail = before?.id ?? null;
  if (keyQueue.lastInserted === operation.id) keyQueue.lastInserted = null;
  operation.inLine = 0;
  operation.nextInLine = null;
}

/** Returns the unfinished operations in their order, and unlinks the others. */
export async function unfinishedIn(ledger: Ledger, keyQueue: KeyQueue): Promise<Operation[]> {
  const unfinished: Operation[] = [];
  for (;;) {
    const before = unfinished.at(-1);
    const next = await operationAt(ledger, before ? before.nextInLine : keyQueue.head);
    if (!next) return unfinished;
    if (isFinished(next.status)) unlink(keyQueue, next, before);
    else unfinished.push(next);
  }
}

/** Takes an unfinished operation out of its key queue. Call `advance` afterwards. */
export async function leave(ledger: Ledger, keyQueue: KeyQueue, operation: Operation): Promise<void> {
  let before: Operation | undefined;
  for (let id = keyQueue.head; id !== null && id !== operation.id; id = before?.nextInLine ?? null) {
    before = await ledger.findOperation(id);
  }
  unlink(keyQueue, operation, before);
}

function releaseHead(ledger: Ledger, head: Operation | undefined): void {
  if (!head || !awaitsAttempt(head.status) || head.lane !== null) return;
  enqueue(ledger, head, Math.max((head.status === 'retrying' && head.dueAt) || 0, ledger.now));
}

/** Drops finished operations from the front, and puts the head into its route's queue. `last` is one of the key. */
export async function advance(ledger: Ledger, keyQueue: KeyQueue, last: Operation): Promise<void> {
  let head = await operationAt(ledger, keyQueue.head);
  while (head && isFinished(head.status)) {
    unlink(keyQueue, head, undefined);
    head = await operationAt(ledger, keyQueue.head);
  }
  releaseHead(ledger, head);

  const { policy, successor, hasRuns } = ledger.routes.get(last.route);
  if (successor !== undefined && last.key !== null) {
    const waiting = await ledger.keyQueues.find(scopedId(successor, last.key));
    releaseHead(ledger, await operationAt(ledger, waiting?.head ?? null));
  }
  // Where a record replaces another, what is known of its key must outlive History.
  const remembers = keyQueue.sentVersion !== null || policy.order === 'latest' || hasRuns;
  if (!head && !remembers) ledger.keyQueues.remove(keyQueue);
}
