import { problem, ProblemError } from './problem';
import type { Case, TrailEntry } from './work';

const isChange = ({ action }: TrailEntry): boolean => action !== 'commented' && action !== 'assigned';

/** The last entry of its trail that did something to its record. */
export const lastChangeOf = ({ detail }: Pick<Case, 'detail'>): TrailEntry | undefined =>
  detail.trail.findLast(isChange);

/** Throws unless the case is open. The error names whoever acted on it last. */
export function checkOpen(item: Case | undefined, id: number): asserts item is Case {
  if (!item) throw new ProblemError(problem('data', 'case-not-found', { id }));
  if (item.status === 'open') return;
  const user = item.detail.trail.findLast((entry) => entry.user && isChange(entry))?.user;
  const because = user ? [problem('data', 'case-taken-by', { user })] : [];
  throw new ProblemError(
    problem('data', 'case-not-open', { id }, [problem('data', `case-is-${item.status}`), ...because]),
  );
}

/** Whether a person has let the later records of its key go first. */
export const isDeferred = (item: Case | undefined): boolean =>
  item?.detail.trail.some(({ action }) => action === 'deferred') ?? false;
