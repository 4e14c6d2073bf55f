import { scopedId } from './ids';
import { problem, ProblemError } from './problem';
import { isFinished, type Operation } from './work';

export const isResendable = ({ status, listed }: Operation): boolean => isFinished(status) && listed === 1;

export const routeAndKeyOf = ({ route, key }: Operation): string | undefined =>
  key === null ? undefined : scopedId(route, key);

/** Throws unless the operation has ended, and still stands for its record. */
export function checkResendable(operation: Operation | undefined, id: number): asserts operation is Operation {
  if (!operation) throw new ProblemError(problem('data', 'operation-not-found', { id }));
  if (isResendable(operation)) return;
  throw new ProblemError(problem('data', operation.listed ? 'operation-not-ended' : 'operation-replaced', { id }));
}
