import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

/** Call it for each wait that gets a time, or no commit looks at it then. */
export function noteDue({ totals }: UnitOfWork, dueAt: number): void {
  totals.nextWaitAt = Math.min(totals.nextWaitAt ?? Infinity, dueAt);
}
