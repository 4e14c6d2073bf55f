// Follows tracked messages through one node: which it holds, what it sends for each, and how each fails.
import { isObject } from '../../../../lib/model/objects';
import { problem } from '../../../../lib/model/problems/problem';
import type { FlowNode, Message, Red } from '../../node-red';
import type { Wiring } from '../../wiring/wiring';
import { caught } from '../failures/carried';
import { errorFailure, type Outputs } from '../failures/failure';
import { errorText } from '../failures/reply';
import { checksFor } from '../failures/table';
import { withOwnKey } from '../identity/idempotency-keys';
import { arrivedAt, attemptsOf, carrierOf, mark, stateOf, type MessageState } from '../message-state';
import { credentialsOf, credentialsSentFor } from '../secrets/flow-secrets';
import { PageTrace } from '../traces/page-trace';
import type { Trace } from '../traces/trace';
import { markOutgoing } from './departure';
import { Hold } from './hold';
import { Interception, type Input, type Interceptor, type Send } from './intercept';
import { checkForLoss, noteSilence } from './lost-messages';
import type { NodeTraits } from './node-traits';
import { detached } from './running';
import type { Departure, WatchedNode } from './watched-node';

/** How often a node is asked whether its timer has run out, in milliseconds. */
const POLL = 25;

/** The list of ports may have holes, as in `[, msg]`. */
const outputsIn = (messages: unknown): Outputs =>
  Array.from(Array.isArray(messages) ? messages : [messages], (port: unknown) =>
    Array.isArray(port) ? port.filter(isObject) : isObject(port) ? [port] : [],
  );

export class NodeWatcher implements Interceptor, WatchedNode {
  readonly interception: Interception;
  protected readonly holds = new Set<Hold>();
  /** The hold whose handler, `send` or `done` is running. Null while that of an untracked message is. */
  protected current: Hold | null | undefined;
  private lastReleased: Hold | undefined;
  /** It has warned since it last sent. */
  private hasWarned = false;
  private isClosed = false;

  constructor(
    readonly node: FlowNode,
    readonly traits: NodeTraits,
    readonly wiring: () => Wiring,
    private readonly util: Red['util'],
  ) {
    this.interception = new Interception(node, this);
    node.on('close', () => {
      this.isClosed = true;
      for (const hold of this.holds) this.interrupt(hold);
    });
  }

  input({ msg, send, done, handle }: Input): void {
    const hold = this.begin(msg) ?? null;
    const ownSend: Send = (messages) => this.during(hold, () => send(messages));
    const ownDone = (error?: Error): void => {
      if (hold?.open && !error) this.beforeDone(hold);
      if (hold && !error && !this.callsDoneEarly) hold.endCall(this.wiring());
      this.during(hold, () => done(error));
      if (hold) this.afterDone(hold, error);
    };
    this.during(hold, () => this.run(hold, () => handle(ownSend, ownDone)));
    if (hold?.open) this.afterReturn(hold);
  }

  send(given: unknown, original: Send): void {
    const messages = this.separated(given);
    const outputs = outputsIn(messages);
    const sources = new Map<Message, Departure>();
    for (const [port, sent] of outputs.entries()) {
      for (const msg of sent) {
        const departure = sources.get(msg) ?? { hold: this.holdFor(msg), port, wires: [] };
        departure.wires.push(...(this.node.wires[port] ?? []));
        sources.set(msg, departure);
      }
    }
    const holds = new Set<Hold>();
    for (const { hold } of sources.values()) if (hold) holds.add(hold);
    if (this.traits.isCall) for (const hold of holds) this.inspect(hold, outputs);
    this.hasWarned = false;

    const traces = new Set<Trace>();
    for (const [msg, departure] of sources) {
      for (const trace of markOutgoing(this, msg, departure, outputs)?.traces ?? []) traces.add(trace);
    }
    detached(() => {
      original(messages);
      for (const trace of traces) trace.sent();
    });
    this.afterSend(holds, sources.size === 0 ? undefined : [...sources.keys()]);
  }

  error(error: unknown, given: unknown, original: () => void): void {
    const msg = isObject(given) ? given : undefined;
    const holds = this.holdsFailedBy(msg);
    for (const hold of holds) hold.fail(errorFailure(error, this.node), errorText(error));
    const [first] = holds;
    // A Catch node's copy is made inside the call.
    if (msg && first) mark(msg, first);
    original();
    for (const hold of holds) this.afterError(hold);
  }

  warn(warning: unknown, original: () => void): void {
    original();
    if (this.current) this.current.warning = warning;
    else this.hasWarned = true;
  }

  /** The value at a path from the node's settings, read as the node reads it. */
  protected valueAt(msg: Message, path: string): unknown {
    try {
      return this.util.getMessageProperty(msg, path);
    } catch {
      return undefined;
    }
  }

  /** Takes hold of a message that enters the node, if it is tracked. */
  protected begin(msg: Message): Hold | undefined {
    const state = stateOf(msg);
    return state && this.hold(msg, this.node.type === 'catch' ? caught(state) : state, this.traits.waits);
  }

  protected hold(msg: Message, given: MessageState, waits: boolean): Hold {
    const { id } = this.node;
    const arrived = arrivedAt(given, id);
    const state = arrived.sending ? withOwnKey(arrived, msg, id, attemptsOf(arrived), this.wiring()) : arrived;
    const hold = new Hold(this.node, msg, state, waits);
    this.holds.add(hold);
    // The node may never finish with it. V8 takes an arrow function that is assigned to a property for long-lived, and
    // would keep the whole attempt until the next full garbage collection.
    hold.abandon = this.holds.delete.bind(this.holds, hold);
    if (state.traces.length > 0) mark(msg, hold);
    if (!this.traits.isCall) return hold;
    hold.beginCall();
    hold.noteCredentials(credentialsOf(this.node));
    const failure = checksFor(this.node.type).onInput?.(this.node, msg);
    if (failure) hold.fail(failure);
    return hold;
  }

  protected run(_hold: Hold | null, handle: () => void): void {
    handle();
  }

  protected afterReturn(hold: Hold): void {
    // MQTT Out only warns of a topic that it cannot use, and calls no `done`.
    const hasGivenUp = hold.failure ?? (this.node.type === 'mqtt out' && hold.warning);
    if (this.traits.finishesBy === 'return' || (hasGivenUp && this.traits.isCall)) this.finish(hold);
  }

  /** `messages` is undefined for a send without any. */
  protected afterSend(holds: Set<Hold>, _messages: Message[] | undefined): void {
    if (this.traits.finishesBy === 'send') for (const hold of holds) this.finish(hold);
  }

  /** A Complete node's copy is made inside `done`, and must carry a failure that shows only now. */
  protected beforeDone(hold: Hold): void {
    if (!this.callsDoneEarly) checkForLoss(this, hold);
  }

  protected afterDone(hold: Hold, error: Error | undefined): void {
    if (error || !this.callsDoneEarly) this.finish(hold);
  }

  /** Many nodes do not call `done` after an error. */
  protected afterError(hold: Hold): void {
    this.finish(hold);
  }

  /** The node has finished with the message. */
  protected finish(hold: Hold): void {
    if (!hold.open) return;
    checkForLoss(this, hold);
    hold.endCall(this.wiring());
    if (!hold.passedOn && !hold.failure) noteSilence(this, hold);
    this.release(hold);
  }

  /** For work that the node does from a timer, after its `done`. */
  protected poll(hold: Hold, isPending: () => boolean, then: () => void): void {
    if (!hold.open) return;
    // Closing has cleared the node's timers, also those for attempts that had ended by then.
    if (this.isClosed) return this.interrupt(hold);
    if (!isPending()) return then();
    hold.timer = setTimeout(() => this.poll(hold, isPending, then), POLL).unref();
  }

  protected release(hold: Hold): void {
    this.holds.delete(hold);
    this.lastReleased = hold;
    hold.release();
  }

  leadsToEnd({ state }: Hold): boolean {
    return state.caller !== undefined || state.traces[0]?.passive === true || this.wiring().leadsToEnd(this.node.id);
  }

  get sendsLater(): boolean {
    return true;
  }

  /** The hold for which the node sends this message. */
  protected holdFor(msg: Message): Hold | undefined {
    const carrier = carrierOf(msg);
    if (carrier instanceof Hold && carrier.node === this.node) return carrier;
    const { current } = this;
    if (!carrier) return current === undefined ? this.holdWithId(msg._msgid) : (current ?? undefined);
    if (current && carrier.state.traces[0]?.passive) return current;
    // The node kept this message from earlier, or sends it a second time.
    const isSame = (hold: Hold): boolean => hold.state.traces.some((trace) => carrier.state.traces.includes(trace));
    if (current === undefined) return [...this.holds].find((hold) => hold.msg === msg);
    return current && isSame(current) ? current : undefined;
  }

  /** The holds that an error is about. One that comes without a message may be about any. */
  protected holdsFailedBy(msg: Message | undefined): Hold[] {
    const hold = msg ? this.holdFor(msg) : this.current;
    // File reports every error of a stream with the message that opened it, however long ago.
    if (this.node.type === 'file' && !hold?.open) return [];
    if (hold) return [hold];
    const state = msg && stateOf(msg);
    if (state) {
      // The node has kept the message from earlier, and holds it for no longer than this.
      const kept = new Hold(this.node, msg, state, false);
      kept.release();
      return [kept];
    }
    return msg?._msgid === undefined && this.current === undefined ? [...this.holds] : [];
  }

  outgoing(state: MessageState): MessageState {
    return state;
  }

  sentFailed(_carrier: { state: MessageState }, _departure: Departure): void {}

  /** A Switch or dispatch may let a failed message go on by one port and not by another, so each gets its own copy. */
  private separated(messages: unknown): unknown {
    if (!Array.isArray(messages) || this.node.type === 'function') return messages;
    const isRepeat = (msg: unknown, port: number): msg is Message =>
      isObject(msg) && Boolean(stateOf(msg)?.failures.length) && messages.indexOf(msg) < port;
    return messages.some(isRepeat)
      ? messages.map((msg: unknown, port) => (isRepeat(msg, port) ? this.util.cloneMessage(msg) : msg))
      : messages;
  }

  private interrupt(hold: Hold): void {
    hold.fail({ result: { outcome: 'unknown', problem: problem('system', 'interrupted') } });
    this.release(hold);
  }

  private get callsDoneEarly(): boolean {
    return this.node.type === 'tcp request' && this.traits.finishesBy === 'send';
  }

  private during(hold: Hold | null, work: () => void): void {
    const outer = this.current;
    this.current = hold;
    try {
      work();
    } finally {
      this.current = outer;
    }
  }

  /** An old-style node that sends a new message may give it the id of the one it received. */
  private holdWithId(id: string | undefined): Hold | undefined {
    if (id === undefined) return undefined;
    const [first, ...others] = [...this.holds, ...(this.lastReleased ? [this.lastReleased] : [])].filter(
      ({ before }) => before._msgid === id,
    );
    const isAmbiguous = others.some(({ open, state }) => open && state.traces[0] !== first?.state.traces[0]);
    return isAmbiguous ? undefined : first;
  }

  private inspect(hold: Hold, outputs: Outputs): void {
    const failure = checksFor(this.node.type).onOutput?.(this.node, outputs, {
      request: hold.call?.request ?? {},
      hasWarned: this.hasWarned,
      readsSource: hold.state.traces[0] instanceof PageTrace,
    });
    if (failure) hold.fail(failure);
    else if (this.node.type === 'http request') {
      const expectsJson = (this.node as { ret?: string }).ret === 'obj';
      for (const trace of hold.state.traces) trace.replied(outputs[0]?.[0]?.payload, expectsJson);
    }
    hold.call?.noteOutputs(outputs);
    hold.endCall(this.wiring(), outputs.flat()[0]);
    for (const reply of outputs[0] ?? []) hold.noteCredentials(credentialsSentFor(reply));
  }
}
