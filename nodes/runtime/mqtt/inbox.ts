// One client's messages from their arrival to their acknowledgement. Both happen in the broker's order.
import { MIB } from '../../../lib/model/protocol/memory';
import { takeOver, type Client, type Controls, type Publication, type Receiver } from './client';

/** For a broker that sends without waiting for acknowledgements. Beyond it, the socket is not read. */
const MAX_BYTES = 32 * MIB;
/** Roughly what a message costs besides its payload, while it is in the flows. */
const OVERHEAD = 8192;

interface Entry {
  publication: Publication;
  status: 'waiting' | 'in-flows' | 'finished';
}

export interface Flows {
  /** Whether messages can be handed to the MQTT In nodes. */
  ready(): boolean;
  /** Passes the message to `emit`, and follows it. Resolves with false if a deploy has interrupted it. */
  deliver(publication: Publication, emit: Controls['emit']): Promise<boolean>;
}

const bytesOf = ({ publication }: Entry): number => publication.payload.length + OVERHEAD;

export class Inbox implements Receiver {
  private readonly controls: Controls;
  private readonly unfinished = new Set<Entry>();
  /** Of the present connection only. Over another, an id could name a different message. */
  private readonly unacknowledged = new Set<Entry>();
  /** What the broker sends again if the connection breaks. */
  private readonly byId = new Map<number | undefined, Entry>();
  private bytes = 0;
  private readOn: (() => void) | undefined;

  constructor(
    private readonly client: Client,
    private readonly flows: Flows,
  ) {
    this.controls = takeOver(client, this);
    client.on('close', () => this.disconnected());
    // A kept session's messages come before this event, in which Node-RED begins to listen.
    client.on('connect', () => this.deliverWaiting());
  }

  passing(publication: Publication): void {
    void this.flows.deliver(publication, (addressed) => this.controls.emit(addressed));
  }

  received(publication: Publication, readOn: () => void): void {
    const entry: Entry = this.earlierCopy(publication) ?? { publication, status: 'waiting' };
    this.byId.set(publication.packet.messageId, entry);
    this.unacknowledged.add(entry);
    if (entry.status === 'waiting' && !this.unfinished.has(entry)) {
      this.unfinished.add(entry);
      this.bytes += bytesOf(entry);
      if (this.flows.ready()) this.deliver(entry);
    }
    this.readOn = readOn;
    this.advance();
  }

  released(messageId: number | undefined): void {
    this.byId.delete(messageId);
  }

  /** Call it when the flows have become ready. */
  deliverWaiting(): void {
    for (const entry of this.unfinished) if (entry.status === 'waiting' && this.flows.ready()) this.deliver(entry);
  }

  private earlierCopy({ topic, payload, packet }: Publication): Entry | undefined {
    const entry = packet.dup ? this.byId.get(packet.messageId) : undefined;
    return entry?.publication.topic === topic && entry.publication.payload.equals(payload) ? entry : undefined;
  }

  private deliver(entry: Entry): void {
    entry.status = 'in-flows';
    void this.flows
      .deliver(entry.publication, (publication) => this.controls.emit(publication))
      .then((finished) => {
        entry.status = finished ? 'finished' : 'waiting';
        if (!finished) return this.deliverWaiting();
        this.unfinished.delete(entry);
        this.bytes -= bytesOf(entry);
        return this.advance();
      });
  }

  private advance(): void {
    for (const entry of this.unacknowledged) {
      if (entry.status !== 'finished' || !this.client.connected) break;
      this.unacknowledged.delete(entry);
      const { qos, messageId } = entry.publication.packet;
      if (qos === 1) this.released(messageId);
      this.controls.acknowledge(entry.publication);
    }
    if (this.bytes > MAX_BYTES) return;
    const { readOn } = this;
    this.readOn = undefined;
    readOn?.();
  }

  /** What was received still goes to the flows, since a broker that keeps no session will not send it again. */
  private disconnected(): void {
    this.unacknowledged.clear();
    this.readOn = undefined;
  }
}
