// Keeps an older record of a key from replacing a newer one. A record's age is its version or, without one, the time of
// its first arrival.
import { compareVersions } from '../../document/values/version';
import { problem, type Problem } from '../../model/problems/problem';
import { ageOf, detailOf, isBacklog, isFinished, type Operation } from '../../model/work/operations';
import type { Ledger } from '../../store/ledger/ledger';
import type { KeyQueue } from '../../store/tables';
import { openCase } from '../cases/cases';
import { changeDetail, isPastAStep } from '../operations/detail';
import { finish } from '../operations/finish';
import type { Transaction } from '../transaction';
import { advance, isUnderWay, keyQueueOf, leave, link, operationAt, placeByAge, unfinishedIn } from './key-queues';
import { lookUpSent, openKeyQueue } from './sent';

type Outdated = 'stale' | 'superseded';

export const willRun = ({ status }: Operation): boolean => isBacklog(status) || status === 'running';
const isLatestOnly = (ledger: Ledger, { route }: Operation): boolean =>
  ledger.routes.get(route).policy.order === 'latest';

/** Whether the operation's route sends each record of a key, and not only its newest. */
export const keepsEveryRecord = (ledger: Ledger, operation: Operation): boolean =>
  ledger.routes.get(operation.route).kind === 'route' && !isLatestOnly(ledger, operation) && operation.run === null;

/** Reprocess, Resend or a move has made it, or its parent. */
const isBroughtBack = ({ origin, manual, run }: Operation): boolean =>
  origin !== null || (manual === 1 && run === null);

function hasOlderVersion(operation: Operation, other: Operation): boolean {
  const order = compareVersions(operation.version, other.version);
  return typeof order === 'number' && order < 0;
}

/** Why a record must not follow what its target has had: the reason to skip it, or the cause of a case. */
function checkAgainstSent(ledger: Ledger, keyQueue: KeyQueue, operation: Operation): Outdated | Problem | undefined {
  const order = compareVersions(operation.version, keyQueue.sentVersion);
  if (typeof order !== 'number') return order;
  if (order < 0) return 'stale';
  if (order > 0 || ageOf(operation) >= (keyQueue.sentAge ?? 0)) return undefined;
  if (isLatestOnly(ledger, operation)) return 'superseded';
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
  const found = checkAgainstSent(transaction.ledger, keyQueue, operation);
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
  ledger: Ledger,
  keyQueue: KeyQueue,
  operation: Operation,
): Promise<Map<Operation, Outdated>> {
  const superseded = new Map<Operation, Outdated>();
  const latestOnly = isLatestOnly(ledger, operation);
  if (!latestOnly && operation.run === null) return superseded;
  const rivals = (await unfinishedIn(ledger, keyQueue)).filter(({ run }) => latestOnly || run !== null);
  const isOlder = (a: Operation, b: Operation): boolean =>
    hasOlderVersion(a, b) ||
    (!hasOlderVersion(b, a) && (ageOf(a) - ageOf(b) || rivals.indexOf(a) - rivals.indexOf(b)) < 0);
  const [first, ...others] = rivals.filter(willRun);
  if (!first) return superseded;
  const newest = others.reduce((a, b) => (isOlder(a, b) ? b : a), first);
  for (const rival of rivals) {
    if (!isOlder(rival, newest)) continue;
    superseded.set(rival, ageOf(rival) > ageOf(newest) ? 'stale' : 'superseded');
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

/** Puts an operation into its key queue, in the order of age, and skips whichever records are outdated then. */
export async function joinKeyQueue(
  transaction: Transaction,
  operation: Operation,
  key: string,
  { replaced, mayBeOld, asks }: Joining,
): Promise<void> {
  const { ledger } = transaction;
  const keyQueue = await openKeyQueue(ledger, operation.route, key);
  if (mayBeOld || isBroughtBack(operation)) await lookUpSent(ledger, keyQueue, operation.route, key);
  const inPlace =
    replaced?.inLine && !isFinished(replaced.status) && replaced.route === operation.route && replaced.key === key;
  const before = inPlace ? replaced : await placeByAge(ledger, keyQueue, ageOf(operation));

  if (!isUnderWay(operation)) {
    const isStale = before && willRun(before) && hasOlderVersion(operation, before);
    if (isStale) await finish(transaction, operation, 'skipped', 'stale');
    else if (operation.version !== null || keyQueue.sentAge)
      await holdBackOutdated(transaction, keyQueue, operation, asks);
  }
  if (!isFinished(operation.status)) {
    link(keyQueue, operation, before);
    for (const [older, reason] of willRun(operation) ? await findSuperseded(ledger, keyQueue, operation) : []) {
      if (!isUnderWay(older) && older !== replaced) await finish(transaction, older, 'skipped', reason);
    }
  }
  await advance(ledger, keyQueue, operation);
}

/**
 * For an operation whose attempt has just failed. Skips it if a newer record makes it pointless, and returns whether
 * it has.
 */
export async function skipIfSuperseded(transaction: Transaction, operation: Operation): Promise<boolean> {
  const keyQueue =
    operation.nextInLine === null || isPastAStep(operation)
      ? undefined
      : await keyQueueOf(transaction.ledger, operation);
  const reason = keyQueue && (await findSuperseded(transaction.ledger, keyQueue, operation)).get(operation);
  if (reason) await finish(transaction, operation, 'skipped', reason);
  return reason !== undefined;
}

/** Older records that came during an operation's attempt have had to wait behind it. Once it has failed, they go first. */
export async function yieldToOlder(ledger: Ledger, operation: Operation): Promise<void> {
  const next = await operationAt(ledger, operation.nextInLine);
  const keyQueue = next && ageOf(next) < ageOf(operation) && (await keyQueueOf(ledger, operation));
  if (!keyQueue || (keyQueue.sentAge ?? 0) >= ageOf(operation)) return;
  await leave(ledger, keyQueue, operation);
  link(keyQueue, operation, await placeByAge(ledger, keyQueue, ageOf(operation)));
  await advance(ledger, keyQueue, operation);
}

/** Reprocessing a case that this file has opened means "send it all the same". Returns the age that lets it pass. */
export async function overrule(ledger: Ledger, operation: Operation): Promise<number> {
  const isOverruled = operation.reason === 'newer-was-sent' || operation.reason === 'version-incomparable';
  const keyQueue = isOverruled ? await keyQueueOf(ledger, operation) : undefined;
  if (keyQueue) keyQueue.sentVersion = null;
  return Math.max(ageOf(operation), keyQueue?.sentAge ?? 0);
}
