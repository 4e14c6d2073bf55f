// Gives each of an attempt's several messages an idempotency key of its own, which is the same on every retry.
import { countOccurrence } from '../../../lib/model/arrivals';
import { derivedKey } from '../../../lib/model/idempotency';
import { isObject } from '../../../lib/model/objects';
import type { Message } from '../node-red';
import type { Wiring } from '../wiring/wiring';
import type { AttemptTrace } from './attempt-trace';
import { ignoresFailure } from './failures/remedies';
import type { MessageState } from './message-state';
import { contentOf, digestOf } from './parts';

/** A key, and the one that the message had before it became one of several. */
export interface KeyScope {
  key: string;
  outer?: KeyScope;
  /** The node that has made it one of several, and all that this has made of the one message. */
  node?: string;
  siblings?: Siblings;
  /** What its content is known by. */
  name?: string;
  /** Its list was made before any call. */
  derived?: boolean;
}

export interface Siblings {
  count: number;
  /** How many of them have had each content. */
  seen?: Map<string, number>;
}

/** For a message that a node sends by these wires, and that has no siblings. */
export const sendingBy = (node: string, wires: string[]): Sending | undefined =>
  wires.length < 2
    ? undefined
    : { node, siblings: { count: 1 }, branches: { count: 0 }, wires, wiresUsed: () => wires };

/** How a message has left its node. The next node looks at it, by when the sender has sent whatever goes with it. */
export interface Sending {
  node: string;
  /** Those that have left by the same port. */
  siblings: Siblings;
  /** Counts the branches that the node has sent the message to. */
  branches: Siblings;
  /** It is a `part` of a Split, however short its list; or it begins a `round` of a loop, or takes its `exit`. */
  place?: 'part' | 'round' | 'exit';
  /** The wires by which the node has sent anything for the same message, and all that it has. */
  wiresUsed: () => string[];
  wires: string[];
  /** The message that a Function got. */
  given?: Message;
  /** Whether a Function, which has sent only this one so far, is making several. */
  isFirstOfMore?: (msg: Message) => boolean;
  /** All wires of a port get the one item. */
  scope?: KeyScope;
}

/** A time or a decimal is one word, so that a piece of it is not found by chance. */
const WORD = /[\p{L}\p{N}]+(?:[.-][\p{L}\p{N}]+|(?<=\d):\d+)*/gu;
const DEEPEST = 64;

const wordsIn = (text: string): string[] => text.match(WORD) ?? [];

const wordsOfRecords = new WeakMap<AttemptTrace, Set<string>>();

function valuesIn(content: unknown, depth = 0): string[] {
  if (!isObject(content)) return content === undefined ? [] : [String(content as string)];
  if (Buffer.isBuffer(content) || depth === DEEPEST) return [];
  return Object.values(content).flatMap((value) => valuesIn(value, depth + 1));
}

/**
 * An item is known by its content, since a retry may fetch a shorter list and an edit may remove a line. Before any call,
 * the values that it has from the record are enough, so that a timestamp or a random id changes nothing.
 */
function identify(content: unknown, derived: boolean, attempts: AttemptTrace[]): string {
  const [trace, other] = attempts;
  if (!trace || other || !derived) return digestOf(content);
  let words = wordsOfRecords.get(trace);
  if (!words) wordsOfRecords.set(trace, (words = new Set(wordsIn(trace.attempt.claim.record))));
  const isKnown = (value: string): boolean => wordsIn(value).every((word) => words.has(word));
  const known = valuesIn(content).filter((value) => wordsIn(value).length > 0 && isKnown(value));
  return digestOf(known.length > 0 ? known : content);
}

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
  /** If it has the content of the round before, it is another try of that. */
  mayBeRetry?: boolean;
}

function asItem(
  scope: KeyScope,
  { node, siblings, content, isDerived, mayBeRetry }: Item,
  attempts: AttemptTrace[],
): KeyScope {
  const before = roundBefore(scope, node);
  const { outer = scope, derived = isDerived } = before ?? {};
  const name = identify(content, derived, attempts);
  if (mayBeRetry && name === before?.name) return scope;
  const earlier = countOccurrence((siblings.seen ??= before?.siblings?.seen ?? new Map()), name);
  return { key: derivedKey(`${outer.key} item ${name} ${earlier}`), outer, node, siblings, name, derived };
}

function itemScope(
  state: MessageState,
  scope: KeyScope,
  sending: Sending,
  msg: Message,
  attempts: AttemptTrace[],
): KeyScope {
  const { node, siblings, place, given } = sending;
  const isDerived = !state.lastCall;
  if (place === 'part' || siblings.count > 1 || sending.isFirstOfMore?.(msg))
    return asItem(scope, { node, siblings, content: [contentOf(msg, given), msg.url], isDerived }, attempts);
  const before = place && roundBefore(scope, node);
  const hasFailed = state.lastCall?.hasFailed === true;
  // A loop that only failures take has no items.
  if (place !== 'round' || (hasFailed && !before)) return before?.outer ?? scope;
  const content = [msg.payload, msg.topic, msg.url];
  return asItem(
    scope,
    { node, siblings, content, isDerived, mayBeRetry: hasFailed && !ignoresFailure(state) },
    attempts,
  );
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
  return { key, outer: scope, siblings: branches };
}

/** Puts the key into `msg.dispatch`, and into each header that the flow has set to an earlier key of the attempt. */
export function showKey(msg: Message, { key }: KeyScope, attempts: AttemptTrace[]): void {
  const isOurs = (value: unknown): boolean => value !== key && attempts.some(({ keys }) => keys.has(value));
  const { dispatch, headers } = msg;
  for (const { keys } of attempts) keys.add(key);
  if (isObject(dispatch) && isOurs(dispatch.idempotencyKey))
    Reflect.set(msg, 'dispatch', { ...dispatch, idempotencyKey: key });
  if (!isObject(headers) || !Object.values(headers).some(isOurs)) return;
  const renewed = Object.entries(headers).map(([name, value]) => [name, isOurs(value) ? key : value]);
  Reflect.set(msg, 'headers', Object.fromEntries(renewed));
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
  const item = { node: site, siblings: { count: Infinity }, content: [msg.payload, msg.url], isDerived };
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
  return keys.length > 1 ? { key: derivedKey(keys.sort().join()) } : scopes[0];
}
