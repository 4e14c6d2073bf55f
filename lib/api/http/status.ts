import type { Problem } from '../../model/problems/problem';
import { problemTraits } from '../../model/problems/traits';

export function statusOf(cause: Problem): number {
  const { httpStatus, pastLimit } = problemTraits(cause);
  return httpStatus ?? (pastLimit ? 413 : cause.class === 'system' ? 503 : 400);
}
