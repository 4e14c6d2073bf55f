import type { Problem } from '../../model/problem';
import { problemTraits } from '../../model/problem-traits';

export function statusOf(cause: Problem): number {
  const { httpStatus, pastLimit } = problemTraits(cause);
  return httpStatus ?? (pastLimit ? 413 : cause.class === 'system' ? 503 : 400);
}
