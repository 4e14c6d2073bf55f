import type { Message } from '../../../node-red';
import { afterSwitch, shownBy, type Trial } from '../../failures/branches';
import { errorFailure } from '../../failures/failure';
import { partsOf, stateOf, UNTRACKED, type MessageState } from '../../message-state';
import { wayOf } from '../departure';
import type { Send } from '../intercept';
import type { Invocation } from '../invocation';
import { NodeWatcher } from '../node-watcher';
import type { Departure } from '../watched-node';
import { beginTrial, type Probe } from './trial';

interface SwitchInternals {
  rules: { t: string }[];
  previousValue: unknown;
}

const KINDS: Record<string, 'default' | 'pattern'> = { else: 'default', neq: 'default', regex: 'pattern' };

/**
 * A Switch takes no `done`, and where nothing matches it sends an empty list, which names no message. But it works
 * through its messages in order, so that list is for the oldest. To know which that is, untracked ones are held too.
 */
export class SwitchWatcher extends NodeWatcher {
  /** A Switch that needs the length of a sequence puts its parts aside until it has them all. */
  private readonly sequences = new Map<unknown, { count?: number; invocations: Invocation[] }>();
  /** In the order in which it works through them. */
  private readonly ready = new Set<Invocation | Probe>();
  private readonly trials = new WeakMap<Invocation, Trial>();
  private readonly internals = this.node as unknown as SwitchInternals;
  /** What the rule "previous value" must see, which a probe has changed. */
  private previousValue = this.internals.previousValue;

  override send(messages: unknown, original: Send): void {
    const ports = Array.isArray(messages) ? messages.flatMap((msg, port) => (msg ? port : [])) : [];
    if (this.answerProbe(ports)) return;
    this.previousValue = this.internals.previousValue;
    super.send(messages, original);
  }

  override error(error: unknown, msg: unknown, original: () => void): void {
    if (!this.answerProbe(undefined)) super.error(error, msg, original);
  }

  override sentFailed(carrier: { state: MessageState }, { invocation, port, wires }: Departure): void {
    const trial = invocation && this.trials.get(invocation);
    if (trial) carrier.state = afterSwitch(carrier.state, wayOf(this, carrier.state, wires), port, trial);
  }

  override warn(warning: unknown, original: () => void): void {
    if (this.answerProbe(undefined)) return;
    original();
    // It only warns when its expression fails, and drops the message.
    const { oldest } = this;
    oldest?.fail(errorFailure(warning, this.node));
    if (oldest) this.finish(oldest);
  }

  protected override begin(msg: Message): Invocation {
    const parts = partsOf(msg) as { id?: unknown; index?: number; count?: number } | undefined;
    const putAside = this.traits.waits && parts?.id !== undefined && parts.index !== undefined;
    const invocation = this.invocation(msg, stateOf(msg) ?? UNTRACKED, putAside);
    this.tryWithoutFailure(invocation);
    if (!putAside) {
      this.ready.add(invocation);
      return invocation;
    }
    const repeatRound = this.sequences.get(parts.id) ?? { invocations: [] };
    repeatRound.count = parts.count ?? repeatRound.count;
    this.sequences.set(parts.id, repeatRound);
    if (repeatRound.invocations.push(invocation) !== repeatRound.count) return invocation;
    this.sequences.delete(parts.id);
    for (const part of repeatRound.invocations) {
      part.setWaiting(false);
      this.ready.add(part);
    }
    return invocation;
  }

  protected override invocationFor(msg: Message): Invocation | undefined {
    if (stateOf(msg)) return super.invocationFor(msg);
    const { oldest } = this;
    return oldest?.state.traces.length === 0 ? oldest : undefined;
  }

  protected override afterSend(invocations: Set<Invocation>, messages: Message[] | undefined): void {
    const { oldest } = this;
    for (const invocation of messages || !oldest ? invocations : [oldest]) this.finish(invocation);
  }

  protected override release(invocation: Invocation): void {
    this.ready.delete(invocation);
    super.release(invocation);
  }

  private get oldest(): Invocation | undefined {
    const [first] = this.ready;
    return first && 'state' in first ? first : undefined;
  }

  /** The probes go in just before the message, and so are answered before it leaves. */
  private tryWithoutFailure(invocation: Invocation): void {
    const carried = shownBy(invocation.state);
    if (!carried) return;
    const { trial, probes } = beginTrial(
      this,
      invocation,
      carried,
      (port) => KINDS[this.internals.rules[port]?.t ?? ''],
    );
    this.trials.set(invocation, trial);
    for (const probe of probes) {
      this.ready.add(probe);
      this.interception.feed(probe.msg);
    }
  }

  /** Returns whether the node has been working on a probe. Without `ports`, its rules have failed on it. */
  private answerProbe(ports: number[] | undefined): boolean {
    const [first] = this.ready;
    if (!first || 'state' in first) return false;
    this.ready.delete(first);
    this.internals.previousValue = this.previousValue;
    if (ports) first.answer(ports);
    return true;
  }
}
