// A session outlasts Node-RED's nodes, but Node-RED numbers and renews its subscriptions as if it did not.
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Client, Publication } from './client';

/** The highest subscription identifier of MQTT 5. */
const MAX_IDENTIFIER = 2 ** 28 - 1;
const MOST_REMEMBERED = 10_000;

interface Options {
  /** Retain as published. */
  rap?: boolean;
  properties?: { subscriptionIdentifier?: number };
}

interface Subscription {
  options: Options;
  /** Passes a message to the MQTT In node. */
  callback?: unknown;
}

/** What Node-RED's `mqtt-broker` node has for subscribing. */
export interface Subscriber {
  client?: Client;
  connected: boolean;
  /** By topic filter, then by the id of the MQTT In node. */
  subscriptions: Record<string, Record<string, Subscription>>;
  subscriptionIds: Record<string, number>;
  subscribe(filter: string | Subscription, options?: Options, callback?: unknown, node?: string): void;
}

const identifiers = new Map<string, number>();

/** Every message asks for those of all filters. */
export function identifierOf(filter: string): number {
  const identifier =
    identifiers.get(filter) ?? (createHash('sha256').update(filter).digest().readUInt32BE() % MAX_IDENTIFIER) + 1;
  if (identifiers.size < MOST_REMEMBERED) identifiers.set(filter, identifier);
  return identifier;
}

/**
 * MQTT In ignores a message whose identifier is not that of its subscription, and a queued message has the one from
 * when it was published. Node-RED counts them up, so they would change with a deploy, or pass to another topic.
 */
export function fixIdentifiers(broker: Subscriber): void {
  const inUse = broker.connected ? broker.subscriptionIds : {};
  broker.subscriptionIds = new Proxy(inUse, {
    get: (known, filter: string) => (Object.hasOwn(known, filter) ? known[filter] : identifierOf(filter)),
  });
}

/** Takes off an identifier that no node listens for, so that the topic alone decides who gets the message. */
export function addressed(broker: Subscriber, publication: Publication): Publication {
  const { packet } = publication;
  const identifier = packet.properties?.subscriptionIdentifier;
  if (identifier === undefined) return publication;
  const isAwaited = Object.values(broker.subscriptions)
    .flatMap((byNode) => Object.values(byNode))
    .some(({ callback, options }) => callback && options.properties?.subscriptionIdentifier === identifier);
  if (isAwaited) return publication;
  const properties = { ...packet.properties, subscriptionIdentifier: undefined };
  return { ...publication, packet: { ...packet, properties } };
}

/** After a reconnect, Node-RED would let the closed node send its former topic's messages, unseen. */
export function silence({ subscriptions }: Subscriber, node: string): void {
  for (const { [node]: subscription } of Object.values(subscriptions)) delete subscription?.callback;
}

/**
 * When an MQTT In node starts again, Node-RED takes its subscription for changed, and ends it before it makes it anew.
 * The broker would discard what is published in between. So Node-RED is made to forget a silenced one.
 */
export function keepSubscribed(broker: Subscriber): void {
  const subscribe = broker.subscribe.bind(broker);
  broker.subscribe = (filter, options, callback, node) => {
    if (typeof filter === 'string' && node) forgetEarlier(broker, filter, node, options);
    subscribe(filter, options, callback, node);
  };
}

function forgetEarlier({ subscriptions, client }: Subscriber, filter: string, node: string, options?: Options): void {
  const byNode = subscriptions[filter];
  const earlier = byNode?.[node];
  if (!earlier || earlier.callback) return;
  delete byNode[node];
  const isSame = isDeepStrictEqual({ ...earlier.options, properties: null }, { ...options, properties: null });
  // mqtt.js sends no SUBSCRIBE for a filter that it knows. One that is sent replaces the subscription without a gap.
  if (!isSame && Object.keys(byNode).length === 0) delete client?._resubscribeTopics[filter];
}
