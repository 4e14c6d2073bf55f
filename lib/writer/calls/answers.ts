// An operation's writes go with it through Reprocess and moves, changed by what the person has said.
import { excerpt, problem, ProblemError } from '../../model/problems/problem';
import type { Reprocessing } from '../../model/protocol/commands';
import type { OperationDetail } from '../../model/work/operations';
import { hasUnclearReply, isInDoubt, type AskedWrite, type ShownRequest, type Write } from '../../model/work/writes';
import { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { saveWrite } from './record';

export type Answer = Pick<Reprocessing, 'action' | 'reply' | 'edited' | 'again' | 'atStep'> & {
  asked?: AskedWrite;
  isMove: boolean;
  /** The operation's visit of its last step, and how many attempts it had made by then. */
  step?: { visit: string; after: number };
};

/** A write that a person has confirmed without its reply, which a later call may turn out to need. */
const lacksReply = ({ state, reply }: Write): boolean =>
  (state.confirmedBy === 'person' || state.isReplyLost === true) && reply === null;

/** Throws if the answer does not fit the operation's writes. */
export function checkAnswer(writes: Write[], { action, asked, reply, again = [] }: Answer, id: number): void {
  if (action === 'confirmed' && !asked && (reply === undefined || !writes.some(lacksReply)))
    throw new ProblemError(problem('data', 'nothing-to-confirm', { id }));
  const unknown = again.find((node) => !writes.some(({ state }) => state.node.id === node));
  if (unknown !== undefined) throw new ProblemError(problem('data', 'no-such-write', { node: excerpt(unknown) }));
}

function renewKey({ state }: Write): void {
  Object.assign(state, { needsKey: true, round: (state.round ?? 0) + 1, mayHaveActed: undefined });
}

function sendAgain(write: Write): void {
  Object.assign(write, { status: 'failed', reply: null });
  const cleared = { needsCheck: undefined, isDoubtful: undefined, confirmedBy: undefined, madeBefore: undefined };
  Object.assign(write.state, { ...cleared, isKept: undefined, isUnclear: undefined, mayHaveActed: true });
}

function confirm(write: Write, reply: string | undefined): void {
  // A person who is asked whether it has arrived is not asked whether it will do.
  const isUnclear = hasUnclearReply(write);
  if (!isInDoubt(write) && !isUnclear) Object.assign(write.state, { isKept: true, madeBefore: undefined });
  if (write.status === 'sent' || isUnclear) {
    Object.assign(write, { status: 'succeeded', reply: null });
    Object.assign(write.state, { confirmedBy: 'person', isDoubtful: undefined, isUnclear: undefined });
  }
  if (lacksReply(write)) write.reply = reply ?? null;
}

function noteEdit({ state, request }: Write, edited = ''): void {
  const { body } = JSON.parse(request ?? '{}') as Partial<ShownRequest>;
  const isUntouched = state.madeBefore !== 'edited-value' && body?.startsWith('{') && edited.includes(body);
  state.madeBefore = isUntouched && state.position === undefined ? 'edit' : 'edited-value';
  state.isKept = undefined;
}

/** Returns whether a write that the target has is to be made anew. */
function apply(write: Write, asked: Write | undefined, answer: Answer): boolean {
  const { action, reply, edited, again, isMove, atStep, step } = answer;
  const { state } = write;
  // An edit changes all parts of a list alike, and one answer stands for them.
  const isAsked = write === asked || (state.wanted !== undefined && state.node.id === asked?.state.node.id);
  const isQuestionOpen =
    isAsked && (write.status === 'sent' || state.wanted !== undefined || state.madeBefore !== undefined);
  let isAnew = again?.includes(state.node.id) === true && write.status !== 'failed';
  if (action === 'confirmed' && isAsked) confirm(write, write === asked ? reply : undefined);
  else if (isQuestionOpen && action !== 'edited' && state.wantsOther)
    Object.assign(state, { position: undefined, isOther: true, madeBefore: undefined });
  else if (isQuestionOpen && isInDoubt(write)) sendAgain(write);
  else if (isQuestionOpen && action !== 'edited') isAnew = true;
  else if (state.isDoubtful && action !== 'confirmed' && (isAsked || !hasUnclearReply(write))) sendAgain(write);
  state.wanted = state.wantsOther = undefined;
  if (state.isReplyLost) Object.assign(state, { confirmedBy: 'person', isReplyLost: undefined });

  if (isAnew) sendAgain(write);
  // Under the same key, a target would only repeat its old reply.
  if (isAnew || (write.status === 'failed' && state.wasRefused && !state.mayHaveActed)) renewKey(write);
  // The flow does not come again to what it has written before the step.
  if (action === 'edited' && (!atStep || state.afterStep === step?.visit)) noteEdit(write, edited);
  else if (isMove || atStep) state.madeBefore ??= 'move';
  return isAnew;
}

/** Gives the writes to the operation `to`. Returns those that are to be made anew. A backlog moves without an answer. */
export function handOn(db: UnitOfWork, writes: Write[], to: number, answer?: Answer): Write[] {
  const { step } = answer ?? {};
  const copies = writes.map((write): Write => {
    const afterStep = step && write.state.attempt > step.after ? step.visit : write.state.afterStep;
    return { ...write, operation: to, state: { ...write.state, attempt: 0, afterStep } };
  });
  const asked = answer?.asked
    ? copies.find(({ name }) => name === answer.asked?.write)
    : answer?.action === 'confirmed'
      ? copies.findLast(lacksReply)
      : undefined;
  for (const { state } of answer ? [] : copies) state.madeBefore ??= 'move';
  const anew = answer ? copies.filter((write) => apply(write, asked, answer)) : [];
  for (const write of copies) saveWrite(db, write);
  return anew;
}

/** The signals that have followed a write do not count for its second making. */
export function forgetSignalsAfter(db: UnitOfWork, detail: OperationDetail, anew: Write[]): void {
  for (const [subject, used] of Object.entries(detail.signals ?? {})) {
    const kept = Math.min(...anew.map(({ state }) => state.signalsBefore?.[subject] ?? 0));
    if (kept >= used.signals.length) continue;
    used.signals.length = kept;
    Object.assign(used, { taken: Math.min(used.taken, kept), after: db.totals.ids.signals });
  }
}
