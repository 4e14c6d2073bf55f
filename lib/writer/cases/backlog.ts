// What a person does about work that its route will never take.
import type { Actor } from '../../model/cases/actor';
import type { Arrival } from '../../model/protocol/arrivals';
import { keyQueueId } from '../../model/work/ids';
import { isBacklog, type Operation } from '../../model/work/operations';
import type { RouteState } from '../../model/work/routes';
import { mayHaveActedOn } from '../attempts/effects';
import { handOn } from '../calls/answers';
import { findRoute } from '../deploy/register';
import { succeed } from '../deploy/succession';
import { finish } from '../operations/finish';
import { keyQueueOf, operationAt } from '../ordering/key-queues';
import { detailForReplacement } from '../steps/steps';
import type { Command, Transaction } from '../transaction';
import { storeReplacements } from './actions';
import { beginReprocessing } from './cases';

/** Each step of a move holds both routes for this many milliseconds, so they go on by themselves if it is cut off. */
const HOLD = 10_000;

/** Long enough to recall claims, or to close the next part of the backlog. */
const SHORT_HOLD = 500;

function holdShortly(route: RouteState, now: number): void {
  route.heldUntil = Math.max(route.heldUntil ?? 0, now + SHORT_HOLD);
}

export const recallClaims: Command<'recallClaims'> = {
  async apply({ db }, id) {
    const route = await db.routes.find(id);
    if (route?.prefetched) holdShortly(route, db.now);
    return { pending: route?.prefetched !== undefined, lastId: db.peekId('operations') - 1 };
  },
};

export const closeBacklog: Command<'closeBacklog'> = {
  async apply(transaction, { ids, actor }) {
    const { db } = transaction;
    await db.loadOperations(ids);
    const waiting = ids.flatMap((id) => db.operations.peek(id) ?? []).filter(({ status }) => isBacklog(status));
    for (const operation of waiting) await finish(transaction, operation, 'failed', 'closed', actor);
    // Otherwise it would prefetch from what is left.
    for (const route of db.routes.all()) if ((route.heldUntil ?? 0) > db.now) holdShortly(route, db.now);
    return waiting.length;
  },
};

/** A case stays a case, with the same cause, so that it still holds up the later records of its key. */
function moveCase(transaction: Transaction, operation: Operation, arrivals: Arrival[], actor: Actor): Arrival[] {
  const { db } = transaction;
  const item = db.cases.get(operation.caseId ?? 0);
  const { trail: _trail, steps: _steps, since: _since, alertOf: _alertOf, ...cause } = item.detail;
  const next = db.peekId('operations');
  beginReprocessing(transaction, item, next, { action: 'moved', ...actor, operation: next });
  return arrivals.map((arrival) => ({ ...arrival, status: 'clarification', cause }));
}

async function move(transaction: Transaction, operation: Operation, given: Arrival[], actor: Actor): Promise<void> {
  const isCase = operation.status === 'clarification';
  const keepsKey = !isCase || (await mayHaveActedOn(transaction.db, operation));
  const arrivals = isCase ? moveCase(transaction, operation, given, actor) : given;
  const detail = detailForReplacement(operation, { fromStart: arrivals.length > 1, renewsKey: isCase });
  const idempotencyKey = keepsKey ? operation.idempotencyKey : undefined;
  handOn(transaction.db, await transaction.db.writesOf(operation.id), transaction.db.peekId('operations'));
  await storeReplacements(transaction, arrivals, { operation, idempotencyKey }, { manual: false, detail });
}

export const moveBacklog: Command<'moveBacklog'> = {
  async apply(transaction, { from, to, gone, work, actor }) {
    const { db } = transaction;
    const [source, target] = [await findRoute(db, from), await findRoute(db, to)];
    // Until all of a key's records have moved, none may begin on either route.
    source.heldUntil = target.heldUntil = work && db.now + HOLD;
    if (gone) await succeed(db, target, source);

    const count = { moved: 0, deferred: 0 };
    await db.loadOperations(work?.map(({ id }) => id) ?? []);
    await db.loadWrites(work?.map(({ id }) => id) ?? []);
    await db.keyQueues.load(db.operations.all().map(keyQueueId));
    for (const { id, arrivals } of work ?? []) {
      const operation = db.operations.peek(id);
      const holdsKey = operation?.status === 'clarification' && operation.inKeyQueue;
      if (!operation || !(isBacklog(operation.status) || holdsKey)) continue;
      const head = await operationAt(db, (await keyQueueOf(db, operation))?.head ?? null);
      if (head?.status === 'running') count.deferred += 1;
      else {
        await move(transaction, operation, arrivals, actor);
        if (!holdsKey) count.moved += 1;
      }
    }
    return count;
  },
};
