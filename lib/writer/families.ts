// A family is the operations that share one stored record. It is kept or removed as a whole.
import { isFinished, type Operation } from '../model/work';
import { operationsBy } from '../store/history';
import type { Ledger } from '../store/ledger';
import type { RetentionHold } from '../store/tables';
import { keyQueueId } from './key-queues';

export interface Family extends RetentionHold {
  members: Operation[];
}

const idsOf = (operations: Operation[]): number[] => operations.map(({ id }) => id);
const wasReprocessed = ({ status, reason }: Operation): boolean => status === 'failed' && reason === 'reprocessed';

async function membersOf({ tx }: Ledger, bodies: number[]): Promise<Operation[]> {
  let members = await operationsBy(tx, 'id', bodies);
  for (let generation = members; generation.length > 0; members = members.concat(generation)) {
    generation = (await operationsBy(tx, 'parent', idsOf(generation))).filter(({ id, body }) => body !== id);
  }
  return members;
}

/** What Reprocess, or a move to another route, has made of each operation, and of that in turn. */
async function replacementsOf({ tx }: Ledger, operations: Operation[]): Promise<Map<number | null, Operation[]>> {
  const found = new Map<number, Operation>();
  for (let generation = operations; generation.length > 0;) {
    const next = await operationsBy(tx, 'origin', idsOf(generation.filter(wasReprocessed)));
    generation = next.filter(({ id }) => !found.has(id));
    for (const operation of generation) found.set(operation.id, operation);
  }
  return Map.groupBy(found.values(), ({ origin }) => origin);
}

/**
 * Says for each record which unfinished operation still needs it or, if none does, when the last need ended. It is
 * needed by its own operations; by their stand-ins, whose cases show the earlier ones; by their parents, which may
 * repeat a hand-over that only the stored step would recognise; and by the head of a line that runs through it.
 */
export async function judgeFamilies(ledger: Ledger, bodies: number[]): Promise<Family[]> {
  const members = await membersOf(ledger, bodies);
  const known = new Map<number | null, Operation>(members.map((operation) => [operation.id, operation]));
  const outside = new Set(members.flatMap(({ parent }) => (parent === null || known.has(parent) ? [] : parent)));
  for (const parent of await operationsBy(ledger.tx, 'id', [...outside])) known.set(parent.id, parent);
  const standIns = await replacementsOf(ledger, [...known.values()]);
  await ledger.keyQueues.load(members.filter(({ inLine }) => inLine).map(keyQueueId));

  const families = Map.groupBy(members, ({ body }) => body);
  return bodies.map((id) => {
    const family = families.get(id) ?? [];
    const concerned = new Set(family.flatMap((member) => [member, known.get(member.parent) ?? member]));
    let endedAt = 0;
    for (const operation of concerned) {
      if (!isFinished(operation.status)) return { id, members: family, endedAt: null, waitsFor: operation.id };
      endedAt = Math.max(endedAt, operation.updatedAt);
      for (const standIn of standIns.get(operation.id) ?? []) concerned.add(standIn);
    }
    const linked = family.find(({ inLine }) => inLine);
    const head = linked ? (ledger.keyQueues.peek(keyQueueId(linked))?.head ?? null) : null;
    return { id, members: family, endedAt: head === null ? endedAt : null, waitsFor: head };
  });
}
