// Order by key. A key queue is a linked list of one key's operations, oldest first, and only its head may begin. So
// adding or finishing one costs the same however many wait, and a case holds up nothing but its own key.
import { keyQueueId, scopedId } from '../../model/work/ids';
import { awaitsAttempt, isFinished, sequenceOf, type Operation } from '../../model/work/operations';
import { routesWaitingFor } from '../../model/work/routes';
import type { KeyQueue } from '../../store/tables';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { isPastAStep } from '../operations/detail';
import { enqueue } from '../operations/status';

/** The key queue that the operation is in. */
export async function keyQueueOf(db: UnitOfWork, operation: Operation): Promise<KeyQueue | undefined> {
  const id = keyQueueId(operation);
  return id === null || !operation.inKeyQueue ? undefined : db.keyQueues.find(id);
}

/** Loads the key queues of those loaded operations that are in one, and returns these operations. */
export async function loadKeyQueues(db: UnitOfWork, ids: number[]): Promise<Operation[]> {
  const inKeyQueue = ids.flatMap((id) => db.operations.peek(id) ?? []).filter(({ inKeyQueue }) => inKeyQueue);
  await db.keyQueues.load(inKeyQueue.map(keyQueueId));
  return inKeyQueue;
}

export const operationAt = async (db: UnitOfWork, id: number | null): Promise<Operation | undefined> =>
  id === null ? undefined : db.findOperation(id);

export const isUnderWay = (operation: Operation): boolean => operation.status === 'running' || isPastAStep(operation);

/** The operation behind which one with this sequence number belongs. Nothing goes ahead of one that is under way. */
export async function placeInSequence(
  db: UnitOfWork,
  keyQueue: KeyQueue,
  sequence: number,
): Promise<Operation | undefined> {
  const tail = await operationAt(db, keyQueue.tail);
  if (!tail || sequenceOf(tail) <= sequence) return tail;
  const hint = await operationAt(db, keyQueue.lastInserted);
  let before = hint && sequenceOf(hint) <= sequence ? hint : undefined;
  for (;;) {
    const next = await operationAt(db, before ? before.nextOfKey : keyQueue.head);
    if (!next || (sequenceOf(next) > sequence && !isUnderWay(next))) return before;
    before = next;
  }
}

/** Links an operation in behind `before` or, without that, as the head. */
export function link(keyQueue: KeyQueue, operation: Operation, before: Operation | undefined): void {
  operation.inKeyQueue = 1;
  operation.nextOfKey = before ? before.nextOfKey : keyQueue.head;
  if (before) before.nextOfKey = operation.id;
  else keyQueue.head = operation.id;
  if (operation.nextOfKey === null) keyQueue.tail = operation.id;
  else keyQueue.lastInserted = operation.id;
}

function unlink(keyQueue: KeyQueue, operation: Operation, before: Operation | undefined): void {
  if (before) before.nextOfKey = operation.nextOfKey;
  else keyQueue.head = operation.nextOfKey;
  if (keyQueue.tail === operation.id) keyQueue.tail = before?.id ?? null;
  if (keyQueue.lastInserted === operation.id) keyQueue.lastInserted = null;
  operation.inKeyQueue = 0;
  operation.nextOfKey = null;
}

/** Returns the unfinished operations in their order, and unlinks the others. */
export async function unfinishedIn(db: UnitOfWork, keyQueue: KeyQueue): Promise<Operation[]> {
  const unfinished: Operation[] = [];
  for (;;) {
    const before = unfinished.at(-1);
    const next = await operationAt(db, before ? before.nextOfKey : keyQueue.head);
    if (!next) return unfinished;
    if (isFinished(next.status)) unlink(keyQueue, next, before);
    else unfinished.push(next);
  }
}

/** Takes an unfinished operation out of its key queue. Call `advance` afterwards. */
export async function leave(db: UnitOfWork, keyQueue: KeyQueue, operation: Operation): Promise<void> {
  let before: Operation | undefined;
  for (let id = keyQueue.head; id !== null && id !== operation.id; id = before?.nextOfKey ?? null) {
    before = await db.findOperation(id);
  }
  unlink(keyQueue, operation, before);
}

function releaseHead(db: UnitOfWork, head: Operation | undefined): void {
  if (!head || !awaitsAttempt(head.status) || head.lane !== null) return;
  enqueue(db, head, Math.max((head.status === 'retrying' && head.dueAt) || 0, db.now));
}

/** Drops finished operations from the front, and puts the head into its route's queue. `last` is one of the key. */
export async function advance(db: UnitOfWork, keyQueue: KeyQueue, last: Operation): Promise<void> {
  let head = await operationAt(db, keyQueue.head);
  while (head && isFinished(head.status)) {
    unlink(keyQueue, head, undefined);
    head = await operationAt(db, keyQueue.head);
  }
  releaseHead(db, head);

  const route = db.routes.get(last.route);
  const { policy, hasRuns } = route;
  for (const other of routesWaitingFor(route)) {
    const waiting = await db.keyQueues.find(scopedId(other, last.key ?? ''));
    releaseHead(db, await operationAt(db, waiting?.head ?? null));
  }
  // Where a record replaces another, what is known of its key must outlive History.
  const remembers = keyQueue.sentVersion !== null || policy.order === 'latest' || hasRuns;
  if (!head && !remembers) db.keyQueues.remove(keyQueue);
}
