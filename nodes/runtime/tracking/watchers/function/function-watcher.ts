import type { Script } from 'node:vm';
import { isObject } from '../../../../../lib/model/objects';
import type { Message } from '../../../node-red';
import { afterFunction, shownBy } from '../../failures/branches';
import { attemptsOf, carrierOf, type MessageState } from '../../message-state';
import { wayOf } from '../departure';
import type { Send } from '../intercept';
import type { Invocation } from '../invocation';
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
const isCallback = ({ waits, open }: Invocation, { returned, done, timers }: Run): boolean =>
  returned && done && !timers && (waits || !open);

const always = (): boolean => true;

/**
 * A Function node. It has finished with a message when its code has returned, `done` has been called, and the timers
 * that the code has set for it have run. All of that is observed: nothing depends on how the code is written.
 */
export class FunctionWatcher extends NodeWatcher {
  private readonly internals = this.observe(this.node as unknown as FunctionInternals);
  private readonly runs = new WeakMap<Invocation, Run>();
  /** Whether the code sends from a module's callback after it has returned. Its first message without a send shows it. */
  private callsBack: boolean | undefined;
  /** The invocation for which the node has sent in this very turn of the microtask queue. */
  private justSent: Invocation | undefined;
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

  willSendMore(invocation: Invocation): () => boolean {
    const run = this.runs.get(invocation);
    if (!run) return () => false;
    const isLate = isCallback(invocation, run);
    const hadTimers = run.timers?.arePending(Infinity) === true;
    return () => !run.mayBeOver && (isLate || hadTimers || !run.returned || !run.done);
  }

  /** The verdict waits for the code's further sends, and still comes before the delivery. */
  override sentFailed(carrier: { state: MessageState }, { invocation, wires }: Departure): void {
    const status = invocation && this.runs.get(invocation)?.status;
    const read = invocation && shownBy(invocation.state)?.failure;
    if (!status || !read) return;
    setImmediate(() => {
      if (!status.any) return;
      const chose = this.node.wires.some((_, port) => !invocation.sentByPort[port]);
      carrier.state = afterFunction(carrier.state, read, wayOf(this, carrier.state, wires), chose);
    });
  }

  protected override run(invocation: Invocation | null, handle: () => void): void {
    if (invocation)
      this.runs.set(invocation, { returned: false, done: false, mayBeOver: false, ...this.readsIn(invocation) });
    if (this.internals.script) watchReturns(this.internals.script);
    running.run(invocation, handle);
  }

  protected override afterDone(invocation: Invocation, error: Error | undefined): void {
    const run = this.runs.get(invocation);
    if (error || !run) return this.finish(invocation);
    run.done = true;
    this.review(invocation);
  }

  protected override afterSend(invocations: Set<Invocation>): void {
    for (const invocation of invocations) {
      const run = this.runs.get(invocation);
      if (!run) continue;
      if (run.key?.any) for (const trace of attemptsOf(invocation.state)) trace.keyRead = true;
      if (isCallback(invocation, run)) this.callsBack = true;
      run.timers?.noteSend(run.returned);
      if (run.returned) this.reviewSoon(invocation);
      else {
        this.justSent = invocation;
        queueMicrotask(this.forgetSend);
      }
    }
  }

  /** The code runs on after `node.error`. */
  protected override afterError(invocation: Invocation): void {
    const run = this.runs.get(invocation);
    if (run) run.mayBeOver = true;
    this.reviewSoon(invocation);
  }

  protected override invocationsFailedBy(msg: Message | undefined): Invocation[] {
    if (this.current !== undefined || (msg && carrierOf(msg))) return super.invocationsFailedBy(msg);
    const invocation = running.getStore();
    if (invocation === null) return [];
    return invocation?.node === this.node ? [invocation] : super.invocationsFailedBy(msg);
  }

  protected override release(invocation: Invocation): void {
    const { status, key } = this.runs.get(invocation) ?? {};
    status?.release();
    key?.release();
    super.release(invocation);
  }

  /** A step that follows needs to know whether the idempotency key is still unused. */
  private readsIn({ state, msg }: Invocation): Pick<Run, 'status' | 'key'> {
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
  private invocationsAtWork(): Invocation[] {
    const invocation = running.getStore();
    if (invocation === null || invocation?.node === this.node) return invocation ? [invocation] : [];
    return [...this.invocations].filter((each) => this.runs.get(each)?.returned === false);
  }

  private onReturn(msg: Message | undefined): void {
    const own = running.getStore();
    const invocation = own?.msg === msg ? own : [...this.invocations].find((each) => each.msg === msg);
    const run = invocation && this.runs.get(invocation);
    if (!run) return;
    run.returned = true;
    run.mayBeOver ||= this.justSent === invocation;
    // A promise that the code has not awaited may be about to send.
    if (invocation.sent) this.review(invocation);
    else this.reviewSoon(invocation);
  }

  private onTimer(timer: Timer): void {
    for (const invocation of this.invocationsAtWork()) {
      const run = this.runs.get(invocation);
      if (!run) continue;
      if (!run.timers && invocation.sent) (run.timers = new OwnTimers()).noteSend(false);
      (run.timers ??= new OwnTimers()).add(timer);
      if (invocation.open || invocation.failure || invocation.state.traces.some(({ hasEnded }) => hasEnded)) continue;
      // A promise that the code has not awaited has set it.
      this.invocations.add(invocation);
      invocation.reopen();
      this.reviewSoon(invocation);
    }
  }

  private reviewSoon(invocation: Invocation): void {
    if (invocation.open) setImmediate(() => this.review(invocation));
  }

  private review(invocation: Invocation): void {
    const run = this.runs.get(invocation);
    if (!invocation.open || !run?.returned) return;
    clearTimeout(invocation.timer);
    const hasTimers = (): boolean =>
      run.timers?.arePending(Math.min(...invocation.state.traces.map((each) => each.timeLeft))) === true;
    if (hasTimers()) {
      if (run.done) this.wait(invocation, !invocation.sent || run.timers?.sendsLater === true);
      return this.poll(invocation, hasTimers, () => this.review(invocation));
    }
    // Code that calls `node.done()` on one path often has another that only returns the message.
    if (!run.done) return run.mayBeOver ? this.finishSoon(invocation) : undefined;
    if (invocation.sent || invocation.failure || !this.mayCallBack(run)) return this.finish(invocation);
    this.wait(invocation, true);
    // If a result node or route lies behind it, it is expected to send. A side branch may not.
    if (!this.callsBack || !this.leadsToEnd(invocation)) this.finishSoon(invocation, () => (this.callsBack ??= false));
  }

  /** Code can wait for something other than its timers only through a module, or an object from the context. */
  private mayCallBack({ timers }: Run): boolean {
    const { libs, _context } = this.internals;
    const reachesOutside = Boolean(libs?.length) || _context !== undefined;
    return reachesOutside && !timers && this.callsBack !== false && this.node.wires.some(({ length }) => length > 0);
  }

  private wait(invocation: Invocation, isLikelyToSend: boolean): void {
    if (isLikelyToSend) for (const trace of invocation.state.traces) trace.deferred(this.node, true);
    invocation.canGoOn = always;
    invocation.setWaiting(true);
  }

  private finishSoon(invocation: Invocation, learn?: () => unknown): void {
    invocation.timer = setTimeout(() => {
      learn?.();
      this.finish(invocation);
    }, GRACE).unref();
  }
}
