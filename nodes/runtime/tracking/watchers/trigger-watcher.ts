import type { Message } from '../../node-red';
import type { Hold } from './hold';
import { NodeWatcher } from './node-watcher';

interface TriggerInternals {
  bytopic: string;
  topic: string;
  reset: string;
  loop?: boolean;
  op2type: string;
  /** A topic has an entry with a timer from its first message until its second is sent, or it is reset. */
  topics: Record<string, { tout?: unknown } | undefined>;
}

/** Node-RED's own Trigger node. It calls `done` before it sends, and sends its second message from a timer. */
export class TriggerWatcher extends NodeWatcher {
  private readonly trigger = this.node as unknown as TriggerInternals;
  private readonly topicOf = new WeakMap<Hold, string>();

  protected override begin(msg: Message): Hold | undefined {
    const { bytopic, topic: property, reset } = this.trigger;
    const topic = ((bytopic !== 'all' && this.valueAt(msg, property)) || '_none') as string;
    if (!('reset' in msg) && (reset === '' || String(msg.payload) !== reset)) {
      const hold = super.begin(msg);
      if (hold) this.topicOf.set(hold, topic);
      return hold;
    }
    // Calling off a watchdog loses nothing.
    for (const hold of this.holds) if (this.topicOf.get(hold) === topic) this.release(hold);
    return undefined;
  }

  protected override beforeDone(): void {}

  protected override afterDone(hold: Hold, error: Error | undefined): void {
    const { topics, loop, op2type } = this.trigger;
    const topic = this.topicOf.get(hold) ?? '';
    const entry = topics[topic];
    // A watchdog waits for the next message, which a broker would not send while this one is held.
    const waits = !error && !hold.state.traces[0]?.passive;
    const sendsAgain = (): boolean =>
      waits && !loop && op2type !== 'nul' && topics[topic] === entry && Boolean(entry?.tout);
    queueMicrotask(() => this.poll(hold, sendsAgain, () => this.finish(hold)));
  }
}
