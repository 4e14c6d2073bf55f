// Recognises an arrival that has been stored before: by its place in a repeated attempt, or by its delivery id.
import type { Arrival } from '../model/arrivals';
import { scopedId } from '../model/ids';
import type { Operation } from '../model/work';
import type { Ledger } from '../store/ledger';

const childRowId = ({ route, placeInAttempt }: Arrival): string | null =>
  placeInAttempt === undefined ? null : scopedId(route, `step ${placeInAttempt}`);
const deliveryRowId = ({ route, delivery }: Arrival): string | null =>
  delivery === undefined ? null : scopedId(route, `id ${delivery}`);

export async function loadDeliveries(ledger: Ledger, arrivals: Arrival[]): Promise<void> {
  await ledger.deliveries.load(arrivals.flatMap((arrival) => [childRowId(arrival), deliveryRowId(arrival)]));
}

/** The operation that an earlier attempt of the same parent has made of this arrival. */
export async function findEarlierChild(ledger: Ledger, arrival: Arrival): Promise<number | undefined> {
  const id = childRowId(arrival);
  return id === null ? undefined : (await ledger.deliveries.find(id))?.operation;
}

/** The operation that came first with this delivery id, unless it is the one that the arrival replaces. */
export function firstDelivery(ledger: Ledger, arrival: Arrival, replaced: Operation | undefined): number | undefined {
  const first = ledger.deliveries.peek(deliveryRowId(arrival))?.operation;
  return first === replaced?.id ? undefined : first;
}

/** Makes the operation recognisable. The delivery id stays with the first to come with it. */
export function remember(ledger: Ledger, arrival: Arrival, { id: operation }: Operation, isDuplicate: boolean): void {
  for (const id of [childRowId(arrival), isDuplicate ? null : deliveryRowId(arrival)]) {
    if (id !== null) ledger.deliveries.put({ id, operation });
  }
}
