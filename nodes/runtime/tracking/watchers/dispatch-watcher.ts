import type { FlowNode, Message } from '../../node-red';
import { afterSwitch, shownBy, type Trial } from '../failures/branches';
import type { MessageState } from '../message-state';
import { wayOf } from './departure';
import type { Hold } from './hold';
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
  private readonly trials = new WeakMap<Hold, Trial>();

  override sentFailed(carrier: { state: MessageState }, { hold, port, wires }: Departure): void {
    const trial = hold && this.trials.get(hold);
    if (trial) carrier.state = afterSwitch(carrier.state, wayOf(this, carrier.state, wires), port, trial);
  }

  protected override begin(msg: Message): Hold | undefined {
    const hold = super.begin(msg);
    const carried = hold && shownBy(hold.state);
    const forwarder = carried && forwarders.get(this.node);
    if (!hold || !carried || !forwarder) return hold;
    const { trial, probes } = beginTrial(this, hold, carried, (port) =>
      forwarder.isDefault(port) ? 'default' : undefined,
    );
    for (const probe of probes) probe.answer(forwarder.portsFor(probe.msg));
    this.trials.set(hold, trial);
    return hold;
  }
}
