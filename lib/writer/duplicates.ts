// Recognises a message that its sender has delivered before. A delivery id must never hide a different record.
import type { Arrival } from '../model/arrivals';
import { scopedId } from '../model/ids';
import { excerpt, problem, type Problem } from '../model/problem';
import { ageOf, detailOf, type Operation } from '../model/work';
import type { Ledger } from '../store/ledger';
import type { Source } from './create';
import { identityOf, isSameRecord } from './same-record';
import { predecessorsOf } from './succession';

export interface DeliveryCheck {
  /** The operation that it repeats. */
  original?: number;
  /** Another record has come under its id. */
  conflict?: Problem;
  /** The names under which to remember it. */
  names: string[];
}

const nameOf = ({ delivery, position = '' }: Arrival): string => `id ${delivery}${position}`;

export function deliveryRowIds(ledger: Ledger, arrival: Arrival): string[] {
  if (arrival.delivery === undefined) return [];
  const routes = [arrival.route, ...predecessorsOf(ledger, arrival.route).map(({ id }) => id)];
  return routes.map((route) => scopedId(route, nameOf(arrival)));
}

/** `since` is the id of the first operation that counts. */
async function findDelivered(
  ledger: Ledger,
  route: string,
  name: string,
  since: number,
): Promise<Operation | undefined> {
  for (const { id, upTo } of [{ id: route, upTo: Infinity }, ...predecessorsOf(ledger, route).toReversed()]) {
    const row = await ledger.deliveries.find(scopedId(id, name));
    const operation = row && (await ledger.findOperation(row.operation));
    if (operation && ageOf(operation) <= upTo && operation.id >= since) return operation;
  }
  return undefined;
}

/** `record` is the arrival's own, or the one that it shares with its parent. */
export async function checkDelivery(
  ledger: Ledger,
  arrival: Arrival,
  record: string,
  { age, reprocesses, detail = null }: Source,
): Promise<DeliveryCheck> {
  const { route, delivery, position, child } = arrival;
  const name = nameOf(arrival);
  const byIdentity = (): string => `record ${identityOf(arrival, record)} ${delivery}`;
  // What a person sends again is no repeat of its first sending.
  const since = detailOf({ detail }).resend?.operation ?? 0;
  const first = await findDelivered(ledger, route, name, since);
  // The records of one request may come in another order next time, so each is also remembered by what it is.
  if (!first || first === reprocesses?.operation) return { names: position ? [name, byIdentity()] : [name] };
  // Children of one message share its delivery id. `children.ts` has found that this one is new.
  if (child && position && ageOf(first) === age) return { names: [byIdentity()] };
  // A predecessor's operation that has been moved here is the arrival's own earlier form.
  const isOwn = (found: Operation): boolean =>
    found.route !== route && ageOf(found) === age && reprocesses !== undefined;
  if (isOwn(first)) return { names: [name] };
  if (await isSameRecord(ledger, arrival, record, first)) return { original: first.id, names: [] };

  const names = [byIdentity()];
  const again = await findDelivered(ledger, route, byIdentity(), since);
  if (again && again !== reprocesses?.operation && !isOwn(again)) return { original: again.id, names: [] };
  if (reprocesses) return { names };
  return {
    names,
    conflict: problem('data', 'delivery-id-reused', { value: excerpt(delivery ?? '', 60), id: first.id }),
  };
}

export function rememberDelivery(ledger: Ledger, route: string, { names }: DeliveryCheck, operation: number): void {
  for (const name of names) ledger.deliveries.put({ id: scopedId(route, name), operation, part: null });
}
