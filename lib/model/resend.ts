import { scopedId } from './ids';
import { problem, ProblemError } from './problem';
import { detailOf, isFinished, type Operation } from './work';

export const isResendable = (operation: Operation): boolean =>
  isFinished(operation.status) && operation.listed === 1 && !detailOf(operation).shrunk;

export const routeAndKeyOf = ({ route, key }: Operation): string | undefined =>
  key === null ? undefined : scopedId(route, key);

/** Throws unless the operation has ended, and still stands for its record. */
export function checkResendable(operation: Operation | undefined, id: number): asserts operation is Operation {
  if (!operation) throw new ProblemError(problem('data', 'operation-not-found', { id }));
  if (isResendable(operation)) return;
  if (detailOf(operation).shrunk) throw new ProblemError(problem('data', 'case-is-no-record'));
  throw new ProblemError(problem('data', operation.listed ? 'operation-not-ended' : 'operation-replaced', { id }));
}
