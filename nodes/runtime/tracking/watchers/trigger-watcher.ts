import type { Message } from '../../node-red';
import type { Invocation } from './invocation';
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
  private readonly topicOf = new WeakMap<Invocation, string>();

  protected override begin(msg: Message): Invocation | undefined {
    const { bytopic, topic: property, reset } = this.trigger;
    const topic = ((bytopic !== 'all' && this.valueAt(msg, property)) || '_none') as string;
    if (!('reset' in msg) && (reset === '' || String(msg.payload) !== reset)) {
      const invocation = super.begin(msg);
      if (invocation) this.topicOf.set(invocation, topic);
      return invocation;
    }
    // Calling off a watchdog loses nothing.
    for (const invocation of this.invocations) if (this.topicOf.get(invocation) === topic) this.release(invocation);
    return undefined;
  }

  protected override beforeDone(): void {}

  protected override afterDone(invocation: Invocation, error: Error | undefined): void {
    const { topics, loop, op2type } = this.trigger;
    const topic = this.topicOf.get(invocation) ?? '';
    const entry = topics[topic];
    // A watchdog waits for the next message, which a broker would not send while this one is held.
    const waits = !error && !invocation.state.traces[0]?.passive;
    const sendsAgain = (): boolean =>
      waits && !loop && op2type !== 'nul' && topics[topic] === entry && Boolean(entry?.tout);
    queueMicrotask(() => this.poll(invocation, sendsAgain, () => this.finish(invocation)));
  }
}
