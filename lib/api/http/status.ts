import { isPastLimit } from '../../intake/limits';
import type { Problem } from '../../model/problem';

const STATUSES: Record<string, number> = {
  'not-allowed': 401,
  'cross-site': 403,
  'wrong-method': 405,
  'case-not-open': 409,
  'cursor-moved': 409,
  'cursor-not-set': 409,
  'fed-by-dispatch': 409,
  'route-gone': 409,
  'run-ended': 409,
  'run-under-way': 409,
  'request-too-large': 413,
  'internal-fault': 500,
};

export function statusOf(cause: Problem): number {
  if (cause.code.endsWith('-not-found') && cause.code !== 'source-not-found') return 404;
  return STATUSES[cause.code] ?? (isPastLimit(cause) ? 413 : cause.class === 'system' ? 503 : 400);
}
