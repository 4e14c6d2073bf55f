// Notes, in the commit that removes rows, that a SQLite store's files must be scrubbed. So no crash can lose that.
import type { ScrubState } from '../../model/cases/erasure';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

export function noteScrubbed({ totals }: UnitOfWork, done: number): ScrubState {
  totals.scrub ??= { due: 0, urgent: 0, done: 0 };
  totals.scrub.done = Math.max(totals.scrub.done, done);
  return totals.scrub;
}

export function noteRemoval({ totals: { scrub } }: UnitOfWork, by: 'retention' | 'erasure'): void {
  if (!scrub) return;
  scrub.due += 1;
  if (by === 'erasure') scrub.urgent = scrub.due;
}
