// mqtt.js acknowledges a message as it hands it to Node-RED, and offers no way to put that off that does not also stop
// it reading: no ping would be answered, and each message would cost a commit. So the two are taken apart here.
import type { EventEmitter } from 'node:events';

export interface Packet {
  cmd: string;
  messageId?: number;
  qos?: number;
  dup?: boolean;
  retain?: boolean;
  /** A broker may send one copy for several subscriptions. */
  properties?: { subscriptionIdentifier?: number | number[] };
}

export interface Publication {
  topic: string;
  payload: Buffer;
  packet: Packet;
}

/** The parts of an mqtt.js client that are used. */
export interface Client extends EventEmitter {
  connected: boolean;
  options: { customHandleAcks(topic: string, payload: Buffer, packet: Packet, next: (code: number) => void): void };
  _resubscribeTopics: Record<string, unknown>;
  _nextId(): number;
  _sendPacket(packet: Packet, ...rest: unknown[]): void;
}

export interface Receiver {
  /** A message with QoS 0, which nothing holds back. */
  passing(publication: Publication): void;
  /** One with QoS 1 or 2. The client reads no further until `readOn` is called. */
  received(publication: Publication, readOn: () => void): void;
  /** The broker has finished with a QoS 2 message, and may use its id again. */
  released(messageId: number | undefined): void;
}

export interface Controls {
  /** Hands the message to the MQTT In nodes. */
  emit(publication: Publication): void;
  acknowledge(publication: Publication): void;
}

/**
 * From now on, the client neither emits nor acknowledges a message by itself. For QoS 2 it is PUBREC that waits,
 * since the broker discards the message then.
 */
export function takeOver(client: Client, receiver: Receiver): Controls {
  const [emit, send] = [client.emit.bind(client), client._sendPacket.bind(client)];
  const taken = new WeakSet<Packet>();
  client.options.customHandleAcks = (topic, payload, packet, next) => {
    taken.add(packet);
    receiver.received({ topic, payload, packet }, () => next(0));
  };
  client.emit = (event: string, ...rest: unknown[]) => {
    if (event !== 'message') return emit(event, ...rest);
    const [topic, payload, packet] = rest as [string, Buffer, Packet];
    if (packet.qos) return taken.has(packet) || emit(event, ...rest);
    receiver.passing({ topic, payload, packet });
    return true;
  };
  client._sendPacket = (packet, ...rest) => {
    if (packet.cmd === 'pubcomp') receiver.released(packet.messageId);
    if (packet.cmd === 'puback' || packet.cmd === 'pubrec') (rest[0] as (() => void) | undefined)?.();
    else send(packet, ...rest);
  };
  return {
    emit: ({ topic, payload, packet }) => void emit('message', topic, payload, packet),
    acknowledge: ({ packet: { qos, messageId } }) => send({ cmd: qos === 2 ? 'pubrec' : 'puback', messageId }),
  };
}
