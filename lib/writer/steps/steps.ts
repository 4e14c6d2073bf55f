// An operation passes a step: its attempt is over, and the next begins there, with attempts and a key of its own.
import { problem } from '../../model/problems/problem';
import { copyOfDetail, detailOf, type Operation, type OperationDetail } from '../../model/work/operations';
import { stepBodyId, type StepHistory, type StepName, type StepReached } from '../../model/work/steps';
import { openCase } from '../cases/cases';
import { changeDetail, encodeDetail } from '../operations/detail';
import { enqueue, setStatus } from '../operations/status';
import type { Transaction } from '../transaction';
import { afterBeginningAgain, askAboutDropped } from './amendments';
import { cancelIfOvertaken } from './cancellations';
import { beginWait } from './waits';

/** Each pass leaves an attempt in History, and a loop that never ends must not fill the disk. */
const MOST_PASSES = 10_000;

/** A target may have acted under the key of the operation's present step. */
export function noteActed(operation: Operation): void {
  changeDetail(operation, ({ checkpoint, steps }) => {
    const history = checkpoint?.keyOf && steps?.[checkpoint.keyOf.step];
    if (history) history.acted = true;
  });
}

/** Opens the case for a failure that came after its step. Returns whether there was one. */
export function raiseLateFailure(transaction: Transaction, operation: Operation): boolean {
  const { lateFailure, ...rest } = detailOf(operation);
  if (!lateFailure) return false;
  operation.detail = encodeDetail(rest);
  openCase(transaction, operation, lateFailure);
  return true;
}

/** A flow that is imported again has new ids. There, a step takes over the keys of its namesake. */
function historyOf(steps: Record<string, StepHistory>, { id, name }: StepName, route: string): StepHistory {
  const known = steps[id];
  if (known) return known;
  const [formerId, former] =
    Object.entries(steps).find(([, each]) => each.name === name && each.route !== route && each.visits === 0) ?? [];
  if (!former) return (steps[id] = { name, route, visits: 0, round: 0 });
  steps[id] = { formerId, ...former };
  former.route = route;
  return steps[id];
}

/** An unused key goes on with the message, so that a call has one key whether or not an approval lies on its way. */
export async function passStep(
  transaction: Transaction,
  operation: Operation,
  { id, name, wait, cancellable }: StepReached,
  record: string,
  isKeyUnused: boolean,
): Promise<void> {
  const { db } = transaction;
  const keepsKey = isKeyUnused && operation.failures === 0;
  const since = operation.updatedAt;
  const { id: body } = db.bodies.put({ id: stepBodyId(operation), record });
  setStatus(db, operation, 'queued');
  operation.failures = 0;
  changeDetail(operation, (detail) => {
    const history = historyOf((detail.steps ??= {}), { id, name }, operation.route);
    Object.assign(history, { name, route: operation.route, visits: history.visits + 1 });
    const { approval, keyOf: before } = detail.checkpoint ?? {};
    const keyOf = keepsKey ? before : { step: id, visit: history.visits };
    detail.checkpoint = {
      id,
      name,
      wait,
      body,
      after: operation.attempts,
      approval,
      keyOf,
      ...(wait?.kind === 'signal' && { since }),
    };
  });
  // What a person has started runs on a paused route, but not days later.
  if (wait) operation.manual = 0;
  if (operation.attempts >= MOST_PASSES) {
    openCase(transaction, operation, { problem: problem('flow', 'too-many-steps', { limit: MOST_PASSES }) });
  } else raiseLateFailure(transaction, operation);
  if (cancellable && operation.status === 'queued' && (await cancelIfOvertaken(transaction, operation))) return;
  if (operation.status === 'queued') askAboutDropped(transaction, operation, { id, name });
  await beginWait(transaction, operation);
  if (operation.status === 'queued') enqueue(db, operation);
}

/**
 * The detail of an operation that replaces this one. With `renewsKey`, a step whose calls were all refused gets a new
 * idempotency key, and a wait for a signal a new limit. With `waitsAgain`, the signal that had come is no longer stored.
 */
export function detailForReplacement(
  operation: Operation,
  {
    fromStart,
    renewsKey,
    waitsAgain,
    editedAs,
    change,
  }: {
    fromStart?: boolean;
    renewsKey?: boolean;
    waitsAgain?: boolean;
    editedAs?: number;
    change?: (detail: OperationDetail) => void;
  },
): string | null {
  const detail = copyOfDetail(operation);
  const { checkpoint, steps = {} } = detail;
  change?.(detail);
  delete detail.lacking;
  delete detail.interventions;
  delete detail.cancels;
  if (editedAs) detail.editedAs = editedAs;
  const history = checkpoint?.keyOf && steps[checkpoint.keyOf.step];
  if (renewsKey && history && !history.acted) history.round += 1;
  if (waitsAgain && checkpoint) Object.assign(checkpoint, { wait: checkpoint.awaited, signal: undefined });
  if (renewsKey && checkpoint?.wait?.kind === 'signal') delete checkpoint.until;
  if (checkpoint) checkpoint.after = 0;
  if (fromStart) for (const each of Object.values(steps)) each.visits = 0;
  if (fromStart) for (const used of Object.values(detail.signals ?? {})) used.taken = 0;
  if (fromStart) Object.assign(detail, { checkpoint: undefined, lateFailure: undefined }, afterBeginningAgain(detail));
  return encodeDetail(detail);
}
