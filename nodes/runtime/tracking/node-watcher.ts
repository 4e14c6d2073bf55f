// Follows tracked messages through one node: which it holds, what it sends for each, and how each fails.
import type { Wiring } from '../wiring/wiring';
import { extended } from './lineage';
import { problem } from '../../../lib/model/problem';
import type { FlowNode, Message } from '../node-red';
import { called, caught, passed, withFailure } from './failure-handling';
import { checksFor, errorFailure, flowFailure, type Outputs } from './failures';
import { Hold } from './hold';
import { Interception, type Input, type Interceptor, type Send } from './intercept';
import { arrivedAt, carrierOf, mark, stateOf, withPosition, type MessageState } from './message-state';
import type { NodeTraits } from './node-traits';
import { errorText } from './reply';
import type { Trace } from './trace';

/** How often a node is asked whether its timer has run out, in milliseconds. */
const POLL = 25;

/** The value at a path such as `payload.sku`, as a node's settings name it. */
export const propertyAt = (msg: Message, path: string): unknown =>
  path.split('.').reduce<unknown>((value, name) => (value as Message | undefined)?.[name], msg);

/** One message of a `send`: whose it is, its first port, and the nodes that it goes to. */
interface Departure {
  hold: Hold | undefined;
  port: number;
  wires: string[];
}

const isMessage = (value: unknown): value is Message => typeof value === 'object' && value !== null;

const outputsIn = (messages: unknown): Outputs =>
  (Array.isArray(messages) ? messages : [messages]).map((port: unknown) =>
    Array.isArray(port) ? port.filter(isMessage) : isMessage(port) ? [port] : [],
  );

/** A Delay, Join or Batch node takes these as commands, and sends nothing for them. */
const isCommand = (msg: Message): boolean => 'reset' in msg || 'flush' in msg || 'complete' in msg;

export class NodeWatcher implements Interceptor {
  readonly interception: Interception;
  protected readonly holds = new Set<Hold>();
  /** The hold whose handler, `send` or `done` is running. Null while that of an untracked message is. */
  protected current: Hold | null | undefined;
  private lastReleased: Hold | undefined;

  constructor(
    protected readonly node: FlowNode,
    readonly traits: NodeTraits,
    private readonly wiring: () => Wiring,
  ) {
    this.interception = new Interception(node, this);
    node.on('close', () => {
      for (const hold of this.holds) {
        hold.fail({ result: { outcome: 'unknown', problem: problem('system', 'interrupted') } });
        this.release(hold);
      }
    });
  }

  input({ msg, send, done, handle }: Input): void {
    const hold = this.begin(msg) ?? null;
    const ownSend: Send = (messages) => this.during(hold, () => send(messages));
    const ownDone = (error?: Error): void => {
      if (hold?.open && !error) this.beforeDone(hold);
      this.during(hold, () => done(error));
      if (hold) this.afterDone(hold, error);
    };
    this.during(hold, () => this.run(hold, () => handle(ownSend, ownDone)));
    if (hold?.open) this.afterReturn(hold);
  }

  send(messages: unknown, original: Send): void {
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

    const traces = new Set<Trace>();
    for (const [msg, departure] of sources) {
      for (const trace of this.markOutgoing(msg, departure, outputs)?.traces ?? []) traces.add(trace);
    }
    original(messages);
    for (const trace of traces) trace.sent();
    this.afterSend(holds, sources.size === 0 ? undefined : [...sources.keys()]);
  }

  error(error: unknown, given: unknown, original: () => void): void {
    const msg = isMessage(given) ? given : undefined;
    const holds = this.holdsFailedBy(msg);
    for (const hold of holds) hold.fail(errorFailure(error, this.node), errorText(error));
    const [first] = holds;
    // A Catch node's copy is made inside the call.
    if (msg && first) mark(msg, first);
    original();
    for (const hold of holds) this.afterError(hold);
  }

  warn(warning: unknown): void {
    if (this.current) this.current.warning = warning;
  }

  /** Takes hold of a message that enters the node, if it is tracked. */
  protected begin(msg: Message): Hold | undefined {
    const state = stateOf(msg);
    return state && this.hold(msg, this.node.type === 'catch' ? caught(state) : state, this.traits.waits);
  }

  protected hold(msg: Message, given: MessageState, waits: boolean): Hold {
    const state = arrivedAt(given, this.node.id);
    const hold = new Hold(this.node, msg, state, waits);
    this.holds.add(hold);
    // The node may never finish with it.
    hold.abandon = () => this.holds.delete(hold);
    if (state.traces.length > 0) mark(msg, hold);
    if (!this.traits.isCall) return hold;
    hold.state = called(state);
    hold.beginCall();
    const failure = checksFor(this.node.type).onInput?.(this.node, msg);
    if (failure) hold.fail(failure);
    return hold;
  }

  protected run(_hold: Hold | null, handle: () => void): void {
    handle();
  }

  protected afterReturn(hold: Hold): void {
    if (this.traits.finishesBy === 'return' || (hold.failure && this.traits.isCall)) this.finish(hold);
  }

  /** `messages` is undefined for a send without any. */
  protected afterSend(holds: Set<Hold>, _messages: Message[] | undefined): void {
    if (this.traits.finishesBy === 'send') for (const hold of holds) this.finish(hold);
  }

  /** A Complete node's copy is made inside `done`, and must carry a failure that shows only now. */
  protected beforeDone(hold: Hold): void {
    if (!this.callsDoneEarly) this.checkForLoss(hold);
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
    this.checkForLoss(hold);
    if (!hold.passedOn && !hold.failure) this.noteSilence(hold);
    this.release(hold);
  }

  /** For work that the node does from a timer, after its `done`. */
  protected holdWhile(hold: Hold, isPending: () => boolean): void {
    if (!hold.open) return;
    if (!isPending()) return this.finish(hold);
    hold.timer = setTimeout(() => this.holdWhile(hold, isPending), POLL).unref();
  }

  protected release(hold: Hold): void {
    this.holds.delete(hold);
    this.lastReleased = hold;
    hold.release();
  }

  protected leadsToEnd({ state }: Hold): boolean {
    return state.caller !== undefined || this.wiring().leadsToEnd(this.node.id);
  }

  /** Whether a message that the node has not sent is likely to be sent soon. */
  protected get sendsLater(): boolean {
    return true;
  }

  /** The hold for which the node sends this message. */
  protected holdFor(msg: Message): Hold | undefined {
    const carrier = carrierOf(msg);
    if (carrier instanceof Hold && carrier.node === this.node) return carrier;
    const { current } = this;
    if (!carrier) return current === undefined ? this.holdWithId(msg._msgid) : (current ?? undefined);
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

  /** The state of a message as it leaves, from the state with which it came. */
  protected outgoing(state: MessageState, _hold: Hold | undefined): MessageState {
    return state;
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
    const failure = checksFor(this.node.type).onOutput?.(this.node, outputs, hold.before);
    if (failure) hold.fail(failure);
    hold.call?.noteOutputs(outputs);
  }

  private markOutgoing(msg: Message, { hold, port, wires }: Departure, outputs: Outputs): MessageState | undefined {
    const { node, traits } = this;
    const carrier = carrierOf(msg);
    let state = (carrier ?? hold)?.state;
    const index = hold?.sentByPort[port] ?? 0;
    if (hold) {
      hold.sentByPort[port] = index + 1;
      hold.passedOn ||= wires.length > 0;
    }
    if (!state?.traces.length) return undefined;
    if (!carrier) for (const [name, value] of Object.entries(state.label)) msg[name] ??= value;
    if (!traits.acts && state.failures.length > 0) {
      const chose = traits.branches && this.choseWay(state, wires, outputs);
      state = passed(state, msg, { reads: traits.reads, chose, fresh: !carrier, own: hold?.failure });
    }
    if (hold?.failure) state = withFailure(state, hold.failure, msg);
    if (!state.processed && !traits.isConduit) state = { ...state, processed: true };
    const { position } = state;
    state = withPosition(this.outgoing(state, hold), node.type, msg);
    const isOneOfMany = state.position === position && (index > 0 || (outputs[port]?.length ?? 0) > 1);
    if (isOneOfMany) state = { ...state, lineage: extended(state.lineage, { index }) };
    const fork =
      outputs.length > 1 ? outputs.flatMap((sent, each) => (sent.length > 0 && node.wires[each]) || []) : wires;
    if (fork.length > 1) state = { ...state, fork };
    mark(msg, { state });
    return state;
  }

  /**
   * Whether the node has chosen a way for a failed message. It has not if it sends by all of its outputs, or if it puts
   * the message aside, off the way to the end that its other messages reach.
   */
  private choseWay({ caller }: MessageState, wires: string[], outputs: Outputs): boolean {
    const { id, type, wires: ports } = this.node;
    if (wires.length === 0 || (type === 'function' && ports.every((_, port) => outputs[port]?.length))) return false;
    const wiring = this.wiring();
    return caller !== undefined || !wiring.leadsToEnd(id) || wires.some((wire) => wiring.leadsToEnd(wire));
  }

  /** A node that should have sent something, or written something, has only warned or not even that. */
  private checkForLoss(hold: Hold): void {
    const { type } = this.node;
    const { silence, isCall } = this.traits;
    if (hold.failure || hold.state.traces.length === 0) return;
    const sent = type === 'delay' ? hold.passedOn || !this.node.wires[0]?.length : hold.sent;
    const lost = type === 'udp out' ? hold.warning !== undefined : silence === 'lost' && !sent;
    if (!lost || (!isCall && (isCommand(hold.msg) || this.isEmptySplit(hold)))) return;
    // A side branch may thin out its messages, as an alert behind a rate limit does.
    if (!isCall && !hold.isPart && !this.leadsToEnd(hold)) return;
    const warning = hold.warning === undefined ? undefined : errorText(hold.warning);
    const because = warning ? [problem('flow', 'node-warned', { message: warning })] : undefined;
    hold.fail(flowFailure(this.node, 'clarify', isCall ? 'did-nothing' : 'dropped', because), warning);
  }

  private isEmptySplit({ msg }: Hold): boolean {
    return this.node.type === 'split' && (msg.parts as { type?: unknown } | undefined)?.type !== undefined;
  }

  private noteSilence(hold: Hold): void {
    const { node, traits } = this;
    const { state } = hold;
    if (traits.silence === 'deferred' && node.wires.some(({ length }) => length > 0)) {
      for (const trace of state.traces) trace.deferred(node, this.sendsLater);
    } else if (traits.silence === 'filtered' || (traits.silence === 'lost' && !traits.isCall && !hold.sent)) {
      for (const trace of state.traces) trace.filtered(node, hold.isPart, hold.msg);
      state.caller?.cancel();
    }
  }
}
