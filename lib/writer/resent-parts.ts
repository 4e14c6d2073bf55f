// A resent record makes its children anew. Each takes the place in History of the one that it repeats.
import type { Arrival } from '../model/arrivals';
import { scopedId } from '../model/ids';
import { isResendable } from '../model/resend';
import { detailOf, isFinished, type Operation } from '../model/work';
import type { Ledger } from '../store/ledger';
import { familyOf } from './children';
import { operationAt } from './key-queues';
import { childrenOf } from './same-record';

/** Resending it would then send such a part twice. */
export async function hasUnfinishedParts(ledger: Ledger, operation: Operation): Promise<boolean> {
  for (let { ids } = await familyOf(ledger, operation); ids.length > 0;) {
    const children = await childrenOf(ledger, ids);
    if (children.some(({ status }) => !isFinished(status))) return true;
    ids = children.map(({ id }) => id);
  }
  return false;
}

const placeOf = ({ route, key }: Operation | Arrival): string => scopedId(route, key ?? '');

/** By the resent parent, for as long as one transaction has it loaded. */
const earlierParts = new WeakMap<Operation, Map<string, Operation[]>>();

async function partsBefore(ledger: Ledger, parent: Operation): Promise<Operation[]> {
  const earlier = await operationAt(ledger, (await familyOf(ledger, parent)).first.origin);
  const children = earlier ? await childrenOf(ledger, (await familyOf(ledger, earlier)).ids) : [];
  return children.filter(isResendable).sort((a, b) => b.id - a.id);
}

/** The child that a resent parent had before, on the arrival's route and with its key. Each is returned once. */
export async function takeEarlierPart(
  ledger: Ledger,
  parent: Operation,
  arrival: Arrival,
): Promise<Operation | undefined> {
  if (!detailOf(parent).resend) return undefined;
  let parts = earlierParts.get(parent);
  if (!parts) earlierParts.set(parent, (parts = Map.groupBy(await partsBefore(ledger, parent), placeOf)));
  return parts.get(placeOf(arrival))?.pop();
}
