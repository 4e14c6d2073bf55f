// Puts waiting work in order after a route's `key`, `version` or `order` has changed.
import { isDeferred } from '../../model/cases/cases';
import type { Reordering } from '../../model/protocol/commands';
import { countWaiting, isFinished, type Operation } from '../../model/work/operations';
import type { RouteState } from '../../model/work/routes';
import { saveKey } from '../../store/statements/key-history';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { loadPredecessors } from '../deploy/succession';
import { indexSearchValues } from '../operations/search-values';
import { noteChangedText } from '../text-index/stale';
import type { Command, Transaction } from '../transaction';
import { advance, keyQueueOf, leave } from './key-queues';
import { joinKeyQueue } from './newer-wins';

export function noteOrdering(db: UnitOfWork, route: RouteState): void {
  const { ordering } = route.policy;
  if (ordering === undefined || ordering === route.ordering) return;
  const hasWork = countWaiting(route.counts) + route.counts.clarification > 0;
  route.reordering = hasWork && ordering !== '' ? { after: 0, upTo: db.peekId('operations') - 1 } : undefined;
  route.ordering = ordering;
}

async function rejoin(
  transaction: Transaction,
  operation: Operation,
  { key, spelling, version }: Reordering['work'][number],
): Promise<void> {
  const { db } = transaction;
  const former = await keyQueueOf(db, operation);
  operation.version = version ?? null;
  const staysDeferred = operation.status === 'clarification' && isDeferred(db.cases.peek(operation.caseId));
  if (staysDeferred || (former && operation.key === key)) return;
  if (former) {
    await leave(db, former, operation);
    await advance(db, former, operation);
  }
  operation.key = key;
  operation.spelling = spelling ?? null;
  await saveKey(db.tx, operation);
  indexSearchValues(db, operation);
  noteChangedText(db, 'keys', operation);
  const item = db.cases.peek(operation.caseId);
  if (item) noteChangedText(db, 'causes', item);
  await joinKeyQueue(transaction, operation, key, { mayBeOld: true });
}

/** Returns the range that is left. A step that another instance has made, or that settings have overtaken, is void. */
export const reorder: Command<'reorder'> = {
  async apply(transaction, { route: id, ordering, after, last, work }) {
    const { db } = transaction;
    const route = await db.routes.find(id);
    if (route?.ordering !== ordering || route.reordering?.after !== after) return undefined;
    await loadPredecessors(db, [id]);
    await db.loadOperations(work.map((each) => each.id));
    for (const each of work) {
      const operation = db.operations.peek(each.id);
      if (operation && !isFinished(operation.status)) await rejoin(transaction, operation, each);
    }
    const { upTo } = route.reordering;
    return (route.reordering = last < upTo ? { after: last, upTo } : undefined);
  },
};
