// Follows tracked messages through one node: which it holds, what it sends for each, and how each fails.
import { Engine } from '../../../../lib/engine/engine';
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
import { Interception, type Input, type Interceptor, type Send } from './intercept';
import { Invocation } from './invocation';
import { checkForLoss, noteSilence } from './lost-messages';
import type { NodeTraits } from './node-traits';
import { detached } from './running';
import type { Departure, WatchedNode } from './watched-node';

/** How often a node is asked whether its timer has run out, in milliseconds. */
const POLL = 25;

/** The list of ports may have holes, as in `[, msg]`. */
const outputsIn = (messages: unknown): Outputs =>
  (Array.isArray(messages) ? [...(messages as unknown[])] : [messages]).map((port) =>
    Array.isArray(port) ? port.filter(isObject) : isObject(port) ? [port] : [],
  );

/** Finishes with a message in the node's place, after sending this one. */
export type StandIn = (msg: Message | undefined) => void;

export class NodeWatcher implements Interceptor, WatchedNode {
  readonly interception: Interception;
  protected readonly invocations = new Set<Invocation>();
  /** The invocation whose handler, `send` or `done` is running. Null while that of an untracked message is. */
  protected current: Invocation | null | undefined;
  private lastReleased: Invocation | undefined;
  /** It has warned since it last sent. */
  private hasWarned = false;
  private isClosed = false;

  constructor(
    readonly node: FlowNode,
    readonly traits: NodeTraits,
    readonly wiring: () => Wiring,
    protected readonly util: Red['util'],
    protected readonly engine: () => Engine,
  ) {
    this.interception = new Interception(node, this);
    node.on('close', () => {
      this.isClosed = true;
      for (const invocation of this.invocations) this.interrupt(invocation);
    });
  }

  input({ msg, send, done, handle }: Input): void {
    const invocation = this.begin(msg) ?? null;
    const ownSend: Send = (messages) => this.during(invocation, () => send(messages));
    const ownDone = (error?: Error): void => {
      if (invocation?.open && !error) this.beforeDone(invocation);
      if (invocation && !error && !this.callsDoneEarly) invocation.endCall(this.wiring());
      this.during(invocation, () => done(error));
      if (invocation) this.afterDone(invocation, error);
    };
    const answer: StandIn = (reply) => {
      if (reply) ownSend(reply);
      ownDone();
    };
    this.during(invocation, () => this.run(invocation, () => handle(ownSend, ownDone), answer));
    if (invocation?.open) this.afterReturn(invocation);
  }

  send(given: unknown, original: Send): void {
    const messages = this.separated(given);
    const outputs = outputsIn(messages);
    const sources = new Map<Message, Departure>();
    for (const [port, sent] of outputs.entries()) {
      for (const msg of sent) {
        const departure = sources.get(msg) ?? { invocation: this.invocationFor(msg), port, wires: [] };
        departure.wires.push(...(this.node.wires[port] ?? []));
        sources.set(msg, departure);
      }
    }
    const invocations = new Set<Invocation>();
    for (const { invocation } of sources.values()) if (invocation) invocations.add(invocation);
    if (this.traits.isCall) for (const invocation of invocations) this.inspect(invocation, outputs);
    this.hasWarned = false;

    const traces = new Set<Trace>();
    for (const [msg, departure] of sources) {
      for (const trace of markOutgoing(this, msg, departure, outputs)?.traces ?? []) traces.add(trace);
    }
    detached(() => {
      original(messages);
      for (const trace of traces) trace.sent();
    });
    this.afterSend(invocations, sources.size === 0 ? undefined : [...sources.keys()]);
  }

  error(error: unknown, given: unknown, original: () => void): void {
    const msg = isObject(given) ? given : undefined;
    const invocations = this.invocationsFailedBy(msg);
    for (const invocation of invocations) invocation.fail(errorFailure(error, this.node), errorText(error));
    const [first] = invocations;
    // A Catch node's copy is made inside the call.
    if (msg && first) mark(msg, first);
    original();
    for (const invocation of invocations) this.afterError(invocation);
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

  /** Opens an invocation for a message that enters the node, if it is tracked. */
  protected begin(msg: Message): Invocation | undefined {
    const state = stateOf(msg);
    return state && this.invocation(msg, this.node.type === 'catch' ? caught(state) : state, this.traits.waits);
  }

  protected invocation(msg: Message, given: MessageState, waits: boolean): Invocation {
    const { id } = this.node;
    const arrived = arrivedAt(given, id);
    const state = arrived.sending ? withOwnKey(arrived, msg, id, attemptsOf(arrived), this.wiring()) : arrived;
    const invocation = new Invocation(this.node, msg, state, waits);
    this.invocations.add(invocation);
    // The node may never finish with it. V8 takes an arrow function that is assigned to a property for long-lived, and
    // would keep the whole attempt until the next full garbage collection.
    invocation.abandon = this.invocations.delete.bind(this.invocations, invocation);
    if (state.traces.length > 0) mark(msg, invocation);
    if (!this.traits.isCall) return invocation;
    invocation.beginCall();
    invocation.noteCredentials(credentialsOf(this.node));
    const failure = checksFor(this.node.type).onInput?.(this.node, msg);
    if (failure) invocation.fail(failure);
    return invocation;
  }

  protected run(_invocation: Invocation | null, handle: () => void, _answer: StandIn): void {
    handle();
  }

  /** A call has sent its reply, which has been judged. */
  protected afterReply(_invocation: Invocation, _reply: Message | undefined): void {}

  protected afterReturn(invocation: Invocation): void {
    // MQTT Out only warns of a topic that it cannot use, and calls no `done`.
    const hasGivenUp = invocation.failure ?? (this.node.type === 'mqtt out' && invocation.warning);
    if (this.traits.finishesBy === 'return' || (hasGivenUp && this.traits.isCall)) this.finish(invocation);
  }

  /** `messages` is undefined for a send without any. */
  protected afterSend(invocations: Set<Invocation>, _messages: Message[] | undefined): void {
    if (this.traits.finishesBy === 'send') for (const invocation of invocations) this.finish(invocation);
  }

  /** A Complete node's copy is made inside `done`, and must carry a failure that shows only now. */
  protected beforeDone(invocation: Invocation): void {
    if (!this.callsDoneEarly) checkForLoss(this, invocation);
  }

  protected afterDone(invocation: Invocation, error: Error | undefined): void {
    if (error || !this.callsDoneEarly) this.finish(invocation);
  }

  /** Many nodes do not call `done` after an error. */
  protected afterError(invocation: Invocation): void {
    this.finish(invocation);
  }

  /** The node has finished with the message. */
  protected finish(invocation: Invocation): void {
    if (!invocation.open) return;
    checkForLoss(this, invocation);
    invocation.endCall(this.wiring());
    if (!invocation.passedOn && !invocation.failure) noteSilence(this, invocation);
    this.release(invocation);
  }

  /** For work that the node does from a timer, after its `done`. */
  protected poll(invocation: Invocation, isPending: () => boolean, then: () => void): void {
    if (!invocation.open) return;
    // Closing has cleared the node's timers, also those for attempts that had ended by then.
    if (this.isClosed) return this.interrupt(invocation);
    if (!isPending()) return then();
    invocation.timer = setTimeout(() => this.poll(invocation, isPending, then), POLL).unref();
  }

  protected release(invocation: Invocation): void {
    this.invocations.delete(invocation);
    this.lastReleased = invocation;
    invocation.release();
  }

  leadsToEnd({ state }: Invocation): boolean {
    return state.caller !== undefined || state.traces[0]?.passive === true || this.wiring().leadsToEnd(this.node.id);
  }

  get sendsLater(): boolean {
    return true;
  }

  /** The invocation for which the node sends this message. */
  protected invocationFor(msg: Message): Invocation | undefined {
    const carrier = carrierOf(msg);
    if (carrier instanceof Invocation && carrier.node === this.node) return carrier;
    const { current } = this;
    if (!carrier) return current === undefined ? this.invocationWithId(msg._msgid) : (current ?? undefined);
    if (current && carrier.state.traces[0]?.passive) return current;
    // The node kept this message from earlier, or sends it a second time.
    const isSame = (invocation: Invocation): boolean =>
      invocation.state.traces.some((trace) => carrier.state.traces.includes(trace));
    if (current === undefined) return [...this.invocations].find((invocation) => invocation.msg === msg);
    return current && isSame(current) ? current : undefined;
  }

  /** The invocations that an error is about. One that comes without a message may be about any. */
  protected invocationsFailedBy(msg: Message | undefined): Invocation[] {
    const invocation = msg ? this.invocationFor(msg) : this.current;
    // File reports every error of a stream with the message that opened it, however long ago.
    if (this.node.type === 'file' && !invocation?.open) return [];
    if (invocation) return [invocation];
    const state = msg && stateOf(msg);
    if (state) {
      // The node has kept the message from earlier, and holds it for no longer than this.
      const kept = new Invocation(this.node, msg, state, false);
      kept.release();
      return [kept];
    }
    return msg?._msgid === undefined && this.current === undefined ? [...this.invocations] : [];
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

  private interrupt(invocation: Invocation): void {
    invocation.fail({ result: { outcome: 'unknown', problem: problem('system', 'interrupted') } });
    this.release(invocation);
  }

  private get callsDoneEarly(): boolean {
    return this.node.type === 'tcp request' && this.traits.finishesBy === 'send';
  }

  protected during(invocation: Invocation | null, work: () => void): void {
    const outer = this.current;
    this.current = invocation;
    try {
      work();
    } finally {
      this.current = outer;
    }
  }

  /** An old-style node that sends a new message may give it the id of the one it received. */
  private invocationWithId(id: string | undefined): Invocation | undefined {
    if (id === undefined) return undefined;
    const [first, ...others] = [...this.invocations, ...(this.lastReleased ? [this.lastReleased] : [])].filter(
      ({ before }) => before._msgid === id,
    );
    const isAmbiguous = others.some(({ open, state }) => open && state.traces[0] !== first?.state.traces[0]);
    return isAmbiguous ? undefined : first;
  }

  private inspect(invocation: Invocation, outputs: Outputs): void {
    const failure = checksFor(this.node.type).onOutput?.(this.node, outputs, {
      request: invocation.call?.request ?? {},
      hasWarned: this.hasWarned,
      readsSource: invocation.state.traces[0] instanceof PageTrace,
    });
    if (failure) invocation.fail(failure);
    else if (this.node.type === 'http request') {
      const expectsJson = (this.node as { ret?: string }).ret === 'obj';
      for (const trace of invocation.state.traces) trace.replied(outputs[0]?.[0]?.payload, expectsJson);
    }
    invocation.call?.noteOutputs(outputs);
    invocation.endCall(this.wiring(), outputs.find((port) => port.length > 0)?.[0]);
    for (const reply of outputs[0] ?? []) invocation.noteCredentials(credentialsSentFor(reply));
    this.afterReply(invocation, outputs[0]?.[0]);
  }
}
