// What a key queue knows of the newest record that may have reached its target.
import { compareVersions } from '../../document/values/version';
import { scopedId } from '../../model/work/ids';
import { sequenceOf, type Operation } from '../../model/work/operations';
import { lastAttempted } from '../../store/statements/key-history';
import { termOfKey } from '../../store/statements/search-terms';
import type { KeyQueue } from '../../store/tables';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { mayHaveReachedTarget, someAttempt } from '../attempts/effects';
import { predecessorsOf } from '../deploy/succession';

export function noteSent(keyQueue: KeyQueue, operation: Operation): void {
  keyQueue.sentSequence = Math.max(keyQueue.sentSequence ?? 0, sequenceOf(operation));
  const order = compareVersions(operation.version, keyQueue.sentVersion);
  if (operation.version !== null && (typeof order !== 'number' || order >= 0)) keyQueue.sentVersion = operation.version;
}

/** A new key queue goes on from what the routes whose place this one has taken have sent. */
export async function openKeyQueue(db: UnitOfWork, route: string, key: string): Promise<KeyQueue> {
  const id = scopedId(route, key);
  const known = await db.keyQueues.find(id);
  if (known) return known;
  let former: KeyQueue | undefined;
  for (const earlier of predecessorsOf(db, route)) {
    former = (await db.keyQueues.find(scopedId(earlier.id, key))) ?? former;
  }
  const { sentSequence = null, sentVersion = null } = former ?? {};
  return db.keyQueues.put({
    id,
    head: null,
    tail: null,
    lastInserted: null,
    sentSequence,
    sentVersion,
    term: termOfKey(key),
  });
}

/** Most key queues are removed when they are empty. An old record that comes back must ask History instead. */
export async function lookUpSent(db: UnitOfWork, keyQueue: KeyQueue, route: string, key: string): Promise<void> {
  if (keyQueue.sentSequence !== null) return;
  keyQueue.sentSequence = 0;
  const routes = [route, ...predecessorsOf(db, route).map(({ id }) => id)];
  const ids = await lastAttempted(db.tx, routes, key);
  await db.loadOperations(ids);
  for (const operation of ids.map((id) => db.operations.get(id))) {
    const isNews = sequenceOf(operation) > keyQueue.sentSequence || operation.version !== null;
    if (isNews && (await someAttempt(db, operation, mayHaveReachedTarget))) noteSent(keyQueue, operation);
  }
}
