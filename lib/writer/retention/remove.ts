// Takes finished operations out of the store, for retention and for erasure.
import { countWaiting, LANES, type Operation } from '../../model/work/operations';
import { countUnlisted } from '../../model/work/routes';
import { stepBodyId } from '../../model/work/steps';
import * as history from '../../store/statements/history';
import { removeEmptyPiles } from '../../store/statements/piles';
import { minuteOf, type UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { dropAlerts } from '../alerts/alerts';
import { noteRemovedText } from '../text-index/stale';

/** Takes them off the routes' counts and the chart. A run's counts say what it did, so they stay. */
async function uncount(db: UnitOfWork, removed: Operation[]): Promise<void> {
  for (const { route, status, listed } of removed) {
    db.routes.get(route).counts[status] -= 1;
    if (!listed) countUnlisted(db.routes.get(route), status, -1);
  }
  const alike = Map.groupBy(removed, ({ createdAt, status, route }) => `${minuteOf(createdAt)} ${status} ${route}`);
  const changes = [...alike.values()].map((group) => {
    const [{ createdAt, route, status }] = group as [Operation];
    const listed = group.filter((operation) => operation.listed).length;
    return { minute: minuteOf(createdAt), route, status, count: -group.length, listed: -listed };
  });
  await history.lowerTallies(db.tx, changes);
}

/** It works on the saved rows, so none of the operations may be in the unit of work. `bodies` are those that go with them. */
export async function removeOperations(db: UnitOfWork, removed: Operation[], bodies: number[]): Promise<void> {
  const ids = removed.map(({ id }) => id);
  const ofSteps = removed.filter(({ detail }) => detail !== null).map(stepBodyId);
  const cases = await history.removeRecords(db.tx, [...bodies, ...ofSteps], ids);
  await noteRemovedText(db, { cases, operations: ids });
  if (cases.length > 0) await removeEmptyPiles(db.tx);
  await dropAlerts(db, 'operation', ids);
  await db.routes.load(removed.map(({ route }) => route));
  await uncount(db, removed);

  for (const route of new Set(removed.map(({ route: id }) => db.routes.get(id)))) {
    // It may quote the reply to one of them.
    if (route.counts.retrying === 0) route.target.lastFailure = undefined;
    // A deleted route never claims again, so the queue entries of its closed backlog are removed here.
    for (const lane of countWaiting(route.counts) === 0 ? LANES : []) {
      if (route.lanes[lane] > 0) for (const id of await db.take(route, lane, removed.length)) db.release(id);
    }
  }
}
