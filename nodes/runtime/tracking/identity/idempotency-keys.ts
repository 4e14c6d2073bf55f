// Gives each of an attempt's several messages an idempotency key of its own, which is the same on every retry.
import { isJsonObject } from '../../../../lib/model/objects';
import { countOccurrence } from '../../../../lib/model/protocol/arrivals';
import { derivedKey } from '../../../../lib/model/work/idempotency';
import type { Message } from '../../node-red';
import type { Wiring } from '../../wiring/wiring';
import { ignoresFailure } from '../failures/remedies';
import type { MessageState } from '../message-state';
import type { AttemptTrace } from '../traces/attempt-trace';
import { identify } from './item-names';
import type { KeyScope, Sending, Siblings } from './key-scope';
import { contentOf, digestOf } from './parts';

/** For a message that a node sends by these wires, and that has no siblings. */
export const sendingBy = (node: string, wires: string[]): Sending | undefined =>
  wires.length < 2
    ? undefined
    : { node, siblings: { count: 1 }, branches: { count: 0 }, wires, wiresUsed: () => wires };

/** In a loop, an item takes the place of the one that the node has made in the round before. */
function roundBefore(scope: KeyScope, node: string): KeyScope | undefined {
  for (let each: KeyScope | undefined = scope; each; each = each.outer) if (each.node === node) return each;
  return undefined;
}

interface Item {
  node: string;
  siblings: Siblings;
  content: unknown;
  isDerived: boolean;
  repliedAt: number | undefined;
  /** If it has the content of the round before, it is another try of that. */
  mayBeRetry?: boolean;
}

function asItem(
  scope: KeyScope,
  { node, siblings, content, isDerived, repliedAt = Infinity, mayBeRetry }: Item,
  attempts: AttemptTrace[],
): KeyScope {
  const before = roundBefore(scope, node);
  const { outer = scope, derived = isDerived } = before ?? {};
  const name = identify(content, derived, repliedAt, attempts);
  if (mayBeRetry && name === before?.name) return scope;
  const earlier = countOccurrence((siblings.seen ??= before?.siblings?.seen ?? new Map()), name);
  const item = `${outer.item ?? ''}/${name}.${earlier}`;
  return { key: derivedKey(`${outer.key} item ${name} ${earlier}`), item, outer, node, siblings, name, derived };
}

function itemScope(
  state: MessageState,
  scope: KeyScope,
  sending: Sending,
  msg: Message,
  attempts: AttemptTrace[],
): KeyScope {
  const { node, siblings, place, given } = sending;
  const item = { node, siblings, isDerived: !state.lastCall, repliedAt: state.lastCall?.repliedAt };
  if (place === 'part' || siblings.count > 1 || sending.isFirstOfMore?.(msg))
    return asItem(scope, { ...item, content: [contentOf(msg, given), msg.url] }, attempts);
  const before = place && roundBefore(scope, node);
  const hasFailed = state.lastCall?.hasFailed === true;
  // A loop that only failures take has no items.
  if (place !== 'round' || (hasFailed && !before)) return before?.outer ?? scope;
  const content = [msg.payload, msg.topic, msg.url];
  return asItem(scope, { ...item, content, mayBeRetry: hasFailed && !ignoresFailure(state) }, attempts);
}

/** Only branches that make calls count, and the first keeps the key. So a Debug node that is added changes none. */
function branchScope(
  scope: KeyScope,
  { wires, wiresUsed, branches }: Sending,
  taken: string,
  wiring: Wiring,
): KeyScope {
  const calling = wires.length > 1 ? wiresUsed().filter((wire) => wiring.leadsToCall(wire)) : [];
  if (calling.length < 2 || !calling.includes(taken)) return scope;
  branches.count = calling.length;
  const place = wires.filter((wire) => wiring.leadsToCall(wire)).indexOf(taken);
  const key = taken === calling[0] ? scope.key : derivedKey(`${scope.key} branch ${place}`);
  return { key, item: scope.item, outer: scope, siblings: branches };
}

const UUIDS = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
/** In a payload, a field of another name may refer to the whole, as an order's lines do to their order. */
const KEY_FIELD = /idempoten|request[-_]?id/i;

/** Puts the key into `msg.dispatch`, and wherever the flow has put an earlier key of the attempt for the target. */
export function showKey(msg: Message, { key }: KeyScope, attempts: AttemptTrace[]): void {
  const isOurs = (value: unknown): boolean => attempts.some(({ keys }) => keys.has(value));
  function renew(property: string, isForKey: (name: string) => boolean): void {
    const fields = msg[property];
    if (!isJsonObject(fields)) return;
    const changes = Object.keys(fields).flatMap((name) => {
      const value = isForKey(name) && fields[name];
      const renewed =
        typeof value === 'string' ? value.replace(UUIDS, (found) => (isOurs(found) ? key : found)) : value;
      return renewed === value ? [] : [[name, renewed]];
    });
    if (changes.length > 0) Reflect.set(msg, property, { ...fields, ...Object.fromEntries(changes) });
  }
  for (const { keys } of attempts) keys.add(key);
  renew('dispatch', (name) => name === 'idempotencyKey');
  renew('headers', () => true);
  if (!Buffer.isBuffer(msg.payload)) renew('payload', (name) => KEY_FIELD.test(name));
}

/** The state of a message that arrives at `node`. */
export function withOwnKey(
  state: MessageState,
  msg: Message,
  node: string,
  attempts: AttemptTrace[],
  wiring: Wiring,
): MessageState {
  const { key: scope, sending } = state;
  if (!scope || !sending) return state;
  sending.scope ??= itemScope(state, scope, sending, msg, attempts);
  const key = branchScope(sending.scope, sending, node, wiring);
  if (key.key !== scope.key) showKey(msg, key, attempts);
  return { ...state, key, sending: undefined };
}

/** For a message that comes back to a call with the next item, and has got no key of its own for that on the way. */
export function withKeyOfRound(
  state: MessageState,
  msg: Message,
  site: string,
  attempts: AttemptTrace[],
): MessageState {
  if (!state.key) return state;
  const isDerived = state.visits?.[0]?.site === site;
  const item = {
    node: site,
    siblings: { count: Infinity },
    content: [msg.payload, msg.url],
    isDerived,
    repliedAt: state.lastCall?.repliedAt,
  };
  const key = asItem(state.key, item, attempts);
  showKey(msg, key, attempts);
  return { ...state, key };
}

/** A Join of a whole list undoes its Split. Any other group has a key that is the same only for the same members. */
export function joinedKey(members: KeyScope[]): KeyScope | undefined {
  let scopes = [...new Set(members)];
  do {
    const lists = Map.groupBy(scopes, ({ siblings }) => siblings);
    const isWhole = ({ siblings }: KeyScope): boolean =>
      (lists.get(siblings)?.length ?? 0) >= (siblings?.count ?? Infinity);
    if (!scopes.some(isWhole)) break;
    scopes = [...new Set(scopes.map((scope) => (isWhole(scope) && scope.outer) || scope))];
  } while (scopes.length > 1);
  const keys = [...new Set(scopes.map(({ key }) => key))];
  if (keys.length < 2) return scopes[0];
  const items = [...new Set(scopes.map(({ item }) => item))];
  return {
    key: derivedKey(keys.sort().join()),
    item: items.length > 1 ? digestOf(items.map(String).sort()) : items[0],
  };
}
