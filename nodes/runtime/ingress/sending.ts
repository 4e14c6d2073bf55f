// A flow may make several messages of one request before a dispatch or route gets them. They share its delivery id.
import { randomUUID } from 'node:crypto';
import { isObject } from '../../../lib/model/objects';
import { countOccurrence } from '../../../lib/model/protocol/arrivals';
import type { StoredRecord } from '../../../lib/model/records/record';
import type { Message } from '../node-red';
import { partsOf } from '../tracking/message-state';

const requests = new WeakMap<object, { id: string; counts: Map<string, number> }>();

/** Gives the record a position of its own among them, and returns what they have in common. */
export function placeInSending(record: StoredRecord, msg: Message, route: string): string | undefined {
  const { req } = msg;
  if (!isObject(req)) return record.position && `parts ${String(partsOf(msg)?.id)}`;
  const request = requests.get(req) ?? { id: randomUUID(), counts: new Map<string, number>() };
  requests.set(req, request);
  const earlier = countOccurrence(request.counts, route + (record.position ?? ''));
  if (earlier > 0) record.position = `${record.position ?? ''}+${earlier}`;
  return request.id;
}
