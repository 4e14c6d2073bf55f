import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../node-red';
import { flowFailure } from '../failures/failure';
import { sendingBy, showKey } from '../identity/idempotency-keys';
import { attemptsOf, mark, merged, partsOf, stateOf, UNTRACKED, withPosition } from '../message-state';
import type { Trace } from '../traces/trace';
import type { Hold } from './hold';
import type { Send } from './intercept';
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
  receive(msg: Message): void;
}

/** The messages that a Join will make one of. */
interface Group {
  id: unknown;
  holds: Set<Hold>;
  /** Where it builds an object: the message that stands under each key. */
  byKey: Map<string, { hold: Hold; value: unknown }>;
  /** Shared by its holds, so that a trace asks once for them all. */
  canGoOn: (trace: Trace) => boolean;
  abandon: () => void;
}

/** A Join calls `done` for all messages of a group right after it has sent what it made of them. */
export class JoinWatcher extends NodeWatcher {
  private readonly settings = this.node as unknown as JoinSettings;
  private readonly groups = new Map<unknown, Group>();
  private readonly groupOf = new Map<Hold, Group>();
  private pending: { msg: Message; holds: Hold[]; send: Send } | undefined;
  private emptying = false;

  /** The message leaves once it is known whose it is. */
  override send(messages: unknown, original: Send): void {
    this.flush();
    this.pending = { msg: messages as Message, holds: [], send: original };
    queueMicrotask(() => this.flush());
  }

  protected override begin(msg: Message): Hold | undefined {
    this.flush();
    if (this.emptying) return undefined;
    const { mode, count, timer, useparts } = this.settings;
    const id = mode !== 'custom' || (count === 0 && useparts) ? partsOf(msg)?.id : undefined;
    const group = this.groups.get(id) ?? this.newGroup(id, msg);
    // With a timeout and no count, it is a delay, and `concurrency` is all that bounds its batch.
    const hold = this.hold(msg, stateOf(msg) ?? UNTRACKED, timer === 0 || count > 0);
    hold.canGoOn = group.canGoOn;
    hold.abandon = group.abandon;
    this.groups.set(id, group);
    this.groupOf.set(hold, group);
    group.holds.add(hold);
    this.noteKeys(group, hold);
    if (this.leavesOut(msg))
      for (const trace of hold.state.traces) trace.fail(flowFailure(this.node, 'clarify', 'dropped'));
    return hold;
  }

  protected override beforeDone(hold: Hold): void {
    if (this.emptying) hold.fail(flowFailure(this.node, 'unknown', 'join-emptied'));
    else if (!this.pending) super.beforeDone(hold);
  }

  protected override afterDone(hold: Hold, error: Error | undefined): void {
    if (this.pending && hold.open && !error) this.pending.holds.push(hold);
    else this.finish(hold);
  }

  protected override release(hold: Hold): void {
    const group = this.groupOf.get(hold);
    this.groupOf.delete(hold);
    if (group?.holds.delete(hold) && group.holds.size === 0) this.groups.delete(group.id);
    super.release(hold);
  }

  private newGroup(id: unknown, first: Message): Group {
    const holds = new Set<Hold>();
    const hasOtherAttempts = (own: Trace): boolean =>
      [...holds].some(({ state }) => state.traces.some((trace) => trace !== own && !trace.failed));
    return {
      id,
      holds,
      byKey: new Map(),
      canGoOn: (own) => this.settings.timer > 0 || hasOtherAttempts(own),
      abandon: () => this.empty(holds, first),
    };
  }

  private flush(): void {
    if (!this.pending) return;
    const { msg, holds, send } = this.pending;
    this.pending = undefined;
    const wires = this.node.wires[0] ?? [];
    const state = withPosition(merged(holds.map((hold) => hold.state)), 'join', msg);
    if (state.traces.length > 1) Object.assign(msg, state.label);
    if (state.key) showKey(msg, state.key, attemptsOf(state));
    const sending = sendingBy(this.node.id, wires);
    mark(msg, { state: { ...state, fork: sending?.wires, sending } });
    send(msg);
    for (const trace of state.traces) trace.sent();
    for (const hold of holds) this.release(hold);
  }

  /** Under one key of an object, a later message replaces an earlier one, which is then never delivered. */
  private noteKeys({ byKey }: Group, hold: Hold): void {
    for (const [name, value] of this.entriesOf(hold.msg)) {
      const replaced = byKey.get(name);
      byKey.set(name, { hold, value });
      if (!replaced?.hold.open || isDeepStrictEqual(replaced.value, value)) continue;
      for (const trace of replaced.hold.state.traces) {
        if (!hold.state.traces.includes(trace)) trace.fail(flowFailure(this.node, 'retry', 'replaced-in-join'));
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
  private empty(holds: Set<Hold>, sample: Message): void {
    this.flush();
    const { mode, accumulate } = this.settings;
    const shared = [...holds].some(({ state }) => state.traces.length === 0);
    if (holds.size === 0 || shared || mode === 'reduce' || accumulate === true) return;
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
