// Whether a message that comes under a known delivery id is the record that came first.
import { isDeepStrictEqual } from 'node:util';
import { shortDigest } from '../../document/content-digest';
import type { Arrival } from '../../model/protocol/arrivals';
import { foldKey } from '../../model/records/keys';
import type { StoredRecord } from '../../model/records/record';
import type { Operation } from '../../model/work/operations';
import { decode, encode } from '../../store/encoding';
import type { UnitOfWork } from '../../store/unit-of-work/unit-of-work';
import { operationAt } from '../ordering/key-queues';

const payloadIn = (record: string): unknown => decode<StoredRecord>(record).payload;

export const digestOf = (record: string): string => shortDigest(encode([payloadIn(record)]));

/** A dispatch whose routes have made several records of it has no key of its own, and goes by theirs. */
const keysOf = ({ key, children = [] }: Arrival): string[] => (key === undefined ? children.flatMap(keysOf) : [key]);

export async function childrenOf(db: UnitOfWork, parents: number[]): Promise<Operation[]> {
  await db.operations.loadBy('parent', parents);
  const children = db.operations.all().filter(({ parent }) => parent !== null && parents.includes(parent));
  await db.routes.load(children.map(({ route }) => route));
  await db.runs.load(children.map(({ run }) => run));
  await db.cases.load(children.map(({ caseId }) => caseId));
  return children;
}

async function storedKeysOf(db: UnitOfWork, { id, key, route }: Operation): Promise<string[]> {
  if (key !== null) return [key];
  if (db.routes.get(route).kind !== 'dispatch') return [];
  return (await childrenOf(db, [id])).flatMap((child) => child.key ?? []);
}

export async function hasContentOf(db: UnitOfWork, record: string, { body: id }: Operation): Promise<boolean> {
  const body = await db.bodies.find(id);
  return body !== undefined && (body.record === record || isDeepStrictEqual(payloadIn(body.record), payloadIn(record)));
}

/**
 * A key says nothing where an order and its invoice go to different outputs, where one request has several records of
 * it, where it is the delivery id itself, or where the first was invalid and this one may be its correction.
 */
async function hasKeysOf(db: UnitOfWork, arrival: Arrival, stored: Operation): Promise<boolean> {
  const keys = keysOf(arrival);
  if (keys.length === 0 || (arrival.position && !arrival.hasUniqueKey)) return false;
  if (keys.every((key) => foldKey(key) === arrival.delivery)) return false;
  const wasInvalid = stored.attempts === 0 && (stored.status === 'clarification' || stored.reason === 'closed');
  const isElsewhere = stored.output !== null && arrival.rule !== undefined && arrival.rule.to !== stored.output;
  if ((wasInvalid && arrival.status !== 'clarification') || isElsewhere) return false;
  const storedKeys = new Set(await storedKeysOf(db, stored));
  return keys.every((key) => storedKeys.has(key));
}

/** A sender repeats a record as it first sent it, so the operations that `stored` replaces count too. */
export async function isSameRecord(
  db: UnitOfWork,
  arrival: Arrival,
  record: string,
  stored: Operation,
): Promise<boolean> {
  if (arrival.vouched) return true;
  for (let each: Operation | undefined = stored; each; each = await operationAt(db, each.origin)) {
    if ((await hasKeysOf(db, arrival, each)) || (await hasContentOf(db, record, each))) return true;
  }
  return false;
}
