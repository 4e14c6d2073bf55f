// What a person must be asked about an operation's writes, when an attempt has ended.
import { problem, type ProblemCode } from '../../model/problems/problem';
import type { CaseCause, Result } from '../../model/work/attempts';
import { detailOf, type Operation } from '../../model/work/operations';
import type { RouteState } from '../../model/work/routes';
import {
  askedAbout,
  hasUnclearReply,
  isInDoubt,
  mayBeAtTarget,
  sentBeforeEdit,
  unknownOutcome,
} from '../../model/work/writes';
import { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { changeDetail } from '../operations/detail';

/** An attempt that has not succeeded. Without `next`, it would be retried. */
export interface Setback {
  next: CaseCause | undefined;
  result: Result;
}

/** After any other case, Reprocess asks the check. */
const CHECK_CANNOT_TELL = new Set<ProblemCode | undefined>([
  'attempts-exhausted',
  'attempt-failed',
  'check-finds-other',
  'outcome-unknown',
]);

function hasActedUnrecorded({ sideEffects }: RouteState, { calls, problem: cause }: Result): boolean {
  if (cause?.code === 'process-died') return sideEffects === 'unrecorded';
  return calls?.some(({ write, isRead }) => write === undefined && !isRead) ?? false;
}

/**
 * Returns the cause of the case that takes the place of a retry or of another case, or `retry` if an answer has
 * overtaken the question. A write whose node has a check is left to that, for as long as there are attempts.
 */
export async function questionAfter(
  db: UnitOfWork,
  operation: Operation,
  { next, result }: Setback,
): Promise<CaseCause | 'retry' | undefined> {
  const route = db.routes.get(operation.route);
  const writes = await db.writesOf(operation.id);
  if (writes.some(mayBeAtTarget)) noteWritten(operation);
  const isOnlyAttemptLost = result.outcome === 'unknown' && route.policy.attempts === 1;
  const open = writes.filter((write) => isInDoubt(write) || (isOnlyAttemptLost && write.status === 'sent'));
  const asked = open.find(({ state }) => !state.checkId || CHECK_CANNOT_TELL.has(next?.problem.code));
  const isAboutEdit = next?.call !== undefined && next.problem.code !== 'outcome-unknown';
  const unclear = next && writes.find(hasUnclearReply);
  noteDoubt(operation, open.length > 0 || isAboutEdit || unclear !== undefined);
  if (asked) {
    const cause = next?.problem ?? result.problem;
    // What has kept the check from answering is the clerk's business. How the answer got lost is not.
    const because = asked.state.checkId && cause && cause.code !== 'outcome-unknown' ? [cause] : undefined;
    const node = result.node?.id === asked.state.node.id ? result.node : undefined;
    return { problem: unknownOutcome(asked, because), call: askedAbout(asked), ...(node && { node }) };
  }
  if (next?.problem.code === 'outcome-unknown') return 'retry';
  if (unclear) return { call: askedAbout(unclear), ...next };
  if (!isOnlyAttemptLost || !hasActedUnrecorded(route, result)) return undefined;
  return { problem: { ...problem('system', 'outcome-unknown'), wording: 'only-attempt-interrupted' } };
}

export const noteWritten = (operation: Operation): void =>
  changeDetail(operation, (detail) => void (detail.hasWritten = true));

export function noteDoubt(operation: Operation, inDoubt: boolean): void {
  if (inDoubt !== (detailOf(operation).inDoubt ?? false))
    changeDetail(operation, (detail) => void (detail.inDoubt = inDoubt || undefined));
}

/** For an edited record whose attempt has succeeded: a write from before the edit that the flow has not come to again. */
export async function leftBehind(
  db: UnitOfWork,
  operation: Operation,
  { calls, step }: Result,
): Promise<CaseCause | undefined> {
  const writes = (await db.writesOf(operation.id)).filter(mayBeAtTarget);
  const hasRead = calls?.some(({ isRead, outcome }) => isRead && outcome === 'succeeded');
  for (const { state } of writes) if (hasRead && state.madeBefore === 'edit') state.madeBefore = 'bypassed';
  const left = step ? undefined : writes.find(({ state }) => state.madeBefore?.startsWith('edit'));
  if (!left) return undefined;
  noteDoubt(operation, true);
  return { problem: sentBeforeEdit(left, 'write-left-behind'), call: askedAbout(left) };
}

/** A look-up or a sign-in by POST counts as a write unless the route says otherwise, and its old reply may be at fault. */
export function withReplayHint(cause: CaseCause, { calls, reply, problem: last }: Result): CaseCause {
  const replayed = calls?.find(({ recorded, node }) => recorded && node.type === 'http request');
  const isTargetsFault = last?.class === 'target' && !(Number(reply?.status) < 500);
  if (!replayed || isTargetsFault || cause.call) return cause;
  const hint = problem('flow', 'used-recorded-reply', { node: replayed.node.name ?? replayed.node.type });
  return { ...cause, problem: { ...cause.problem, because: [...(cause.problem.because ?? []), hint] } };
}
