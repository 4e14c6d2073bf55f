// Tells a retained value that the broker sends because of a subscription from a message that has just been published.
// The retain flag shows that, unless a subscription of MQTT 5 keeps the publisher's flag, as Node-RED's do by default.
import type { Occasion } from '../../../lib/model/protocol/mqtt-topics';
import type { Client, Packet, Publication } from './client';
import { identifierOf, type Subscriber } from './subscriptions';

/** Retain handling: send no retained values. */
const NO_RETAINED = 2;

interface SubscribePacket extends Packet {
  subscriptions: { topic: string; rap?: boolean; rh?: number }[];
}

/** No filter has a NUL in it. */
const replayIdentifierOf = (filter: string): number => identifierOf(`${filter}\0`);

/**
 * Makes such a subscription in two steps. The first fetches the retained values under an identifier of its own, and the
 * second replaces it without a gap. mqtt.js ignores the answer to the first.
 */
export function markReplays(client: Client): void {
  const send = client._sendPacket.bind(client);
  client._sendPacket = (packet, ...rest) => {
    if (packet.cmd !== 'subscribe' || !packet.properties?.subscriptionIdentifier) return send(packet, ...rest);
    const subscriptions = (packet as SubscribePacket).subscriptions.map((subscription) => {
      const { topic, rap, rh } = subscription;
      if (!rap || rh === NO_RETAINED) return subscription;
      const properties = { ...packet.properties, subscriptionIdentifier: replayIdentifierOf(topic) };
      send({ ...packet, messageId: client._nextId(), subscriptions: [subscription], properties } as SubscribePacket);
      return { ...subscription, rh: NO_RETAINED };
    });
    send({ ...packet, subscriptions } as SubscribePacket, ...rest);
  };
}

/** Gives a message from such a first step the identifier for which its nodes listen. */
export function unmarked(broker: Subscriber, publication: Publication): Publication | undefined {
  const { packet } = publication;
  const identifier = packet.properties?.subscriptionIdentifier;
  const filters = identifier === undefined ? [] : Object.keys(broker.subscriptions);
  const filter = filters.find((each) => replayIdentifierOf(each) === identifier);
  if (filter === undefined) return undefined;
  const properties = { ...packet.properties, subscriptionIdentifier: broker.subscriptionIds[filter] };
  return { ...publication, packet: { ...packet, properties } };
}

/** `isMarked`: it has come under the identifier of a first step. */
export function occasionOf(broker: Subscriber, input: string, { packet }: Publication, isMarked: boolean): Occasion {
  // The nodes that have one filter share one subscription.
  const keepsFlag = Object.values(broker.subscriptions).some(
    (byNode) => input in byNode && Object.values(byNode).some(({ options }) => options.rap),
  );
  if (!packet.retain) return keepsFlag ? 'passing' : 'live';
  return keepsFlag && !isMarked ? 'retained' : 'replay';
}
