// A resent record makes its children anew. Each takes the place in History of the one that it repeats.
import { isResendable } from '../../model/cases/resend';
import type { Arrival } from '../../model/protocol/arrivals';
import { scopedId } from '../../model/work/ids';
import { detailOf, isFinished, type Operation } from '../../model/work/operations';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { familyOf } from '../accept/children';
import { childrenOf } from '../accept/same-record';
import { operationAt } from '../ordering/key-queues';

/** Resending it would then send such a part twice. */
export async function hasUnfinishedParts(db: UnitOfWork, operation: Operation): Promise<boolean> {
  for (let { ids } = await familyOf(db, operation); ids.length > 0;) {
    const children = await childrenOf(db, ids);
    if (children.some(({ status }) => !isFinished(status))) return true;
    ids = children.map(({ id }) => id);
  }
  return false;
}

const placeOf = ({ route, key }: Operation | Arrival): string => scopedId(route, key ?? '');

/** By the resent parent, for as long as one transaction has it loaded. */
const earlierParts = new WeakMap<Operation, Map<string, Operation[]>>();

async function partsBefore(db: UnitOfWork, parent: Operation): Promise<Operation[]> {
  const earlier = await operationAt(db, (await familyOf(db, parent)).first.origin);
  const children = earlier ? await childrenOf(db, (await familyOf(db, earlier)).ids) : [];
  return children.filter(isResendable).sort((a, b) => b.id - a.id);
}

/** The child that a resent parent had before, on the arrival's route and with its key. Each is returned once. */
export async function takeEarlierPart(
  db: UnitOfWork,
  parent: Operation,
  arrival: Arrival,
): Promise<Operation | undefined> {
  if (!detailOf(parent).resend) return undefined;
  let parts = earlierParts.get(parent);
  if (!parts) earlierParts.set(parent, (parts = Map.groupBy(await partsBefore(db, parent), placeOf)));
  return parts.get(placeOf(arrival))?.pop();
}
