// What a key queue knows of the newest record that may have reached its target.
import { compareVersions } from '../../document/values/version';
import { scopedId } from '../../model/work/ids';
import { ageOf, type Operation } from '../../model/work/operations';
import type { Ledger } from '../../store/ledger/ledger';
import { lastAttempted } from '../../store/statements/key-history';
import { termOfKey } from '../../store/statements/search-terms';
import type { KeyQueue } from '../../store/tables';
import { mayHaveReachedTarget, someAttempt } from '../attempts/effects';
import { predecessorsOf } from '../deploy/succession';

export function noteSent(keyQueue: KeyQueue, operation: Operation): void {
  keyQueue.sentAge = Math.max(keyQueue.sentAge ?? 0, ageOf(operation));
  const order = compareVersions(operation.version, keyQueue.sentVersion);
  if (operation.version !== null && (typeof order !== 'number' || order >= 0)) keyQueue.sentVersion = operation.version;
}

/** A new key queue goes on from what the routes whose place this one has taken have sent. */
export async function openKeyQueue(ledger: Ledger, route: string, key: string): Promise<KeyQueue> {
  const id = scopedId(route, key);
  const known = await ledger.keyQueues.find(id);
  if (known) return known;
  let former: KeyQueue | undefined;
  for (const earlier of predecessorsOf(ledger, route)) {
    former = (await ledger.keyQueues.find(scopedId(earlier.id, key))) ?? former;
  }
  const { sentAge = null, sentVersion = null } = former ?? {};
  return ledger.keyQueues.put({
    id,
    head: null,
    tail: null,
    lastInserted: null,
    sentAge,
    sentVersion,
    term: termOfKey(key),
  });
}

/** Most key queues are removed when they are empty. An old record that comes back must ask History instead. */
export async function lookUpSent(ledger: Ledger, keyQueue: KeyQueue, route: string, key: string): Promise<void> {
  if (keyQueue.sentAge !== null) return;
  keyQueue.sentAge = 0;
  const routes = [route, ...predecessorsOf(ledger, route).map(({ id }) => id)];
  const ids = await lastAttempted(ledger.tx, routes, key);
  await ledger.loadOperations(ids);
  for (const operation of ids.map((id) => ledger.operations.get(id))) {
    const isNews = ageOf(operation) > keyQueue.sentAge || operation.version !== null;
    if (isNews && (await someAttempt(ledger, operation, mayHaveReachedTarget))) noteSent(keyQueue, operation);
  }
}
