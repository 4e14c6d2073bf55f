import { problem } from '../../../../lib/model/problem';
import type { Message } from '../../node-red';
import { carrierOf } from '../message-state';
import type { Hold } from './hold';
import { NodeWatcher } from './node-watcher';

/** How many milliseconds a node gets to give a sign that it may never give. */
export const GRACE = 2000;

/**
 * Another package's node. It has finished with a message when it calls `done`; if it never does, when it sends; and if
 * it does neither, when its handler returns. Where its code leaves that open, its first message shows it.
 */
export class ForeignWatcher extends NodeWatcher {
  /** Undefined until it has been seen to, or has let the grace pass. */
  private callsDone: boolean | undefined;
  private sends: boolean | undefined;

  private get awaitsDone(): boolean {
    return this.callsDone ?? this.interception.usesDone;
  }

  protected override afterReturn(hold: Hold): void {
    if (this.awaitsDone) return;
    if (this.node.wires.length === 0) return this.finish(hold);
    // On the way to an end, the attempt has nothing to gain by giving up on the node.
    if (this.leadsToEnd(hold)) return;
    if (this.sends === false) return this.finish(hold);
    this.afterGrace(hold, () => (this.sends ??= false));
  }

  protected override afterSend(holds: Set<Hold>, messages: Message[] | undefined): void {
    if (holds.size === 0 && this.current === undefined && messages?.some((msg) => !carrierOf(msg))) {
      for (const hold of this.holds) hold.remark = problem('flow', 'sent-untracked');
    }
    for (const hold of holds) {
      this.sends = true;
      if (!this.awaitsDone) this.finish(hold);
      else if (!this.callsDone) this.afterGrace(hold, () => (this.callsDone ??= false));
    }
  }

  protected override afterDone(hold: Hold, error: Error | undefined): void {
    if (!error && hold.sent) this.callsDone = true;
    this.finish(hold);
  }

  private afterGrace(hold: Hold, learn: () => unknown): void {
    clearTimeout(hold.timer);
    if (!hold.open) return;
    hold.timer = setTimeout(() => {
      learn();
      this.finish(hold);
    }, GRACE).unref();
  }
}
