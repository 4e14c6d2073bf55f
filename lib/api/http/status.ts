import type { Problem } from '../../model/problem';
import { traitsOf } from '../../model/problem-traits';

export function statusOf(cause: Problem): number {
  const { httpStatus, pastLimit } = traitsOf(cause);
  return httpStatus ?? (pastLimit ? 413 : cause.class === 'system' ? 503 : 400);
}
