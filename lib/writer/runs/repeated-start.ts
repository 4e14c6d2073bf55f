// A second click, or a colleague's at the same moment, starts no second run.
import { problem, ProblemError } from '../../model/problems/problem';
import type { Run } from '../../model/work/runs';
import { findRuns } from '../../store/queries/execution';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';

const LOOKED_BACK = 50;

type Start = Pick<Run, 'route' | 'trigger' | 'type' | 'force' | 'keys' | 'startedBy'>;

const identityOf = ({ route, trigger, type, force, keys, startedBy }: Start): string =>
  JSON.stringify([route, trigger, type, force, startedBy, keys?.toSorted()]);

/** Throws if the same has been started after the run `lastRun`. */
export async function checkNotStarted(db: UnitOfWork, start: Start, lastRun: number): Promise<void> {
  const stored = await findRuns(db.reading, { route: start.route, limit: LOOKED_BACK });
  const identity = identityOf(start);
  const same = [...db.runs.all(), ...stored].find((run) => run.id > lastRun && identityOf(run) === identity);
  if (same) throw new ProblemError(problem('data', 'run-started-already', { id: same.id }));
}
