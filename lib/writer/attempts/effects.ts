// What an attempt may have done at its target.
import { problemTraits } from '../../model/problems/traits';
import type { Attempt, NodeCall, Result } from '../../model/work/attempts';
import type { Operation } from '../../model/work/operations';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

const NO_CONNECTION = /\b(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH)\b/;

const resultOf = ({ outcome, detail }: Attempt): Result =>
  detail?.late ? { outcome: 'unknown' } : { outcome, ...detail };

const isRefusal = (status: NodeCall['status']): boolean => typeof status === 'number' && status < 500 && status !== 408;

/** Whether every call has failed in a way that `accepts` its status. */
function allFailed({ calls = [], omittedCalls, problem }: Result, accepts: (call: NodeCall) => boolean): boolean {
  if (omittedCalls || problemTraits(problem).mayHaveActed) return false;
  return calls.every((call) => call.outcome === 'failed' && accepts(call));
}

/** Only a refusal of all that an attempt has sent shows for certain that the target has done nothing. */
export function wasRefusedOutright(result: Result): boolean {
  const { outcome, problem, node } = result;
  const isSoapFault = (call: NodeCall): boolean => problem?.code === 'soap-fault' && call.node.id === node?.id;
  const isFinal = outcome === 'clarify' || outcome === 'failed';
  return isFinal && allFailed(result, (call) => isRefusal(call.status) || isSoapFault(call));
}

/** Whether an attempt has reached a step with its idempotency key unused, as past a Switch to an approval. */
export const leftKeyUnused = ({ step, calls }: Result): boolean => step?.keyUnread === true && !calls;

export const mayHaveUsedKey = (result: Result): boolean => !wasRefusedOutright(result) && !leftKeyUnused(result);

/** False also where the target was out of reach or too busy, or the flow failed before it called. */
export function mayHaveReachedTarget(result: Result): boolean {
  if (result.outcome !== 'retry') return !wasRefusedOutright(result);
  const { code, params, class: kind } = result.problem ?? {};
  const turnedAway =
    code === 'not-connected' ||
    (code === 'target-failed' && (params?.status === 503 || params?.status === 429)) ||
    (code === 'unreachable' && NO_CONNECTION.test(String(params?.cause))) ||
    (kind === 'flow' && code !== 'timeout');
  const didNothing = ({ status, reply }: NodeCall): boolean =>
    isRefusal(status) || status === 503 || code === 'not-connected' || NO_CONNECTION.test(`${status} ${reply}`);
  return !turnedAway || !allFailed(result, didNothing);
}

/** Whether one of the operation's attempts passes the test. One that has not ended does. */
export async function someAttempt(
  db: UnitOfWork,
  operation: Operation,
  test: (result: Result) => boolean,
): Promise<boolean> {
  for (let number = 1; number <= operation.attempts; number++) {
    const attempt = await db.findAttempt(operation.id, number);
    if (!attempt || test(resultOf(attempt))) return true;
  }
  return false;
}

/** Whether a target may have acted under the operation's idempotency key, which it may have from one that it replaces. */
export async function mayHaveActedOn(db: UnitOfWork, last: Operation): Promise<boolean> {
  let operation: Operation | undefined = last;
  while (operation?.idempotencyKey === last.idempotencyKey) {
    if (await someAttempt(db, operation, mayHaveUsedKey)) return true;
    if (operation.origin === null) return false;
    operation = await db.findOperation(operation.origin);
  }
  // Retention has removed what would tell.
  return operation === undefined;
}
