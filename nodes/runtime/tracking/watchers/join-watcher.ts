import { isDeepStrictEqual } from 'node:util';
import type { Group } from '../../../../lib/model/work/writes';
import { groupsOf, WrittenGroups } from '../../calls/written-groups';
import type { Message } from '../../node-red';
import { flowFailure } from '../failures/failure';
import { sendingBy, showKey } from '../identity/idempotency-keys';
import { merged } from '../merged-state';
import {
  attemptsOf,
  isEndOfCsv,
  mark,
  partsOf,
  stateOf,
  UNTRACKED,
  withPosition,
  type MessageState,
} from '../message-state';
import type { Trace } from '../traces/trace';
import type { Send } from './intercept';
import type { Invocation } from './invocation';
import { isCommand } from './lost-messages';
import { NodeWatcher } from './node-watcher';

interface JoinSettings {
  mode: string;
  build: string;
  key: string;
  property: string;
  propertyType: string;
  count: number;
  /** In milliseconds. */
  timer: number;
  useparts: boolean;
  accumulate: unknown;
  joiner: string | Buffer;
  receive(msg: Message): void;
}

/** The messages that a Join will make one of. */
interface Joining {
  id: unknown;
  invocations: Set<Invocation>;
  /** Where it builds an object: the message that stands under each key. */
  byKey: Map<string, { invocation: Invocation; value: unknown }>;
  /** Shared by its invocations, so that a trace asks once for them all. */
  canGoOn: (trace: Trace) => boolean;
  abandon: () => void;
}

/** A Join calls `done` for all messages of a group right after it has sent what it made of them. */
export class JoinWatcher extends NodeWatcher {
  private readonly settings = this.node as unknown as JoinSettings;
  private readonly groups = new Map<unknown, Joining>();
  private readonly groupOf = new Map<Invocation, Joining>();
  private pending: { msg: Message; invocations: Invocation[]; send: Send } | undefined;
  private emptying = false;
  private readonly written = new WrittenGroups(this.node.id, this.wiring, (invocations, group) =>
    this.sendAlone(invocations, group),
  );
  private readonly leftOut = new WeakSet<Invocation>();
  private readonly taken = new WeakSet<Invocation>();

  /** The message leaves once it is known whose it is. */
  override send(messages: unknown, original: Send): void {
    this.flush();
    this.pending = { msg: messages as Message, invocations: [], send: original };
    queueMicrotask(() => this.flush());
  }

  protected override begin(msg: Message): Invocation | undefined {
    this.flush();
    if (this.emptying) return undefined;
    const { mode, count, timer, useparts } = this.settings;
    const id = mode !== 'custom' || (count === 0 && useparts) ? partsOf(msg)?.id : undefined;
    const group = this.groups.get(id) ?? this.newGroup(id, msg);
    // With a timeout and no count, it is a delay, and `concurrency` is all that bounds its batch.
    const invocation = this.invocation(msg, stateOf(msg) ?? UNTRACKED, timer === 0 || count > 0);
    if (this.traits.batches && !isEndOfCsv(msg) && this.written.takes(invocation)) {
      this.taken.add(invocation);
      return invocation;
    }
    invocation.canGoOn = group.canGoOn;
    invocation.abandon = group.abandon;
    this.groups.set(id, group);
    this.groupOf.set(invocation, group);
    group.invocations.add(invocation);
    this.noteKeys(group, invocation);
    if (!this.leavesOut(msg)) return invocation;
    this.leftOut.add(invocation);
    for (const trace of invocation.state.traces) trace.fail(flowFailure(this.node, 'clarify', 'dropped'));
    return invocation;
  }

  protected override run(invocation: Invocation | null, handle: () => void): void {
    if (!invocation || !this.taken.has(invocation)) handle();
  }

  protected override beforeDone(invocation: Invocation): void {
    if (this.emptying) invocation.fail(flowFailure(this.node, 'unknown', 'join-emptied'));
    else if (!this.pending) super.beforeDone(invocation);
  }

  protected override afterDone(invocation: Invocation, error: Error | undefined): void {
    if (this.pending && invocation.open && !error) this.pending.invocations.push(invocation);
    else this.finish(invocation);
  }

  protected override release(invocation: Invocation): void {
    const group = this.groupOf.get(invocation);
    this.groupOf.delete(invocation);
    if (group?.invocations.delete(invocation) && group.invocations.size === 0) this.groups.delete(group.id);
    super.release(invocation);
  }

  private newGroup(id: unknown, first: Message): Joining {
    const invocations = new Set<Invocation>();
    const hasOtherAttempts = (own: Trace): boolean =>
      [...invocations].some(({ state }) => state.traces.some((trace) => trace !== own && !trace.failed));
    return {
      id,
      invocations,
      byKey: new Map(),
      canGoOn: (own) => this.settings.timer > 0 || hasOtherAttempts(own),
      abandon: () => this.empty(invocations, first),
    };
  }

  private flush(): void {
    if (!this.pending) return;
    const { msg, invocations, send } = this.pending;
    this.pending = undefined;
    this.sendJoined(msg, invocations, send, this.groupsIn(invocations.filter((each) => !this.leftOut.has(each))));
  }

  /** The sequence of a Batch node is a batch too, once it is joined. */
  private groupsIn(invocations: Invocation[]): MessageState['groups'] {
    const { batched } = invocations[0]?.state ?? {};
    if (this.traits.batches)
      return groupsOf(
        this.node.id,
        invocations.map((each) => ({ state: each.state, member: this.written.memberOf(each) })),
      );
    if (!batched || this.isOfSplit(invocations)) return undefined;
    if (batched.group)
      return new Map(attemptsOf(invocations[0]?.state ?? UNTRACKED).map((trace) => [trace, batched.group as Group]));
    return groupsOf(
      batched.node,
      invocations.map(({ state }) => ({ state, member: state.batched?.member ?? '' })),
    );
  }

  /** Whether they are the parts of one message of a sequence, and not that sequence. */
  private isOfSplit([first]: Invocation[]): boolean {
    return first?.state.position !== first?.state.batched?.position;
  }

  /** Makes what the Join would make of these messages alone. */
  private sendAlone(invocations: Invocation[], group: Group): void {
    const { build, property, propertyType, joiner } = this.settings;
    const messages = invocations.map(({ msg }) => msg);
    const values = messages.map((msg) => (propertyType === 'full' ? { ...msg } : this.valueAt(msg, property)));
    const entries = (): [string, unknown][] => messages.flatMap((msg) => this.entriesOf(msg));
    const bytes = (): Buffer[] =>
      values.flatMap((value, index) => [index > 0 ? joiner : '', value]).map((each) => Buffer.from(each as string));
    const built = {
      array: () => values,
      string: () => values.join(String(joiner)),
      buffer: () => Buffer.concat(bytes()),
    }[build];
    const { parts: _parts, complete: _complete, ...msg } = Object.assign({}, ...messages) as Message;
    this.util.setMessageProperty(
      msg,
      propertyType === 'full' ? 'payload' : property,
      built ? built() : Object.fromEntries(entries()),
      true,
    );
    const groups = new Map(attemptsOf(invocations[0]?.state ?? UNTRACKED).map((trace) => [trace, group]));
    this.sendJoined(msg, invocations, (joined) => this.interception.sendUnseen(joined), groups);
  }

  private sendJoined(msg: Message, invocations: Invocation[], send: Send, groups: MessageState['groups']): void {
    const wires = this.node.wires[0] ?? [];
    let state = withPosition(merged(invocations.map((invocation) => invocation.state)), 'join', msg);
    if (groups) state = { ...state, groups, batched: undefined, key: state.key && { ...state.key, item: undefined } };
    if (state.traces.length > 1) Object.assign(msg, state.label);
    if (state.key) showKey(msg, state.key, attemptsOf(state));
    const sending = sendingBy(this.node.id, wires);
    mark(msg, { state: { ...state, fork: sending?.wires, sending } });
    send(msg);
    for (const trace of state.traces) trace.sent();
    for (const invocation of invocations) this.release(invocation);
  }

  /** Under one key of an object, a later message replaces an earlier one, which is then never delivered. */
  private noteKeys({ byKey }: Joining, invocation: Invocation): void {
    for (const [name, value] of this.entriesOf(invocation.msg)) {
      const replaced = byKey.get(name);
      byKey.set(name, { invocation, value });
      if (!replaced?.invocation.open || isDeepStrictEqual(replaced.value, value)) continue;
      for (const trace of replaced.invocation.state.traces) {
        if (invocation.state.traces.includes(trace)) continue;
        this.leftOut.add(replaced.invocation);
        trace.fail(flowFailure(this.node, 'retry', 'replaced-in-join'));
      }
    }
  }

  /** A message that lacks the property adds nothing to what the Join makes. */
  private leavesOut(msg: Message): boolean {
    const { mode, property, propertyType } = this.settings;
    return mode === 'custom' && propertyType !== 'full' && !isCommand(msg) && this.valueAt(msg, property) === undefined;
  }

  private entriesOf(msg: Message): [string, unknown][] {
    const { mode, build, key, property } = this.settings;
    if (mode !== 'custom') return [];
    const value = this.valueAt(msg, property);
    if (build === 'merged') return Object.entries(value ?? {});
    const name = build === 'object' ? this.valueAt(msg, key) : undefined;
    return name === undefined ? [] : [[String(name as string | number), value]];
  }

  /**
   * A message that an ended attempt left behind would spoil the next group, and shift all later ones. So the group is
   * reset, and other attempts in it are repeated. Messages of other flows are not ours to throw away.
   */
  private empty(invocations: Set<Invocation>, sample: Message): void {
    this.flush();
    const { mode, accumulate } = this.settings;
    const shared = [...invocations].some(({ state }) => state.traces.length === 0);
    if (invocations.size === 0 || shared || mode === 'reduce' || accumulate === true) return;
    const reset = { ...sample, reset: true };
    mark(reset, { state: UNTRACKED });
    this.emptying = true;
    try {
      this.settings.receive(reset);
    } finally {
      this.emptying = false;
    }
  }
}
