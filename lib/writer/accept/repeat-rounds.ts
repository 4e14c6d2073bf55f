// A node that repeats refused messages sends later ones without waiting. None of those may overtake a refused one.
import { problem, ProblemError } from '../../model/problems/problem';
import type { RepeatRound } from '../../model/protocol/commands';
import type { Transaction } from '../transaction';

/** For each node, the last round in which a message found no room. */
const refusedRounds = new Map<string, string>();

/** Runs the check for room, and refuses as well if that has refused an earlier message of the same round. */
export function checkRound({ maxWaiting }: Transaction, repeatRound: RepeatRound | undefined, check: () => void): void {
  if (!repeatRound) return check();
  if (refusedRounds.get(repeatRound.node) === repeatRound.round)
    throw new ProblemError(problem('system', 'store-full', { limit: maxWaiting }));
  try {
    return check();
  } catch (error) {
    refusedRounds.set(repeatRound.node, repeatRound.round);
    throw error;
  }
}
