// A flow may sort a batch between its Join and its call. The target's results then follow the request.
import { isJsonObject, isObject } from '../../../lib/model/objects';
import { foldKey } from '../../../lib/model/records/keys';
import { valueIn } from '../tracking/failures/json-replies';
import { AttemptTrace } from '../tracking/traces/attempt-trace';
import type { Trace } from '../tracking/traces/trace';

const DEEPEST = 3;

export const keyOf = (trace: Trace): string | null => (trace instanceof AttemptTrace ? trace.attempt.claim.key : null);

/** For each field of these items, its value in each. */
function columnsOf(items: unknown[], depth = 0): string[][] {
  const [first] = items;
  if (!isObject(first)) return [items.map((value) => foldKey(String(value).trim()))];
  if (!isJsonObject(first) || depth === DEEPEST) return [];
  const valuesAt = (name: string): unknown[] => items.map((item) => (isJsonObject(item) ? item[name] : undefined));
  return Object.keys(first).flatMap((name) => columnsOf(valuesAt(name), depth + 1));
}

function listsIn(value: unknown, depth = 0): unknown[][] {
  if (Array.isArray(value)) return [value];
  return isJsonObject(value) && depth < DEEPEST ? Object.values(value).flatMap((each) => listsIn(each, depth + 1)) : [];
}

/** The members in the order in which the request lists their business keys, if it does. */
export function inOrderSent(members: readonly Trace[], request: unknown): readonly Trace[] {
  const byKey = new Map(members.map((member) => [keyOf(member), member]));
  if (byKey.size < members.length) return members;
  const orders = listsIn(valueIn(request))
    .filter(({ length }) => length === members.length)
    .flatMap((list) => columnsOf(list))
    .map((keys) => [...new Set(keys)].flatMap((key) => byKey.get(key) ?? []))
    .filter(({ length }) => length === members.length);
  const isUnchanged = orders.some((order) => order.every((member, index) => member === members[index]));
  return isUnchanged ? members : (orders[0] ?? members);
}
