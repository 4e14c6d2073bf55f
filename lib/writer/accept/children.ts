// Recognises a child that an earlier attempt has stored, also one of an operation that Reprocess has since replaced.
import { problem, type Problem } from '../../model/problems/problem';
import type { Arrival, ChildName } from '../../model/protocol/arrivals';
import type { StoredRecord } from '../../model/records/record';
import { scopedId } from '../../model/work/ids';
import { sequenceOf, detailOf, isFinished, type Operation } from '../../model/work/operations';
import { decode } from '../../store/encoding';
import type { Delivery } from '../../store/tables';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { predecessorsOf } from '../deploy/succession';
import { operationAt } from '../ordering/key-queues';
import { childrenOf, hasContentOf } from './same-record';

/** The operation whose attempts store children, and those that it replaces. */
export interface Family {
  parent: Operation;
  first: Operation;
  ids: number[];
}

export async function familyOf(db: UnitOfWork, parent: Operation): Promise<Family> {
  const ids: number[] = [];
  for (let first = parent; ;) {
    ids.push(first.id);
    const earlier = await operationAt(db, first.origin);
    // A resend begins a family of its own. An operation that is being replaced ends only after its replacement is stored.
    if (!earlier || (isFinished(earlier.status) && earlier.reason !== 'reprocessed')) return { parent, first, ids };
    first = earlier;
  }
}

/** Marks a child that a Function has made, alone, of a fetched list. */
const SENT_ALONE = 'alone';

interface RowIds {
  own: string;
  aliases: string[];
  fetched: string | undefined;
  byKey: string | null;
  /** For a keyed part of a batch, which a retry may put together differently. */
  inAnyBatch: string | null;
  /** What a predecessor of its route, or format 1, may have called it. */
  former: string[];
}

function rowIds(db: UnitOfWork, { parent, first }: Family, route: string, child: ChildName): RowIds {
  const { name, aliases = [], fetched, byKey, batch, former } = child;
  const owner = batch?.idempotencyKey ?? first.id;
  const isOfFormat1 = first.sequence === null && !batch?.idempotencyKey;
  const formerOwners = isOfFormat1 ? [parent.idempotencyKey, first.idempotencyKey] : [];
  const idOf = (given: string): string => scopedId(route, `child ${owner} ${given}`);
  return {
    own: idOf(name),
    aliases: aliases.map(idOf),
    fetched: fetched && idOf(fetched),
    byKey: byKey ? scopedId(route, `key ${owner} ${byKey.name}`) : null,
    inAnyBatch: batch && byKey ? scopedId(route, `batch ${parent.route} ${name} ${byKey.name}`) : null,
    former: [
      ...predecessorsOf(db, route).map(({ id }) => scopedId(id, `child ${owner} ${name}`)),
      ...formerOwners.map((key) => scopedId(route, `step ${former.occurrence} ${key}${former.place}`)),
    ],
  };
}

export function childRowIds(db: UnitOfWork, family: Family, { route, child }: Arrival): (string | null)[] {
  const ids = child && rowIds(db, family, route, child);
  return ids ? [ids.own, ...ids.aliases, ids.byKey, ids.inAnyBatch, ...ids.former] : [];
}

async function sequencesOfBatch(db: UnitOfWork, { batch }: ChildName): Promise<string[]> {
  const ids = batch?.operations ?? [];
  await db.loadOperations(ids);
  return ids.flatMap((id) => db.operations.peek(id) ?? []).map((member) => String(sequenceOf(member)));
}

const storedBeforeEdit = new WeakMap<Operation, Map<string, number>>();

/** The child that was stored at a position before the parent's record was edited. */
async function childBeforeEdit(
  db: UnitOfWork,
  { parent, ids }: Family,
  route: string,
  record: string,
): Promise<number | undefined> {
  const placeOf = (on: string, text: string): string => scopedId(on, decode<StoredRecord>(text).position ?? '');
  let places = storedBeforeEdit.get(parent);
  if (!places) {
    storedBeforeEdit.set(parent, (places = new Map<string, number>()));
    const children = await childrenOf(
      db,
      ids.filter((id) => id < (detailOf(parent).editedAs ?? 0)),
    );
    await db.bodies.load(children.map(({ body }) => body));
    for (const child of children) places.set(placeOf(child.route, db.bodies.get(child.body).record), child.id);
  }
  return places.get(placeOf(route, record));
}

/** An alias stands for what a Function has sent. A later node may have made a record of another key of that. */
async function findByName(db: UnitOfWork, ids: RowIds, { key }: Arrival): Promise<Delivery | undefined> {
  const named = [ids.own, ...ids.former].map((id) => db.deliveries.peek(id)).find(Boolean);
  for (const alias of ids.aliases.flatMap((id) => db.deliveries.peek(id) ?? [])) {
    if ((await db.findOperation(alias.operation))?.key === (key ?? null)) return alias;
  }
  return named;
}

/** Returns the operation that the arrival repeats or, where that cannot be told, the cause of a case. */
export async function findEarlierChild(
  db: UnitOfWork,
  family: Family,
  arrival: Arrival,
  record: string,
): Promise<number | Problem | undefined> {
  const { route, child } = arrival;
  if (!child) return undefined;
  await db.deliveries.load(childRowIds(db, family, arrival));
  const ids = rowIds(db, family, route, child);
  const { editedAs = 0 } = detailOf(family.parent);
  const same = await findByName(db, ids, arrival);
  if (same) {
    if (ids.fetched && same.part === SENT_ALONE && !db.deliveries.peek(ids.fetched))
      return problem('flow', 'part-changed', { id: same.operation });
    const stored = same.operation < editedAs && !child.order ? await db.findOperation(same.operation) : undefined;
    if (!stored || (await hasContentOf(db, record, stored))) return same.operation;
    return problem('flow', 'sent-before-edit', { id: stored.id });
  }

  const inBatch = db.deliveries.peek(ids.inAnyBatch);
  const members = new Set(inBatch?.part?.split(' '));
  if (inBatch && (await sequencesOfBatch(db, child)).some((sequence) => members.has(sequence)))
    return inBatch.operation;
  const edited = editedAs > 0 ? await childBeforeEdit(db, family, route, record) : undefined;
  if (edited !== undefined) return problem('flow', 'sent-before-edit', { id: edited });

  const sameKey = db.deliveries.peek(ids.byKey);
  const [list, position] = sameKey?.part?.split(' ') ?? [];
  // In an unchanged list, a part with other content is another part.
  if (!sameKey || !child.byKey || list === child.order?.list) return undefined;
  // The same record has made the same list, so only something like a timestamp can differ.
  if (child.byKey.derived && position === child.byKey.position) return sameKey.operation;
  return problem('flow', 'part-changed', { id: sameKey.operation });
}

export async function rememberChild(
  db: UnitOfWork,
  family: Family,
  { route, child }: Arrival,
  operation: number,
): Promise<void> {
  if (!child) return;
  const { own, aliases, fetched, byKey, inAnyBatch } = rowIds(db, family, route, child);
  for (const id of [own, ...aliases]) db.deliveries.put({ id, operation, part: fetched ? SENT_ALONE : null });
  if (byKey !== null && !db.deliveries.peek(byKey)) {
    db.deliveries.put({ id: byKey, operation, part: `${child.order?.list} ${child.byKey?.position}` });
  }
  if (inAnyBatch !== null) {
    db.deliveries.put({ id: inAnyBatch, operation, part: (await sequencesOfBatch(db, child)).join(' ') });
  }
}
