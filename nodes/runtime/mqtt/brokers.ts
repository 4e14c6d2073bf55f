// Gives an inbox to each connection whose MQTT In nodes lead to the store, and keeps the inboxes shut during a deploy.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { describe, problem } from '../../../lib/model/problem';
import type { FlowNode, Message, Red } from '../node-red';
import { labelOf } from '../tracking/failures/table';
import type { Tracker } from '../tracking/tracker';
import type { Graph } from '../wiring/graph';
import type { Client } from './client';
import { DeliveryTrace, PATIENCE } from '../tracking/delivery-trace';
import { Inbox } from './inbox';
import { addressed, fixIdentifiers, keepSubscribed, silence, type Subscriber } from './subscriptions';
import { waysToStore } from './ways-to-store';

/** How many milliseconds a stop or deploy waits for messages on their way to the store. */
const GRACE = 2000;

/** Node-RED's `mqtt-broker` node. */
interface Broker extends Subscriber {
  autoUnsubscribe: boolean;
  options: { clean?: boolean; protocolVersion?: number; properties?: { sessionExpiryInterval?: number } };
}

type MqttIn = FlowNode & { brokerConn?: Broker | null; qos?: number };

const keepsSession = ({ options, autoUnsubscribe }: Broker): boolean =>
  !options.clean &&
  !autoUnsubscribe &&
  (options.protocolVersion !== 5 || Boolean(options.properties?.sessionExpiryInterval));

export class Brokers {
  private ways = waysToStore(new Map());
  private readonly inputs = new Map<MqttIn, Broker>();
  private readonly adapted = new WeakSet<Broker>();
  private readonly inboxes = new WeakMap<Client, Inbox>();
  /** Those with a closed MQTT In node, whose messages nobody would get until the flows have started again. */
  private readonly incomplete = new Set<Broker>();
  private readonly paused = new Set<Inbox>();
  private readonly underWay = new Set<DeliveryTrace>();
  private isOpen = false;
  private openings = 0;

  constructor(
    private readonly RED: Red,
    private readonly tracker: Tracker,
    private readonly running: () => boolean,
  ) {}

  starting(graph: Graph): void {
    this.ways = waysToStore(graph);
  }

  /** A node shows its status just before it makes a client, which takes more than a turn to connect. */
  noteStatus(id: string): void {
    if (this.ways.inputs.has(id)) setImmediate(() => this.attach(id));
  }

  started(): void {
    for (const id of this.ways.inputs) this.attach(id);
    this.incomplete.clear();
  }

  resume(): void {
    this.isOpen = true;
    this.openings += 1;
    const paused = [...this.paused];
    this.paused.clear();
    for (const inbox of paused) inbox.deliverWaiting();
  }

  /** Resolves once the messages that are in the flows by then have been stored and acknowledged, or the grace has passed. */
  async pauseAfter(attemptsEnded: Promise<void>): Promise<void> {
    const { openings } = this;
    await attemptsEnded;
    if (this.openings !== openings) return;
    this.isOpen = false;
    if (this.underWay.size === 0) return;
    const calm = Promise.all([...this.underWay].map((trace) => trace.calm));
    await Promise.race([calm, sleep(GRACE, undefined, { ref: false })]);
    // The last message's acknowledgement follows its end, and must leave before Node-RED closes the connection.
    await nextTurn();
  }

  private attach(id: string): void {
    const node = this.RED.nodes.getNode(id) as unknown as MqttIn | null;
    const broker = node?.brokerConn;
    if (!node || !broker) return;
    if (!this.inputs.has(node)) this.add(node, broker);
    if (!this.adapted.has(broker)) this.adapt(broker);
    const { client } = broker;
    if (!client || this.inboxes.has(client)) return;
    const inbox: Inbox = new Inbox(client, {
      ready: () => {
        if (this.isOpen && !this.incomplete.has(broker)) return broker.connected && broker.client === client;
        this.paused.add(inbox);
        return false;
      },
      deliver: (publication, emit) => this.deliver(broker, () => emit(addressed(broker, publication))),
    });
    this.inboxes.set(client, inbox);
  }

  private adapt(broker: Broker): void {
    this.adapted.add(broker);
    fixIdentifiers(broker);
    keepSubscribed(broker);
  }

  private add(node: MqttIn, broker: Broker): void {
    this.inputs.set(node, broker);
    this.tracker.use(node);
    if (node.qos !== 0 && !keepsSession(broker)) node.warn(describe(problem('flow', 'mqtt-no-session')));
    node.on('close', () => {
      this.inputs.delete(node);
      this.incomplete.add(broker);
      silence(broker, node.id);
    });
  }

  private async deliver(broker: Broker, emit: () => void): Promise<boolean> {
    const inputs = [...this.inputs.keys()].filter(
      (node) => node.brokerConn === broker && this.ways.inputs.has(node.id),
    );
    const sent: [MqttIn, Message][] = [];
    const restorers = inputs.map((node) => {
      const { send } = node as { send: FlowNode['send'] };
      node.send = (msg) => void sent.push([node, msg as Message]);
      return () => (node.send = send);
    });
    try {
      emit();
    } finally {
      for (const restore of restorers) restore();
    }
    const ends = sent.map(([node, msg]) => this.follow(node, msg));
    return (await Promise.all(ends)).every(Boolean);
  }

  private follow(input: MqttIn, msg: Message): Promise<boolean> {
    const trace = new DeliveryTrace({
      running: this.running,
      leadsToStore: (node) => this.ways.includes(node),
      overdue: (node = input) =>
        input.warn(describe(problem('flow', 'mqtt-overdue', { node: labelOf(node), seconds: PATIENCE / 1000 }))),
    });
    this.underWay.add(trace);
    this.tracker.start(input, 0, trace, {}, msg);
    return trace.ended.finally(() => this.underWay.delete(trace));
  }
}
