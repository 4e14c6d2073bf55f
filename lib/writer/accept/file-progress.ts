// Finds a file that is being stored, and notes that an instance still works on it.
import { problem, ProblemError } from '../../model/problems/problem';
import type { StagedFile } from '../../model/protocol/staged-files';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

export function touch({ totals, now }: UnitOfWork, id: string): StagedFile | undefined {
  const file = totals.files?.find((each) => each.id === id);
  if (file) file.touchedAt = now;
  return file;
}

/** Call it before anything is changed. Another instance may have taken the file for abandoned. */
export function stagingFile(db: UnitOfWork, id: string): StagedFile {
  const file = touch(db, id);
  if (file?.status !== 'staging') throw new ProblemError(problem('system', 'unavailable'));
  return file;
}
