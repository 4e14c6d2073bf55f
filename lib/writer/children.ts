// Recognises a child that an earlier attempt has stored, also one of an operation that Reprocess has since replaced.
import type { Arrival, ChildName } from '../model/arrivals';
import { scopedId } from '../model/ids';
import { problem, type Problem } from '../model/problem';
import type { Operation } from '../model/work';
import type { Ledger } from '../store/ledger';
import { operationAt } from './key-queues';

/** The operation whose attempts store children, and the first of those that it replaces. */
export interface Family {
  parent: Operation;
  first: Operation;
}

export async function familyOf(ledger: Ledger, parent: Operation): Promise<Family> {
  for (let first = parent; ;) {
    const earlier = await operationAt(ledger, first.origin);
    // A resend begins a family of its own.
    if (earlier?.reason !== 'reprocessed') return { parent, first };
    first = earlier;
  }
}

interface RowIds {
  own: string;
  byKey: string | null;
  /** What formats 1 and 2 may have called it. */
  former: string[];
}

function rowIds({ parent, first }: Family, route: string, { name, byKey, batch, former }: ChildName): RowIds {
  const owner = batch ?? first.id;
  const formerOwners = first.age !== null ? [] : batch ? [batch] : [parent.idempotencyKey, first.idempotencyKey];
  return {
    own: scopedId(route, `child ${owner} ${name}`),
    byKey: byKey ? scopedId(route, `key ${owner} ${byKey.name}`) : null,
    former: formerOwners.map((key) => scopedId(route, `step ${former.occurrence} ${key}${former.place}`)),
  };
}

export function childRowIds(family: Family, { route, child }: Arrival): (string | null)[] {
  const ids = child && rowIds(family, route, child);
  return ids ? [ids.own, ids.byKey, ...ids.former] : [];
}

/** Returns the operation that the arrival repeats or, where that cannot be told, the cause of a case. */
export async function findEarlierChild(
  ledger: Ledger,
  family: Family,
  arrival: Arrival,
): Promise<number | Problem | undefined> {
  const { route, child } = arrival;
  if (!child) return undefined;
  await ledger.deliveries.load(childRowIds(family, arrival));
  const ids = rowIds(family, route, child);
  const same = [ids.own, ...ids.former].map((id) => ledger.deliveries.peek(id)).find(Boolean);
  if (same) return same.operation;

  const sameKey = ledger.deliveries.peek(ids.byKey);
  const [list, position] = sameKey?.part?.split(' ') ?? [];
  // In an unchanged list, a part with other content is another part.
  if (!sameKey || !child.byKey || list === child.byKey.list) return undefined;
  // The same record has made the same list, so only something like a timestamp can differ.
  if (child.byKey.derived && position === child.byKey.position) return sameKey.operation;
  return problem('flow', 'part-changed', { id: sameKey.operation });
}

export function rememberChild(ledger: Ledger, family: Family, { route, child }: Arrival, operation: number): void {
  if (!child) return;
  const ids = rowIds(family, route, child);
  ledger.deliveries.put({ id: ids.own, operation, part: null });
  if (ids.byKey !== null && !ledger.deliveries.peek(ids.byKey)) {
    ledger.deliveries.put({ id: ids.byKey, operation, part: `${child.byKey?.list} ${child.byKey?.position}` });
  }
}
