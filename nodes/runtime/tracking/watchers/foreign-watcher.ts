import { problem } from '../../../../lib/model/problems/problem';
import type { Message } from '../../node-red';
import { carrierOf } from '../message-state';
import type { Invocation } from './invocation';
import { NodeWatcher } from './node-watcher';
import { GRACE, running } from './running';

/** How many milliseconds a node that takes `done` may work without any sign, until it is known to call that. */
const PATIENCE = 10_000;
const MOST_UNCONFIRMED = 100;

/**
 * Another package's node. It has finished with a message when it calls `done`; if it never does, when it sends; and if
 * it does neither, when its handler returns. Its first message shows which it does.
 */
export class ForeignWatcher extends NodeWatcher {
  /** Undefined until it has been seen to, or has let the grace pass. */
  private callsDone: boolean | undefined;
  private sends: boolean | undefined;
  /** The latest messages for which it has given no sign, and when they were let go. It may still be working on them. */
  private unconfirmed: { invocation: Invocation; at: number }[] = [];
  private readonly letGoAt = new WeakMap<Invocation, number>();

  private get awaitsDone(): boolean {
    return this.callsDone ?? this.interception.takesDone;
  }

  protected override run(invocation: Invocation | null, handle: () => void): void {
    if (this.callsDone) handle();
    else running.run(invocation, handle);
  }

  protected override afterReturn(invocation: Invocation): void {
    const hasOutputs = this.node.wires.length > 0;
    // On the way to an end, the attempt has nothing to gain by giving up on the node.
    if (this.callsDone || invocation.sent || (hasOutputs && this.leadsToEnd(invocation))) return;
    if (this.awaitsDone) {
      const patience = Math.min(PATIENCE, ...invocation.state.traces.map(({ timeLeft }) => timeLeft / 2));
      this.letGoAfter(patience, invocation, () => (this.callsDone ??= false));
    } else if (!hasOutputs || this.sends === false) this.letGo(invocation);
    else this.letGoAfter(GRACE, invocation, () => (this.sends ??= false));
  }

  protected override afterSend(invocations: Set<Invocation>, messages: Message[] | undefined): void {
    if (invocations.size === 0 && this.current === undefined && messages?.some((msg) => !carrierOf(msg))) {
      for (const invocation of this.invocations) invocation.remark = problem('flow', 'sent-untracked');
    }
    for (const invocation of invocations) {
      this.sends = true;
      if (!this.awaitsDone) this.finish(invocation);
      else if (!this.callsDone) this.letGoAfter(GRACE, invocation, () => (this.callsDone ??= false));
    }
  }

  protected override afterDone(invocation: Invocation, error: Error | undefined): void {
    if (!error && (invocation.sent || this.node.wires.length === 0)) this.callsDone = true;
    this.finish(invocation);
  }

  /** An error without a message is about the one whose timer or callback raises it, or else about any recent one. */
  protected override invocationsFailedBy(msg: Message | undefined): Invocation[] {
    const held = super.invocationsFailedBy(msg);
    if (this.current !== undefined || msg?._msgid !== undefined || (msg && carrierOf(msg))) return held;
    const own = running.getStore();
    const letGoAt = own?.node === this.node ? this.letGoAt.get(own) : undefined;
    // A connection that an old message has opened raises the errors of later ones in that message's name.
    const isRecent = (at: number, limit: number): boolean => performance.now() - at < limit;
    const isLast = own === this.unconfirmed.at(-1)?.invocation;
    if (own && letGoAt !== undefined && isRecent(letGoAt, isLast ? 12 * PATIENCE : PATIENCE)) return [own];
    return [
      ...held,
      ...this.unconfirmed.filter(({ at }) => isRecent(at, PATIENCE)).map(({ invocation }) => invocation),
    ];
  }

  private letGo(invocation: Invocation): void {
    if (invocation.open && !invocation.sent) {
      const at = performance.now();
      this.letGoAt.set(invocation, at);
      if (this.unconfirmed.push({ invocation, at }) > MOST_UNCONFIRMED) this.unconfirmed.shift();
      this.forgetting.refresh();
    }
    this.finish(invocation);
  }

  private readonly forgetting = setTimeout(() => (this.unconfirmed = this.unconfirmed.slice(-1)), PATIENCE).unref();

  private letGoAfter(wait: number, invocation: Invocation, learn: () => unknown): void {
    clearTimeout(invocation.timer);
    if (!invocation.open) return;
    invocation.timer = setTimeout(() => {
      learn();
      if (!this.callsDone) this.letGo(invocation);
    }, wait).unref();
  }
}
