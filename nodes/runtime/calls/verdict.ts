// Whether a write may leave, given what its operation has sent before.
import { problem, type Problem } from '../../../lib/model/problems/problem';
import { isInDoubt, sentBeforeEdit, unknownOutcome, type WriteHead } from '../../../lib/model/work/writes';
import type { Match } from './write-names';

/** `check`: only the target can tell. A question is for a person. */
export type Verdict = 'send' | 'replay' | 'check' | Question;

export interface Question {
  problem: Problem;
  about: WriteHead;
  /** The new request may be for another item than that write. */
  isOther?: true;
}

export interface Situation {
  digest: string;
  hasCheck: boolean;
  /** Its node lies in a loop, where the first round may be for another item than last time. */
  isInLoop: () => boolean;
  replaces: string | undefined;
}

const changed = ({ state }: WriteHead): Problem =>
  problem('flow', 'request-changed', { node: state.node.name, target: state.target });

const edited = (head: WriteHead): Problem =>
  sentBeforeEdit(head, head.status === 'sent' ? 'unanswered-before-edit' : 'write-before-edit');

export function verdictOnWrite(
  { earlier, rival }: Match,
  { digest, hasCheck, isInLoop, replaces }: Situation,
): Verdict {
  if (rival?.state.madeBefore?.startsWith('edit')) return { problem: edited(rival), about: rival, isOther: true };
  if (rival) return { problem: changed(rival), about: rival, isOther: true };
  if (!earlier) return 'send';
  const { status, state } = earlier;
  if (status === 'failed') return state.needsCheck && hasCheck ? 'check' : 'send';
  if (isInDoubt(earlier)) return hasCheck ? 'check' : { problem: unknownOutcome(earlier), about: earlier };
  const asItStands = status === 'succeeded' ? 'replay' : 'send';
  // What an operation would send alone says nothing about its batch.
  const wasInBatch = state.batch?.shared !== undefined;
  if (state.digest === digest || state.isKept || (wasInBatch && !state.madeBefore?.startsWith('edit')))
    return asItStands;
  const isReplaced = state.replaces !== undefined && (state.replaces === replaces || !state.madeBefore);
  if ((isReplaced && !wasInBatch) || state.wroteNothing) return 'send';
  if (state.madeBefore) return { problem: edited(earlier), about: earlier };
  const mayBeOtherItem = status === 'succeeded' && state.position === undefined && isInLoop();
  return mayBeOtherItem ? { problem: changed(earlier), about: earlier } : asItStands;
}
