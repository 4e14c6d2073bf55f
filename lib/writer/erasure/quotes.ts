// Where what stays after an erasure may quote the erased records: replies, causes and notes.
import { unquote, unquoted } from '../../masking/quotes';
import type { ItemOf } from '../../model/cases/erasure';
import type { Operation } from '../../model/work/operations';
import * as mappings from '../../store/unit-of-work/mappings';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { noteRemovedText } from '../text-index/stale';

/** A route's last failure may quote the reply to any of its records. */
export function unquoteRoutes(db: UnitOfWork, operations: Operation[]): void {
  for (const route of new Set(operations.map((operation) => db.routes.get(operation.route)))) {
    route.target.lastFailure &&= unquoted(route.target.lastFailure);
    if (route.target.outage) unquote(route.target.outage);
  }
}

/** Each record of a batch keeps the reply to all of it. */
export async function unquoteBatchMembers(db: UnitOfWork, ids: number[]): Promise<void> {
  await db.attempts.loadBy('operation', ids);
  // Whoever finds a case in the unit of work takes its route to be there too.
  await db.routes.load((await db.cases.loadBy('operation', ids)).map(({ route }) => route));
  const members = new Set(ids);
  for (const { operation, detail } of db.attempts.all()) {
    if (!members.has(operation) || !detail?.batch) continue;
    unquote(detail);
    if (detail.late) unquote(detail.late);
  }
  await db.loadWrites(ids);
  for (const write of db.writes.all()) {
    if (!members.has(write.operation) || !(write.status === 'shared' || write.state.alias || write.state.batch?.shared))
      continue;
    Object.assign(write, { request: null, reply: null }).state.wanted = undefined;
  }
  const cases = db.cases.all().filter(({ operation }) => members.has(operation));
  for (const { detail } of cases) unquote(detail);
  await noteRemovedText(db, { cases: cases.map(({ id }) => id), operations: [] });
}

export async function unquoteBulks(db: UnitOfWork, items: ItemOf<'bulk'>[]): Promise<void> {
  for (const { id, note, cause } of items) {
    const bulk = await db.table(mappings.bulks).find(id);
    if (bulk && note && bulk.status !== 'running') bulk.actor = { ...bulk.actor, note: undefined };
    if (bulk && cause) unquote(bulk);
  }
}
