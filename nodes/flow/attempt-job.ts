import type { OpenAttempt } from '../../lib/engine/open-attempt';
import type { StoredRecord } from '../../lib/model/work';
import type { Job } from './tracking/piece';

/** The job of an attempt, with the `msg.dispatch` that its messages carry. */
export function attemptJob(work: OpenAttempt, { headers, request, position }: StoredRecord): Job {
  const { operation, attempt, key, idempotencyKey } = work.claim;
  const dispatch = { operation, attempt, key, idempotencyKey, headers, ...request };
  return {
    kind: 'attempt',
    work,
    label: { dispatch },
    heritage: { headers, request, position },
    steps: new Map(),
    ids: [],
  };
}
