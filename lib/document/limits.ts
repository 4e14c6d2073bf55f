import { problem, ProblemError } from '../model/problems/problem';

/** How deep JSON values and XML elements may nest. It keeps every recursion over a document within the stack. */
export const MAX_DEPTH = 256;

export function tooDeep(): ProblemError {
  return new ProblemError(problem('data', 'too-deep', { limit: MAX_DEPTH }));
}
