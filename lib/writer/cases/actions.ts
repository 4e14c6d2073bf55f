// What a person does about cases.
import { checkOpen, isDeferred, type Case } from '../../model/cases/cases';
import { problem, ProblemError } from '../../model/problems/problem';
import type { Arrival, Receipt } from '../../model/protocol/arrivals';
import type { StagedFile } from '../../model/protocol/staged-files';
import { detailOf, pendingOutputOf, type Operation } from '../../model/work/operations';
import { stepBodyId } from '../../model/work/steps';
import { storeAgain } from '../accept/accept';
import { stagingFile } from '../accept/file-progress';
import { mayHaveActedOn } from '../attempts/effects';
import { checkAnswer, forgetSignalsAfter, handOn } from '../calls/answers';
import { inheritedFrom, type Source } from '../operations/create';
import { changeDetail, encodeDetail } from '../operations/detail';
import { finish } from '../operations/finish';
import { advance, keyQueueOf, leave } from '../ordering/key-queues';
import { keepsEveryRecord, overrule } from '../ordering/newer-wins';
import { followMove } from '../runs/source-keys';
import { hasLostSignal } from '../steps/signal-uses';
import { detailForReplacement } from '../steps/steps';
import { endWait } from '../steps/waits';
import type { Command, Transaction } from '../transaction';
import { beginReprocessing, changeCase, countIfOpen } from './cases';
import { acceptRest } from './rest-of-file';

const LONGEST_TRAIL = 500;
/** For how many milliseconds a person's comment with the same words is the same comment. */
const SAME_COMMENT = 600_000;

async function findOpen({ db }: Transaction, id: number): Promise<[Case, Operation]> {
  const item = await db.cases.find(id);
  checkOpen(item, id);
  await db.loadOperations([item.operation]);
  return [item, db.operations.get(item.operation)];
}

/** Stores the arrivals that replace an operation. The first takes over its position in the key queue. */
export async function storeReplacements(
  transaction: Transaction,
  arrivals: Arrival[],
  reprocesses: NonNullable<Source['reprocesses']>,
  given: Source,
  rest?: StagedFile,
): Promise<Receipt[]> {
  const { operation } = reprocesses;
  const source = { ...inheritedFrom(transaction, operation), parent: operation.parent, run: operation.run, ...given };
  if (transaction.db.routes.get(operation.route).kind === 'dispatch') {
    const pendingOutput = arrivals[0]?.route === operation.route ? pendingOutputOf(operation) : undefined;
    source.detail = encodeDetail({ ...detailOf({ detail: source.detail ?? null }), pendingOutput });
  }
  const receipts = await storeAgain(transaction, arrivals, reprocesses, source);
  if (rest) acceptRest(transaction.db, rest, operation, source);
  const replacement =
    receipts.length === 1 && !rest ? transaction.db.operations.peek(receipts[0]?.operation ?? null) : undefined;
  if (replacement) await followMove(transaction.db, operation, replacement);
  await finish(transaction, operation, 'failed', 'reprocessed');
  return receipts;
}

export const reprocess: Command<'reprocess'> = {
  async apply(transaction, { id, arrivals, actor, fromStart, inBulk, rest: staged, ...given }) {
    const { db } = transaction;
    const [item, operation] = await findOpen(transaction, id);
    const rest = staged === undefined ? undefined : stagingFile(db, staged);
    const { action, atStep } = given;
    if (item.code === 'approval' && action === 'reprocessed' && !fromStart) {
      throw new ProblemError(problem('data', 'approval-pending', { id }));
    }
    const writes = await db.writesOf(operation.id);
    const { checkpoint, steps } = detailOf(operation);
    const step = checkpoint && { visit: `${checkpoint.id} ${steps?.[checkpoint.id]?.visits}`, after: checkpoint.after };
    const answer = { ...given, step, asked: item.detail.call, isMove: arrivals[0]?.route !== operation.route };
    checkAnswer(writes, answer, id);
    const next = db.peekId('operations');
    const anew = handOn(db, writes, next, answer);
    const route = answer.isMove ? arrivals[0]?.route : undefined;
    beginReprocessing(transaction, item, next, {
      action: atStep ? 'amended' : action,
      ...actor,
      operation: next,
      route,
      amendment: atStep?.amendment,
    });
    // The same idempotency key lets the target recognise what it has processed already. After nothing but refusals it
    // would only make the target repeat its old reply.
    const idempotencyKey = (await mayHaveActedOn(db, operation)) ? operation.idempotencyKey : undefined;
    const sequence = isDeferred(item) && keepsEveryRecord(db, operation) ? next : await overrule(db, operation);
    const detail = detailForReplacement(operation, {
      fromStart: fromStart || arrivals.length > 1 || rest !== undefined,
      renewsKey: true,
      waitsAgain: await hasLostSignal(db, operation),
      editedAs: action === 'edited' ? next : undefined,
      change: (own) => {
        Object.assign(own, { inDoubt: undefined, failedAt: undefined, inBulk });
        forgetSignalsAfter(db, own, anew);
        if (!atStep || !own.checkpoint) return;
        own.checkpoint.body = db.bodies.put({ id: stepBodyId({ id: next }), record: atStep.record }).id;
        own.amendedAs ??= next;
        (own.amendments ??= []).push(atStep.amendment);
      },
    });
    const receipts = await storeReplacements(
      transaction,
      arrivals,
      { operation, idempotencyKey },
      { sequence, detail, manual: true },
      rest,
    );
    return { item, receipts };
  },
};

export const approve: Command<'approve'> = {
  async apply(transaction, { id, actor }) {
    const { db } = transaction;
    const [item, operation] = await findOpen(transaction, id);
    if (item.code !== 'approval') throw new ProblemError(problem('data', 'no-approval', { id }));
    changeCase(transaction, item, 'resolved', { action: 'approved', ...actor });
    const approval = { by: actor.user ?? null, at: new Date(db.now).toISOString(), note: actor.note ?? null };
    changeDetail(operation, ({ checkpoint }) => {
      if (checkpoint) checkpoint.approval = approval;
    });
    operation.manual = 1;
    endWait(db, operation);
    return item;
  },
};

/** Takes a case out of its key queue. When it is reprocessed, it follows the records that have gone first. */
export const defer: Command<'defer'> = {
  async apply(transaction, { id, actor }) {
    const { db } = transaction;
    const [item, operation] = await findOpen(transaction, id);
    if (isDeferred(item)) return item;
    const keyQueue = await keyQueueOf(db, operation);
    if (!keyQueue) throw new ProblemError(problem('data', 'case-holds-nothing', { id }));
    await leave(db, keyQueue, operation);
    await advance(db, keyQueue, operation);
    changeCase(transaction, item, 'open', { action: 'deferred', ...actor });
    return item;
  },
};

export const close: Command<'close'> = {
  async apply(transaction, { id, actor }) {
    const [item, operation] = await findOpen(transaction, id);
    await finish(transaction, operation, 'failed', 'closed', actor);
    return item;
  },
};

async function findCase({ db }: Transaction, id: number): Promise<Case> {
  const item = await db.cases.find(id);
  if (!item) throw new ProblemError(problem('data', 'case-not-found', { id }));
  return item;
}

export const assign: Command<'assign'> = {
  async apply(transaction, { id, to, actor }) {
    const item = await findCase(transaction, id);
    if (item.status !== 'reprocessing') checkOpen(item, id);
    if (item.owner === to && !actor.note) return item;
    countIfOpen(transaction.db, item, -1);
    item.owner = to;
    countIfOpen(transaction.db, item, 1);
    changeCase(transaction, item, item.status, { action: 'assigned', ...actor, to });
    return item;
  },
};

export const comment: Command<'comment'> = {
  async apply(transaction, { id, actor }) {
    const item = await findCase(transaction, id);
    // It is sent again when the answer was lost.
    const last = item.detail.trail.findLast(({ user }) => user === actor.user);
    if (last?.action === 'commented' && last.note === actor.note && transaction.db.now - last.at < SAME_COMMENT)
      return item;
    if (item.detail.trail.length >= LONGEST_TRAIL)
      throw new ProblemError(problem('data', 'trail-too-long', { limit: LONGEST_TRAIL }));
    changeCase(transaction, item, item.status, { action: 'commented', ...actor });
    return item;
  },
};
