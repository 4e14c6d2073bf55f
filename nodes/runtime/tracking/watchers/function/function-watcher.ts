import type { Script } from 'node:vm';
import { isObject } from '../../../../../lib/model/objects';
import type { Message } from '../../../node-red';
import { afterFunction, shownBy } from '../../failures/branches';
import { attemptsOf, carrierOf, type MessageState } from '../../message-state';
import { wayOf } from '../departure';
import type { Hold } from '../hold';
import type { Send } from '../intercept';
import { NodeWatcher } from '../node-watcher';
import { GRACE, running } from '../running';
import type { Departure } from '../watched-node';
import { Reads, WITNESS_OF_COPIES, WITNESS_OF_COPIES_AND_JSON } from './reads';
import { watchReturns } from './returns';
import { OwnTimers, type Timer } from './timers';

interface FunctionInternals {
  libs?: unknown[];
  /** Compiled once the node's modules have loaded. */
  script?: Script;
  /** Made when the code first uses any context. */
  _context?: unknown;
  outstandingTimers?: Timer[];
  outstandingIntervals?: Timer[];
  metric(event?: string, msg?: Message, value?: unknown): unknown;
}

/** What the code has done with one message. */
interface Run {
  returned: boolean;
  done: boolean;
  /** It has returned a message, or reported an error, and so may never call `node.done()`. */
  mayBeOver: boolean;
  timers?: OwnTimers;
  status?: Reads;
  key?: Reads;
}

/** Only a callback can send, without a timer, for a message that the node has seemed to have finished. */
const isCallback = ({ waits, open }: Hold, { returned, done, timers }: Run): boolean =>
  returned && done && !timers && (waits || !open);

const always = (): boolean => true;

/**
 * A Function node. It has finished with a message when its code has returned, `done` has been called, and the timers
 * that the code has set for it have run. All of that is observed: nothing depends on how the code is written.
 */
export class FunctionWatcher extends NodeWatcher {
  private readonly internals = this.observe(this.node as unknown as FunctionInternals);
  private readonly runs = new WeakMap<Hold, Run>();
  /** Whether the code sends from a module's callback after it has returned. Its first message without a send shows it. */
  private callsBack: boolean | undefined;
  /** The hold for which the node has sent in this very turn of the microtask queue. */
  private justSent: Hold | undefined;
  private readonly forgetSend = (): void => void (this.justSent = undefined);

  override get sendsLater(): boolean {
    const { outstandingTimers, outstandingIntervals } = this.internals;
    return this.callsBack === true || Boolean(outstandingTimers?.length) || Boolean(outstandingIntervals?.length);
  }

  override send(messages: unknown, original: Send): void {
    const run = this.current && this.runs.get(this.current);
    if (run?.status ?? run?.key) {
      for (const msg of [messages].flat(2).filter(isObject)) {
        run.status?.release(msg);
        if (isObject(msg.dispatch)) run.key?.release(msg.dispatch);
      }
    }
    super.send(messages, original);
  }

  willSendMore(hold: Hold): () => boolean {
    const run = this.runs.get(hold);
    if (!run) return () => false;
    const isLate = isCallback(hold, run);
    const hadTimers = run.timers?.arePending(Infinity) === true;
    return () => !run.mayBeOver && (isLate || hadTimers || !run.returned || !run.done);
  }

  /** The verdict waits for the code's further sends, and still comes before the delivery. */
  override sentFailed(carrier: { state: MessageState }, { hold, wires }: Departure): void {
    const status = hold && this.runs.get(hold)?.status;
    const read = hold && shownBy(hold.state)?.failure;
    if (!status || !read) return;
    setImmediate(() => {
      if (!status.any) return;
      const chose = this.node.wires.some((_, port) => !hold.sentByPort[port]);
      carrier.state = afterFunction(carrier.state, read, wayOf(this, carrier.state, wires), chose);
    });
  }

  protected override run(hold: Hold | null, handle: () => void): void {
    if (hold) this.runs.set(hold, { returned: false, done: false, mayBeOver: false, ...this.readsIn(hold) });
    if (this.internals.script) watchReturns(this.internals.script);
    running.run(hold, handle);
  }

  protected override afterDone(hold: Hold, error: Error | undefined): void {
    const run = this.runs.get(hold);
    if (error || !run) return this.finish(hold);
    run.done = true;
    this.review(hold);
  }

  protected override afterSend(holds: Set<Hold>): void {
    for (const hold of holds) {
      const run = this.runs.get(hold);
      if (!run) continue;
      if (run.key?.any) for (const trace of attemptsOf(hold.state)) trace.keyRead = true;
      if (isCallback(hold, run)) this.callsBack = true;
      run.timers?.noteSend(run.returned);
      if (run.returned) this.reviewSoon(hold);
      else {
        this.justSent = hold;
        queueMicrotask(this.forgetSend);
      }
    }
  }

  /** The code runs on after `node.error`. */
  protected override afterError(hold: Hold): void {
    const run = this.runs.get(hold);
    if (run) run.mayBeOver = true;
    this.reviewSoon(hold);
  }

  protected override holdsFailedBy(msg: Message | undefined): Hold[] {
    if (this.current !== undefined || (msg && carrierOf(msg))) return super.holdsFailedBy(msg);
    const hold = running.getStore();
    if (hold === null) return [];
    return hold?.node === this.node ? [hold] : super.holdsFailedBy(msg);
  }

  protected override release(hold: Hold): void {
    const { status, key } = this.runs.get(hold) ?? {};
    status?.release();
    key?.release();
    super.release(hold);
  }

  /** A step that follows needs to know whether the idempotency key is still unused. */
  private readsIn({ state, msg }: Hold): Pick<Run, 'status' | 'key'> {
    const { property, inBody } = shownBy(state)?.failure ?? {};
    const shownIn = property ?? (inBody && 'payload');
    const status =
      shownIn === 'statusCode' || shownIn === 'payload'
        ? new Reads(msg, shownIn, WITNESS_OF_COPIES_AND_JSON)
        : undefined;
    const needsKey = !state.lastCall && isObject(msg.dispatch) && this.wiring().leadsToStep(this.node.id);
    return {
      status,
      key: needsKey
        ? new Reads((msg.dispatch = { ...(msg.dispatch as Message) }), 'idempotencyKey', WITNESS_OF_COPIES)
        : undefined,
    };
  }

  private observe(node: FunctionInternals): FunctionInternals {
    const metric = node.metric.bind(node);
    // The node measures how long its code has taken, right after it has sent what that has returned.
    node.metric = (event, msg, value) => {
      if (event === 'duration') this.onReturn(msg);
      return metric(event, msg, value);
    };
    for (const list of [node.outstandingTimers, node.outstandingIntervals]) {
      if (list) list.push = (timer: Timer) => (this.onTimer(timer), Array.prototype.push.call(list, timer));
    }
    return node;
  }

  /** While its modules load, the node puts messages aside, and their code then runs in no message's name. */
  private holdsAtWork(): Hold[] {
    const hold = running.getStore();
    if (hold === null || hold?.node === this.node) return hold ? [hold] : [];
    return [...this.holds].filter((each) => this.runs.get(each)?.returned === false);
  }

  private onReturn(msg: Message | undefined): void {
    const own = running.getStore();
    const hold = own?.msg === msg ? own : [...this.holds].find((each) => each.msg === msg);
    const run = hold && this.runs.get(hold);
    if (!run) return;
    run.returned = true;
    run.mayBeOver ||= this.justSent === hold;
    // A promise that the code has not awaited may be about to send.
    if (hold.sent) this.review(hold);
    else this.reviewSoon(hold);
  }

  private onTimer(timer: Timer): void {
    for (const hold of this.holdsAtWork()) {
      const run = this.runs.get(hold);
      if (!run) continue;
      if (!run.timers && hold.sent) (run.timers = new OwnTimers()).noteSend(false);
      (run.timers ??= new OwnTimers()).add(timer);
      if (hold.open || hold.failure || hold.state.traces.some(({ hasEnded }) => hasEnded)) continue;
      // A promise that the code has not awaited has set it.
      this.holds.add(hold);
      hold.reopen();
      this.reviewSoon(hold);
    }
  }

  private reviewSoon(hold: Hold): void {
    if (hold.open) setImmediate(() => this.review(hold));
  }

  private review(hold: Hold): void {
    const run = this.runs.get(hold);
    if (!hold.open || !run?.returned) return;
    clearTimeout(hold.timer);
    const hasTimers = (): boolean =>
      run.timers?.arePending(Math.min(...hold.state.traces.map((each) => each.timeLeft))) === true;
    if (hasTimers()) {
      if (run.done) this.wait(hold, !hold.sent || run.timers?.sendsLater === true);
      return this.poll(hold, hasTimers, () => this.review(hold));
    }
    // Code that calls `node.done()` on one path often has another that only returns the message.
    if (!run.done) return run.mayBeOver ? this.finishSoon(hold) : undefined;
    if (hold.sent || hold.failure || !this.mayCallBack(run)) return this.finish(hold);
    this.wait(hold, true);
    // If a result node or route lies behind it, it is expected to send. A side branch may not.
    if (!this.callsBack || !this.leadsToEnd(hold)) this.finishSoon(hold, () => (this.callsBack ??= false));
  }

  /** Code can wait for something other than its timers only through a module, or an object from the context. */
  private mayCallBack({ timers }: Run): boolean {
    const { libs, _context } = this.internals;
    const reachesOutside = Boolean(libs?.length) || _context !== undefined;
    return reachesOutside && !timers && this.callsBack !== false && this.node.wires.some(({ length }) => length > 0);
  }

  private wait(hold: Hold, isLikelyToSend: boolean): void {
    if (isLikelyToSend) for (const trace of hold.state.traces) trace.deferred(this.node, true);
    hold.canGoOn = always;
    hold.setWaiting(true);
  }

  private finishSoon(hold: Hold, learn?: () => unknown): void {
    hold.timer = setTimeout(() => {
      learn?.();
      this.finish(hold);
    }, GRACE).unref();
  }
}
