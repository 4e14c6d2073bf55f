// pg-boss fetches by priority, then by the time of the inserting transaction, and leaves further ties open. A lane must
// be served by due time, then by operation id. So each job gets a rank in its lane, and its priority counts down.
//
// A job that is due takes the next rank. A delayed one leaves a rank free for each millisecond of its delay, for the
// jobs that will arrive before it is due. It goes ahead of those that do not fit.

const HIGHEST_PRIORITY = 2 ** 31 - 1;
/** The priorities above that of rank 0 are for jobs that are put back. */
const FRONT = 2000;
/**
 * Ranks start again when a lane is empty. A lane with retries reaches this one if it has not been empty for 49 days. Jobs
 * beyond it share a priority, and go in the order of commits. The order within a key never depends on priorities.
 */
const LAST_RANK = 2 ** 32 - 2 - FRONT;

/**
 * Give this to every fetch. It excludes no job, but on a backlog that is newer than the table's statistics it makes
 * PostgreSQL follow the index in order, where it would otherwise read and sort the whole lane.
 */
export const ALL_PRIORITIES = { minPriority: HIGHEST_PRIORITY - FRONT - LAST_RANK, maxPriority: HIGHEST_PRIORITY };

export interface Ranking {
  /** The rank after that of the last job that was due when it was added. */
  nextRank: number;
  /** The time that rank 0 stands for. */
  origin: number;
  /** When the last of the delayed jobs is due. */
  lastDelayed: number;
}

export const newRanking = (now: number): Ranking => ({ nextRank: 0, origin: now, lastDelayed: 0 });

/** Returns the priority for each of the ascending `dueTimes`. */
export type Prioritise = (ranking: Ranking, dueTimes: number[], now: number) => number[];

export const frontPriorities: Prioritise = (_ranking, dueTimes) =>
  dueTimes.map((_, index) => HIGHEST_PRIORITY - Math.min(index, FRONT - 1));

/** Places jobs by their due times, and advances `ranking`. */
export function assignPriorities(ranking: Ranking, dueTimes: number[], now: number): number[] {
  let rank = ranking.nextRank - 1;
  return dueTimes.map((dueAt) => {
    if (dueAt > now) {
      rank = Math.max(rank + 1, dueAt - ranking.origin);
      ranking.lastDelayed = Math.max(ranking.lastDelayed, dueAt);
    } else {
      // It follows the delayed jobs that fell due before it. Time without such jobs uses up no ranks.
      rank = Math.max(rank + 1, Math.min(dueAt, ranking.lastDelayed + 1) - ranking.origin);
      ranking.nextRank = rank + 1;
      ranking.origin = Math.min(ranking.origin, now - rank);
    }
    return HIGHEST_PRIORITY - FRONT - Math.min(rank, LAST_RANK);
  });
}
