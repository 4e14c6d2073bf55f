// Whether a message that comes under a known delivery id is the record that came first.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Arrival } from '../model/arrivals';
import type { Operation, StoredRecord } from '../model/work';
import { decode, encode } from '../store/encoding';
import type { Ledger } from '../store/ledger';
import { operationAt } from './key-queues';

const payloadIn = (record: string): unknown => decode<StoredRecord>(record).payload;

/** A dispatch whose routes have made several records of it has no key of its own, and goes by theirs. */
const keysOf = ({ key, children = [] }: Arrival): string[] => (key === undefined ? children.flatMap(keysOf) : [key]);

async function storedKeysOf(ledger: Ledger, { id, key, route }: Operation): Promise<string[]> {
  if (key !== null) return [key];
  if ((await ledger.routes.find(route))?.kind !== 'dispatch') return [];
  await ledger.operations.loadBy('parent', [id]);
  const children = ledger.operations.all().filter(({ parent }) => parent === id);
  await ledger.routes.load(children.map((child) => child.route));
  await ledger.runs.load(children.map(({ run }) => run));
  await ledger.cases.load(children.map(({ caseId }) => caseId));
  return children.flatMap((child) => child.key ?? []);
}

/** Its keys or, without any, its content, in short. */
export function identityOf(arrival: Arrival, record: string): string {
  const keys = keysOf(arrival);
  return hash('sha256', encode(keys.length > 0 ? { keys } : [payloadIn(record)]), 'base64url').slice(0, 22);
}

/** A sender repeats a record as it first sent it, so the operations that `stored` replaces count too. */
export async function isSameRecord(
  ledger: Ledger,
  arrival: Arrival,
  record: string,
  stored: Operation,
): Promise<boolean> {
  const keys = keysOf(arrival);
  for (let each: Operation | undefined = stored; each; each = await operationAt(ledger, each.origin)) {
    const storedKeys = new Set(keys.length > 0 ? await storedKeysOf(ledger, each) : []);
    if (storedKeys.size > 0 && keys.every((key) => storedKeys.has(key))) return true;
    const body = await ledger.bodies.find(each.body);
    if (body && (body.record === record || isDeepStrictEqual(payloadIn(body.record), payloadIn(record)))) return true;
  }
  return false;
}
