// Keeps an older record of a key from replacing a newer one. A record's age is its version or, without one, the time of
// its first arrival.
import { compareVersions } from '../../document/values/version';
import { problem, type Problem } from '../../model/problems/problem';
import { sequenceOf, detailOf, isBacklog, isFinished, type Operation } from '../../model/work/operations';
import type { KeyQueue } from '../../store/tables';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { openCase } from '../cases/cases';
import { changeDetail, isPastAStep } from '../operations/detail';
import { finish } from '../operations/finish';
import type { Transaction } from '../transaction';
import { advance, isUnderWay, keyQueueOf, leave, link, operationAt, placeInSequence, unfinishedIn } from './key-queues';
import { lookUpSent, openKeyQueue } from './sent';

type Outdated = 'stale' | 'superseded';

export const willRun = ({ status }: Operation): boolean => isBacklog(status) || status === 'running';
const isLatestOnly = (db: UnitOfWork, { route }: Operation): boolean => db.routes.get(route).policy.order === 'latest';

/** Whether the operation's route sends each record of a key, and not only its newest. */
export const keepsEveryRecord = (db: UnitOfWork, operation: Operation): boolean =>
  db.routes.get(operation.route).kind === 'route' && !isLatestOnly(db, operation) && operation.run === null;

/** Reprocess, Resend or a move has made it, or its parent. */
const isBroughtBack = ({ origin, manual, run }: Operation): boolean =>
  origin !== null || (manual === 1 && run === null);

function hasOlderVersion(operation: Operation, other: Operation): boolean {
  const order = compareVersions(operation.version, other.version);
  return typeof order === 'number' && order < 0;
}

/** Why a record must not follow what its target has had: the reason to skip it, or the cause of a case. */
function checkAgainstSent(db: UnitOfWork, keyQueue: KeyQueue, operation: Operation): Outdated | Problem | undefined {
  const order = compareVersions(operation.version, keyQueue.sentVersion);
  if (typeof order !== 'number') return order;
  if (order < 0) return 'stale';
  if (order > 0 || sequenceOf(operation) >= (keyQueue.sentSequence ?? 0)) return undefined;
  if (isLatestOnly(db, operation)) return 'superseded';
  // Where every record counts, only a person can tell whether this one may still be sent.
  return isBroughtBack(operation) ? problem('data', 'newer-was-sent') : undefined;
}

/** Skips a record that a newer one has outdated, or makes it a case. Returns whether it has done either. */
export async function holdBackOutdated(
  transaction: Transaction,
  keyQueue: KeyQueue,
  operation: Operation,
  asks = false,
): Promise<boolean> {
  const found = checkAgainstSent(transaction.db, keyQueue, operation);
  const verdict = asks && typeof found === 'string' ? problem('data', 'newer-was-sent') : found;
  if (typeof verdict === 'string') await finish(transaction, operation, 'skipped', verdict);
  else if (verdict && operation.status !== 'clarification') openCase(transaction, operation, { problem: verdict });
  return verdict !== undefined;
}

/**
 * The operations of `operation`'s key that the newest one which will run makes pointless. That needs the order
 * `latest`, or records from runs, each of which is its key's whole state.
 */
async function findSuperseded(
  db: UnitOfWork,
  keyQueue: KeyQueue,
  operation: Operation,
): Promise<Map<Operation, Outdated>> {
  const superseded = new Map<Operation, Outdated>();
  const latestOnly = isLatestOnly(db, operation);
  if (!latestOnly && operation.run === null) return superseded;
  const rivals = (await unfinishedIn(db, keyQueue)).filter(({ run }) => latestOnly || run !== null);
  const isOlder = (a: Operation, b: Operation): boolean =>
    hasOlderVersion(a, b) ||
    (!hasOlderVersion(b, a) && (sequenceOf(a) - sequenceOf(b) || rivals.indexOf(a) - rivals.indexOf(b)) < 0);
  const [first, ...others] = rivals.filter(willRun);
  if (!first) return superseded;
  const newest = others.reduce((a, b) => (isOlder(a, b) ? b : a), first);
  for (const rival of rivals) {
    if (!isOlder(rival, newest) || detailOf(rival).inDoubt) continue;
    superseded.set(rival, sequenceOf(rival) > sequenceOf(newest) ? 'stale' : 'superseded');
    if (newest.run !== null && (rival.run !== newest.run || detailOf(rival).reliedOn)) {
      changeDetail(newest, (detail) => void (detail.reliedOn = true));
    }
  }
  return superseded;
}

export interface Joining {
  /** The operation whose place it takes, if that has the same key. */
  replaced?: Operation;
  /** It may be older than what the route has sent, although nobody has brought it back. */
  mayBeOld?: boolean;
  /** If a newer record was sent, open a case in place of skipping it. */
  asks?: boolean;
}

/** Puts an operation into its key queue, oldest first, and skips whichever records are outdated then. */
export async function joinKeyQueue(
  transaction: Transaction,
  operation: Operation,
  key: string,
  { replaced, mayBeOld, asks }: Joining,
): Promise<void> {
  const { db } = transaction;
  const keyQueue = await openKeyQueue(db, operation.route, key);
  if (mayBeOld || isBroughtBack(operation)) await lookUpSent(db, keyQueue, operation.route, key);
  const inPlace =
    replaced?.inKeyQueue && !isFinished(replaced.status) && replaced.route === operation.route && replaced.key === key;
  const before = inPlace ? replaced : await placeInSequence(db, keyQueue, sequenceOf(operation));

  if (!isUnderWay(operation)) {
    const isStale = before && willRun(before) && hasOlderVersion(operation, before);
    if (isStale) await finish(transaction, operation, 'skipped', 'stale');
    else if (operation.version !== null || keyQueue.sentSequence)
      await holdBackOutdated(transaction, keyQueue, operation, asks);
  }
  if (!isFinished(operation.status)) {
    link(keyQueue, operation, before);
    for (const [older, reason] of willRun(operation) ? await findSuperseded(db, keyQueue, operation) : []) {
      if (!isUnderWay(older) && older !== replaced) await finish(transaction, older, 'skipped', reason);
    }
  }
  await advance(db, keyQueue, operation);
}

/**
 * For an operation whose attempt has just failed. Skips it if a newer record makes it pointless, and returns whether
 * it has.
 */
export async function skipIfSuperseded(transaction: Transaction, operation: Operation): Promise<boolean> {
  const keyQueue =
    operation.nextOfKey === null || isPastAStep(operation) ? undefined : await keyQueueOf(transaction.db, operation);
  const reason = keyQueue && (await findSuperseded(transaction.db, keyQueue, operation)).get(operation);
  if (reason) await finish(transaction, operation, 'skipped', reason);
  return reason !== undefined;
}

/** Older records that came during an operation's attempt have had to wait behind it. Once it has failed, they go first. */
export async function yieldToOlder(db: UnitOfWork, operation: Operation): Promise<void> {
  const next = await operationAt(db, operation.nextOfKey);
  const keyQueue = next && sequenceOf(next) < sequenceOf(operation) && (await keyQueueOf(db, operation));
  if (!keyQueue || (keyQueue.sentSequence ?? 0) >= sequenceOf(operation)) return;
  await leave(db, keyQueue, operation);
  link(keyQueue, operation, await placeInSequence(db, keyQueue, sequenceOf(operation)));
  await advance(db, keyQueue, operation);
}

/** Reprocessing a case that this file has opened means "send it all the same". Returns the sequence number that lets it pass. */
export async function overrule(db: UnitOfWork, operation: Operation): Promise<number> {
  const isOverruled = operation.reason === 'newer-was-sent' || operation.reason === 'version-incomparable';
  const keyQueue = isOverruled ? await keyQueueOf(db, operation) : undefined;
  if (keyQueue) keyQueue.sentVersion = null;
  return Math.max(sequenceOf(operation), keyQueue?.sentSequence ?? 0);
}
