import { problem } from '../../../../lib/model/problems/problem';
import type { Message } from '../../node-red';
import { carrierOf } from '../message-state';
import type { Hold } from './hold';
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
  private unconfirmed: { hold: Hold; at: number }[] = [];
  private readonly letGoAt = new WeakMap<Hold, number>();

  private get awaitsDone(): boolean {
    return this.callsDone ?? this.interception.takesDone;
  }

  protected override run(hold: Hold | null, handle: () => void): void {
    if (this.callsDone) handle();
    else running.run(hold, handle);
  }

  protected override afterReturn(hold: Hold): void {
    const hasOutputs = this.node.wires.length > 0;
    // On the way to an end, the attempt has nothing to gain by giving up on the node.
    if (this.callsDone || hold.sent || (hasOutputs && this.leadsToEnd(hold))) return;
    if (this.awaitsDone) {
      const patience = Math.min(PATIENCE, ...hold.state.traces.map(({ timeLeft }) => timeLeft / 2));
      this.letGoAfter(patience, hold, () => (this.callsDone ??= false));
    } else if (!hasOutputs || this.sends === false) this.letGo(hold);
    else this.letGoAfter(GRACE, hold, () => (this.sends ??= false));
  }

  protected override afterSend(holds: Set<Hold>, messages: Message[] | undefined): void {
    if (holds.size === 0 && this.current === undefined && messages?.some((msg) => !carrierOf(msg))) {
      for (const hold of this.holds) hold.remark = problem('flow', 'sent-untracked');
    }
    for (const hold of holds) {
      this.sends = true;
      if (!this.awaitsDone) this.finish(hold);
      else if (!this.callsDone) this.letGoAfter(GRACE, hold, () => (this.callsDone ??= false));
    }
  }

  protected override afterDone(hold: Hold, error: Error | undefined): void {
    if (!error && (hold.sent || this.node.wires.length === 0)) this.callsDone = true;
    this.finish(hold);
  }

  /** An error without a message is about the one whose timer or callback raises it, or else about any recent one. */
  protected override holdsFailedBy(msg: Message | undefined): Hold[] {
    const held = super.holdsFailedBy(msg);
    if (this.current !== undefined || msg?._msgid !== undefined || (msg && carrierOf(msg))) return held;
    const own = running.getStore();
    const letGoAt = own?.node === this.node ? this.letGoAt.get(own) : undefined;
    // A connection that an old message has opened raises the errors of later ones in that message's name.
    const isRecent = (at: number, limit: number): boolean => performance.now() - at < limit;
    const isLast = own === this.unconfirmed.at(-1)?.hold;
    if (own && letGoAt !== undefined && isRecent(letGoAt, isLast ? 12 * PATIENCE : PATIENCE)) return [own];
    return [...held, ...this.unconfirmed.filter(({ at }) => isRecent(at, PATIENCE)).map(({ hold }) => hold)];
  }

  private letGo(hold: Hold): void {
    if (hold.open && !hold.sent) {
      const at = performance.now();
      this.letGoAt.set(hold, at);
      if (this.unconfirmed.push({ hold, at }) > MOST_UNCONFIRMED) this.unconfirmed.shift();
      this.forgetting.refresh();
    }
    this.finish(hold);
  }

  private readonly forgetting = setTimeout(() => (this.unconfirmed = this.unconfirmed.slice(-1)), PATIENCE).unref();

  private letGoAfter(wait: number, hold: Hold, learn: () => unknown): void {
    clearTimeout(hold.timer);
    if (!hold.open) return;
    hold.timer = setTimeout(() => {
      learn();
      if (!this.callsDone) this.letGo(hold);
    }, wait).unref();
  }
}
