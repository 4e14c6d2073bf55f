// Where what stays after an erasure may quote the erased records: replies, causes and notes.
import { unquote, unquoted } from '../../masking/quotes';
import type { ItemOf } from '../../model/cases/erasure';
import type { Operation } from '../../model/work/operations';
import type { Ledger } from '../../store/ledger/ledger';
import * as mappings from '../../store/ledger/mappings';

/** A route's last failure may quote the reply to any of its records. */
export function unquoteRoutes(ledger: Ledger, operations: Operation[]): void {
  for (const route of new Set(operations.map((operation) => ledger.routes.get(operation.route)))) {
    route.lastFailure &&= unquoted(route.lastFailure);
    if (route.outage) unquote(route.outage);
  }
}

/** Each record of a batch keeps the reply to all of it. */
export async function unquoteBatchMembers(ledger: Ledger, ids: number[]): Promise<void> {
  await ledger.attempts.loadBy('operation', ids);
  // Whoever finds a case in the ledger takes its route to be there too.
  await ledger.routes.load((await ledger.cases.loadBy('operation', ids)).map(({ route }) => route));
  const members = new Set(ids);
  for (const { operation, detail } of ledger.attempts.all()) {
    if (!members.has(operation) || !detail?.batch) continue;
    unquote(detail);
    if (detail.late) unquote(detail.late);
  }
  for (const { operation, detail } of ledger.cases.all()) if (members.has(operation)) unquote(detail);
}

export async function unquoteBulks(ledger: Ledger, items: ItemOf<'bulk'>[]): Promise<void> {
  for (const { id, note, cause } of items) {
    const bulk = await ledger.table(mappings.bulks).find(id);
    if (bulk && note && bulk.status !== 'running') bulk.actor = { ...bulk.actor, note: undefined };
    if (bulk && cause) unquote(bulk);
  }
}
