// An operation that waits at a step has no queue entry and takes no slot. It keeps its place in its key queue.
import { problem } from '../../model/problems/problem';
import { detailOf, type Operation } from '../../model/work/operations';
import { subjectOf } from '../../model/work/signals';
import type { WaitEntry } from '../../model/work/steps';
import type { Ledger } from '../../store/ledger/ledger';
import { signalsAfter } from '../../store/statements/signals';
import { dueWaits, firstDueAfter, waitingAtStep } from '../../store/statements/waits';
import { changeCase, openCase } from '../cases/cases';
import { timeForWaits } from '../commit/clock';
import { changeDetail } from '../operations/detail';
import { enqueue, setStatus } from '../operations/status';
import type { Command, Transaction } from '../transaction';
import { SignalFinder } from './signal-uses';

export const MOST_AT_ONCE = 500;

export function noteDue({ totals }: Ledger, dueAt: number): void {
  totals.nextWaitAt = Math.min(totals.nextWaitAt ?? Infinity, dueAt);
}

/** For an operation that has just reached its checkpoint, or replaces one that waited there. */
export async function beginWait(transaction: Transaction, operation: Operation): Promise<void> {
  const { ledger } = transaction;
  const { checkpoint } = detailOf(operation);
  const wait = checkpoint?.wait;
  if (!wait) return;
  const isCase = operation.status === 'clarification';
  if (wait.kind === 'approval') {
    if (!isCase) openCase(transaction, operation, { problem: problem('flow', 'approval', { step: checkpoint.name }) });
    return;
  }
  const signal = wait.kind === 'signal' ? subjectOf(wait) : null;
  const until = checkpoint.until ?? ledger.now + wait.duration;
  const mayHaveCome = signal !== null && (await signalsAfter(ledger.reading, signal, 0, 1)).length > 0;
  const dueAt = mayHaveCome ? 0 : isCase ? null : until;
  changeDetail(operation, (detail) => void (detail.checkpoint = { ...checkpoint, until }));
  if (!isCase) setStatus(ledger, operation, 'waiting');
  // It may replace the entry of a wait that has ended in this very commit.
  await ledger.waits.load([operation.id]);
  ledger.waits.put({ id: operation.id, signal, dueAt });
  if (dueAt !== null) noteDue(ledger, dueAt);
}

/** The operation no longer waits, and is queued to go on from its checkpoint. */
export function endWait(ledger: Ledger, operation: Operation): void {
  setStatus(ledger, operation, 'queued');
  changeDetail(operation, ({ checkpoint }) => {
    if (checkpoint) Object.assign(checkpoint, { awaited: checkpoint.wait, wait: undefined, until: undefined });
  });
  enqueue(ledger, operation);
}

export async function dropWait(ledger: Ledger, operation: Operation): Promise<void> {
  const entry = detailOf(operation).checkpoint?.wait && (await ledger.waits.find(operation.id));
  if (entry) ledger.waits.remove(entry);
}

/** Returns whether the wait has ended. */
async function onDue(
  transaction: Transaction,
  operation: Operation,
  entry: WaitEntry,
  finder: SignalFinder,
): Promise<boolean> {
  const { ledger } = transaction;
  const { checkpoint } = detailOf(operation);
  const item = operation.reason === 'signal-timeout' ? ledger.cases.peek(operation.caseId) : undefined;
  const isHeldUp = operation.status !== 'waiting' && !item;
  if (isHeldUp || (checkpoint?.wait?.kind === 'signal' && !(await finder.take(operation)))) {
    const isAtLimit = entry.dueAt !== 0;
    entry.dueAt = null;
    if (operation.status !== 'waiting' || checkpoint?.wait?.kind !== 'signal') return false;
    const { signal, value } = checkpoint.wait;
    if (isAtLimit)
      openCase(transaction, operation, {
        problem: problem('target', 'signal-timeout', { step: checkpoint.name, signal, value }),
      });
    else noteDue(ledger, (entry.dueAt = checkpoint.until ?? ledger.now));
    return false;
  }
  if (item) changeCase(transaction, item, 'resolved', { action: 'signalled' });
  ledger.waits.remove(entry);
  endWait(ledger, operation);
  return true;
}

/** Looks at these waits, which are due, oldest first. Returns those that have ended. */
export async function endWaits(transaction: Transaction, due: WaitEntry[]): Promise<WaitEntry[]> {
  const { ledger } = transaction;
  await ledger.loadOperations(due.map(({ id }) => id));
  const finder = new SignalFinder(ledger);
  await finder.prepare(due.filter(({ signal }) => signal !== null).map(({ id }) => ledger.operations.get(id)));
  const ended: WaitEntry[] = [];
  for (const entry of due.toSorted((a, b) => a.id - b.id)) {
    if (await onDue(transaction, ledger.operations.get(entry.id), entry, finder)) ended.push(entry);
  }
  return ended;
}

/** Ends some of the waits that are due. Returns when it is next needed. */
export async function endDueWaits(transaction: Transaction): Promise<number> {
  const { ledger } = transaction;
  const { totals } = ledger;
  const now = timeForWaits(ledger);
  if (totals.nextWaitAt === undefined || totals.nextWaitAt > now)
    return (totals.nextWaitAt ?? Infinity) + ledger.now - now;
  const { tx } = ledger;
  const saved = await dueWaits(tx, now, MOST_AT_ONCE);
  await ledger.waits.load(saved);
  await endWaits(
    transaction,
    ledger.waits.all().filter(({ dueAt }) => dueAt !== null && dueAt <= now),
  );
  totals.nextWaitAt = saved.length === MOST_AT_ONCE ? 0 : await firstDueAfter(tx, now);
  for (const { dueAt } of ledger.waits.all()) if (dueAt !== null) noteDue(ledger, dueAt);
  return (totals.nextWaitAt ?? Infinity) + ledger.now - now;
}

export const abandonStep: Command<'abandonStep'> = {
  async apply(transaction, { route, step }) {
    const { ledger } = transaction;
    const ids = await waitingAtStep(ledger.tx, route, step, MOST_AT_ONCE);
    await ledger.loadOperations(ids);
    for (const operation of ids.map((id) => ledger.operations.get(id))) {
      const { checkpoint } = detailOf(operation);
      if (operation.status !== 'waiting' || checkpoint?.id !== step) continue;
      openCase(transaction, operation, { problem: problem('flow', 'step-gone', { step: checkpoint.name }) });
    }
    return ids.length === MOST_AT_ONCE;
  },
};
