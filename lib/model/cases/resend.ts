import { problem, ProblemError, type Problem } from '../problems/problem';
import { scopedId } from '../work/ids';
import { detailOf, isFinished, type Operation } from '../work/operations';

/** Why the operation has no record that could be sent, if it only stands for a finding. */
export function whyNoRecord(operation: Operation): Problem | undefined {
  const { shrunk, unkept } = detailOf(operation);
  return shrunk ? problem('data', 'case-is-no-record') : unkept && problem('data', 'mqtt-is-no-record');
}

export function checkHasRecord(operation: Operation): void {
  const cause = whyNoRecord(operation);
  if (cause) throw new ProblemError(cause);
}

export const isResendable = (operation: Operation): boolean =>
  isFinished(operation.status) && operation.listed === 1 && !whyNoRecord(operation);

export const routeAndKeyOf = ({ route, key }: Operation): string | undefined =>
  key === null ? undefined : scopedId(route, key);

/** Throws unless the operation has ended, and still stands for its record. */
export function checkResendable(operation: Operation | undefined, id: number): asserts operation is Operation {
  if (!operation) throw new ProblemError(problem('data', 'operation-not-found', { id }));
  if (isResendable(operation)) return;
  checkHasRecord(operation);
  throw new ProblemError(problem('data', operation.listed ? 'operation-not-ended' : 'operation-replaced', { id }));
}
