import type { FlowNode, Message } from '../../node-red';
import { afterSwitch, shownBy, type Trial } from '../failures/branches';
import type { MessageState } from '../message-state';
import { wayOf } from './departure';
import type { Invocation } from './invocation';
import { NodeWatcher } from './node-watcher';
import { beginTrial } from './switch/trial';
import type { Departure } from './watched-node';

export interface Forwarder {
  portsFor(msg: Message): number[];
  /** Whether a rule without conditions leads there. */
  isDefault(port: number): boolean;
}

export const forwarders = new WeakMap<FlowNode, Forwarder>();

/** A dispatch that forwards branches on a failure as a Switch does. */
export class DispatchWatcher extends NodeWatcher {
  private readonly trials = new WeakMap<Invocation, Trial>();

  override sentFailed(carrier: { state: MessageState }, { invocation, port, wires }: Departure): void {
    const trial = invocation && this.trials.get(invocation);
    if (trial) carrier.state = afterSwitch(carrier.state, wayOf(this, carrier.state, wires), port, trial);
  }

  protected override begin(msg: Message): Invocation | undefined {
    const invocation = super.begin(msg);
    const carried = invocation && shownBy(invocation.state);
    const forwarder = carried && forwarders.get(this.node);
    if (!invocation || !carried || !forwarder) return invocation;
    const { trial, probes } = beginTrial(this, invocation, carried, (port) =>
      forwarder.isDefault(port) ? 'default' : undefined,
    );
    for (const probe of probes) probe.answer(forwarder.portsFor(probe.msg));
    this.trials.set(invocation, trial);
    return invocation;
  }
}
