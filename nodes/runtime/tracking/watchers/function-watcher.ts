import { AsyncLocalStorage } from 'node:async_hooks';
import type { Message } from '../../node-red';
import { carrierOf } from '../message-state';
import { GRACE } from './foreign-watcher';
import type { Hold } from './hold';
import { NodeWatcher } from './node-watcher';

const running = new AsyncLocalStorage<Hold | null>();

interface FunctionInternals {
  libs?: unknown[];
  outstandingTimers?: unknown[];
  outstandingIntervals?: unknown[];
}

/** Whether the code may go on after it has returned: in a promise that it does not await, or in a module's callback. */
function hasCallbacks(code: string, usesModules: boolean): boolean {
  const statements = code.replace(/\n\s*\./g, '.').split(/[\n;]/);
  const hasLoosePromise = statements.some(
    (text) => /\.then\s*\(/.test(text) && !/\b(?:await|return)\b.*\.then\b/.test(text),
  );
  return (
    hasLoosePromise || (usesModules && /(?:=>|\bfunction\b)[^]*\bnode\.send\b/.test(code) && !/\bawait\b/.test(code))
  );
}

const always = (): boolean => true;

/** A Function node. Its code may report an error without the message, send from a timer, and call `done` itself. */
export class FunctionWatcher extends NodeWatcher {
  /** Following asynchronous code costs time, so it is done only for code that can raise an error without a message. */
  private readonly followsCode = /\bnode\.error\b|\bset(?:Timeout|Interval)\b/.test(this.traits.reads);
  private readonly callsDone = /\bnode\.done\s*\(/.test(this.traits.reads);

  private readonly callsSend = /\bnode\.send\b/.test(this.traits.reads);
  private readonly internals = this.node as FunctionInternals;
  private readonly usesCallbacks = hasCallbacks(this.traits.reads, Boolean(this.internals.libs?.length));
  private readonly returnsValue = /\breturn[ \t]*[^\s;}]/.test(this.traits.reads);
  private inHandler = false;
  /** The newest timer that the code had set when it got each message. */
  private readonly timerBefore = new WeakMap<Hold, unknown>();

  override get sendsLater(): boolean {
    return this.callsSend;
  }

  protected override run(hold: Hold | null, handle: () => void): void {
    if (hold && this.callsSend) this.timerBefore.set(hold, this.internals.outstandingTimers?.at(-1));
    this.inHandler = true;
    if (this.followsCode) running.run(hold, handle);
    else handle();
    this.inHandler = false;
  }

  /** Code that has returned without sending, and has a timer or callback pending, is still to send. */
  protected override afterDone(hold: Hold, error: Error | undefined): void {
    if (error || !hold.open || hold.sent || hold.failure || !this.callsSend || this.callsDone) return this.finish(hold);
    const own = this.timersOf(hold);
    const hasCallback = Boolean(this.internals.outstandingIntervals?.length) || this.usesCallbacks;
    if (own.length === 0 && !hasCallback) return this.finish(hold);
    for (const trace of hold.state.traces) trace.deferred(this.node, true);
    hold.canGoOn = always;
    hold.setWaiting(true);
    // If a result node or route lies behind it, it is expected to send. A side branch, such as a watchdog, may not.
    if (this.leadsToEnd(hold)) return;
    if (own.length === 0) this.finishSoon(hold);
    else this.holdWhile(hold, () => own.some((timer) => this.internals.outstandingTimers?.includes(timer)));
  }

  protected override holdsFailedBy(msg: Message | undefined): Hold[] {
    if (!this.followsCode || this.current !== undefined || (msg && carrierOf(msg))) return super.holdsFailedBy(msg);
    const hold = running.getStore();
    if (hold === null) return [];
    return hold?.node === this.node ? [hold] : super.holdsFailedBy(msg);
  }

  protected override afterSend(holds: Set<Hold>, messages: Message[] | undefined): void {
    for (const hold of holds) {
      if (hold.waits) this.finish(hold);
      // Code that calls `node.done()` on one path often has another that only returns the message.
      else if (this.callsDone && this.isReturned(hold, messages)) this.finishSoon(hold);
    }
  }

  /** The code runs on after `node.error`. */
  protected override afterError(hold: Hold): void {
    if (hold.waits) this.finish(hold);
    else if (this.callsDone) this.finishSoon(hold);
  }

  /** The timers that the code has set since it got the message, and that have not run yet. */
  private timersOf(hold: Hold): unknown[] {
    const { outstandingTimers = [] } = this.internals;
    return outstandingTimers.slice(outstandingTimers.lastIndexOf(this.timerBefore.get(hold)) + 1);
  }

  private isReturned(hold: Hold, messages: Message[] | undefined): boolean {
    const mayBe = this.returnsValue && !this.inHandler && messages?.includes(hold.msg) === true;
    return mayBe && !(this.callsSend && this.timersOf(hold).length > 0);
  }

  private finishSoon(hold: Hold): void {
    if (hold.open) hold.timer ??= setTimeout(() => this.finish(hold), GRACE).unref();
  }
}
