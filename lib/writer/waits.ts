// An operation that waits at a step has no queue entry and takes no slot. It keeps its place in its key queue.
import { MIB } from '../model/memory';
import { problem } from '../model/problem';
import { signalId, stepBodyId, type Signal, type WaitEntry } from '../model/steps';
import { detailOf, type Operation } from '../model/work';
import type { Ledger } from '../store/ledger';
import { dueWaits, firstDueAfter, markSignalled, waitingAtStep } from '../store/waits';
import { changeCase, openCase } from './cases';
import { timeForWaits } from './clock';
import { changeDetail } from './operation-detail';
import { enqueue, setStatus } from './status';
import type { Command, Transaction } from './transaction';

const MOST_AT_ONCE = 500;
const DELIVERIES_KEPT = 100;
const BYTES_AT_ONCE = 4 * MIB;

function noteDue({ totals }: Ledger, dueAt: number): void {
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
  const signal = wait.kind === 'signal' ? signalId(wait) : null;
  const until = checkpoint.until ?? ledger.now + wait.duration;
  const dueAt = signal !== null && (await ledger.signals.find(signal)) ? 0 : isCase ? null : until;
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

/** Whether the operation has gone on with a signal that is still stored, and may have been corrected since. */
export async function hasStoredSignal(ledger: Ledger, operation: Operation): Promise<boolean> {
  const awaited = detailOf(operation).checkpoint?.awaited;
  return awaited?.kind === 'signal' && (await ledger.signals.find(signalId(awaited))) !== undefined;
}

export async function dropWait(ledger: Ledger, operation: Operation): Promise<void> {
  const entry = detailOf(operation).checkpoint?.wait && (await ledger.waits.find(operation.id));
  if (entry) ledger.waits.remove(entry);
}

/** Adds `signal` to the stored message, without decoding either. */
async function handSignal(ledger: Ledger, operation: Operation, { payload }: Signal): Promise<void> {
  const { checkpoint } = detailOf(operation);
  const body = await ledger.bodies.find(checkpoint?.body ?? 0);
  if (!checkpoint || !body) return;
  const id = stepBodyId(operation);
  ledger.bodies.put({ id, record: `${body.record.slice(0, -1)},"signal":${payload}}` });
  operation.detail = JSON.stringify({ ...detailOf(operation), checkpoint: { ...checkpoint, body: id } });
}

async function onDue(transaction: Transaction, operation: Operation, entry: WaitEntry): Promise<void> {
  const { ledger } = transaction;
  const { checkpoint } = detailOf(operation);
  const signal = entry.signal === null ? undefined : ledger.signals.peek(entry.signal);
  const item = operation.reason === 'signal-timeout' ? ledger.cases.peek(operation.caseId) : undefined;
  const isHeldUp = operation.status !== 'waiting' && !item;
  if (isHeldUp || (checkpoint?.wait?.kind === 'signal' && !signal)) {
    entry.dueAt = null;
    if (operation.status !== 'waiting' || checkpoint?.wait?.kind !== 'signal') return;
    const { signal: name, value } = checkpoint.wait;
    const cause = problem('target', 'signal-timeout', { step: checkpoint.name, signal: name, value });
    return openCase(transaction, operation, { problem: cause });
  }
  if (signal) await handSignal(ledger, operation, signal);
  if (item) changeCase(transaction, item, 'resolved', { action: 'signalled' });
  ledger.waits.remove(entry);
  endWait(ledger, operation);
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
  let bytes = 0;
  const taken = saved.filter(({ size }, index) => (bytes += size) <= BYTES_AT_ONCE || index === 0).map(({ id }) => id);
  await ledger.waits.load(taken);
  const due = ledger.waits.all().filter(({ dueAt }) => dueAt !== null && dueAt <= now);
  await ledger.loadOperations(due.map(({ id }) => id));
  await ledger.signals.load(due.map(({ signal }) => signal));
  const signalled = due.filter(({ signal }) => ledger.signals.peek(signal)).map(({ id }) => ledger.operations.get(id));
  await ledger.bodies.load(signalled.map((operation) => detailOf(operation).checkpoint?.body));
  for (const entry of due.sort((a, b) => a.id - b.id)) await onDue(transaction, ledger.operations.get(entry.id), entry);

  totals.nextWaitAt = taken.length < saved.length || saved.length === MOST_AT_ONCE ? 0 : await firstDueAfter(tx, now);
  for (const { dueAt } of ledger.waits.all()) if (dueAt !== null) noteDue(ledger, dueAt);
  return (totals.nextWaitAt ?? Infinity) + ledger.now - now;
}

export const signal: Command<'signal'> = {
  async apply({ ledger }, { payload, delivery, ...name }) {
    const id = signalId(name);
    const earlier = delivery === undefined ? undefined : await ledger.signals.find(id);
    const known = JSON.parse(earlier?.deliveries ?? '[]') as string[];
    // A repeated delivery must not take the place of a later one.
    if (delivery !== undefined && known.includes(delivery)) return 0;
    const deliveries = JSON.stringify(delivery === undefined ? [] : [...known, delivery].slice(-DELIVERIES_KEPT));
    ledger.signals.put({ id, payload, deliveries, createdAt: ledger.now });
    const waiting = new Set(await markSignalled(ledger.tx, id));
    for (const entry of ledger.waits.all().filter((each) => each.signal === id)) {
      entry.dueAt = 0;
      waiting.add(entry.id);
    }
    if (waiting.size > 0) noteDue(ledger, 0);
    return waiting.size;
  },
};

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
