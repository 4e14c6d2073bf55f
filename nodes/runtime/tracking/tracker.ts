// Starts traces, and puts a watcher on each node that their messages reach.
import { Engine } from '../../../lib/engine/engine';
import { observeSockets } from '../calls/http-sockets';
import { onPort, type FlowNode, type Message, type Red } from '../node-red';
import type { Wiring } from '../wiring/wiring';
import { meetsSuccessAt } from './failures/branches';
import { keepOutOfBatch, stopBefore } from './failures/carried';
import { noteStatus } from './failures/connections';
import { flowFailure } from './failures/failure';
import { observeRedirects } from './failures/redirects';
import { sendingBy } from './identity/idempotency-keys';
import { describeLineage } from './identity/lineage';
import { arrivedAt, mark, partsOf, stateOf, unmark, type MessageState } from './message-state';
import { AttemptTrace } from './traces/attempt-trace';
import type { Trace } from './traces/trace';
import { BatchWatcher } from './watchers/batch-watcher';
import { DispatchWatcher } from './watchers/dispatch-watcher';
import { FilterWatcher } from './watchers/filter-watcher';
import { ForeignWatcher } from './watchers/foreign-watcher';
import { FunctionWatcher } from './watchers/function/function-watcher';
import { HttpRequestWatcher } from './watchers/http-request-watcher';
import { JoinWatcher } from './watchers/join-watcher';
import { LinkCallWatcher } from './watchers/link-call-watcher';
import { traitsOf } from './watchers/node-traits';
import { NodeWatcher } from './watchers/node-watcher';
import { SwitchWatcher } from './watchers/switch/switch-watcher';
import { TriggerWatcher } from './watchers/trigger-watcher';

const HOOK = 'onReceive.dispatch';

const WATCHERS: Record<string, typeof NodeWatcher> = {
  dispatch: DispatchWatcher,
  function: FunctionWatcher,
  'http request': HttpRequestWatcher,
  batch: BatchWatcher,
  join: JoinWatcher,
  rbe: FilterWatcher,
  trigger: TriggerWatcher,
  'link call': LinkCallWatcher,
  switch: SwitchWatcher,
};

interface ReceiveEvent {
  msg: Message;
  destination: { node: FlowNode };
}

interface Hooks {
  add(name: string, hook: (event: ReceiveEvent) => false | undefined): void;
  remove(name: string): void;
}

export class Tracker {
  private readonly watchers = new WeakMap<FlowNode, NodeWatcher>();
  private readonly users = new Set<FlowNode>();
  private stopObserving: (() => void)[] = [];

  constructor(
    private readonly RED: Red,
    private readonly wiring: () => Wiring,
    private readonly engine: () => Engine,
  ) {
    RED.events.off('node-status', noteStatus).on('node-status', noteStatus);
  }

  /** The hook slows down every flow a little, so it is set only while a node that starts traces is deployed. */
  use(node: FlowNode): void {
    if (this.users.has(node)) return;
    const hooks = this.RED.hooks as unknown as Hooks | undefined;
    if (this.users.size === 0) {
      hooks?.remove(HOOK);
      hooks?.add(HOOK, (event) => this.onReceive(event));
      this.stopObserving = [observeRedirects(), observeSockets()];
    }
    this.users.add(node);
    node.on('close', () => {
      if (!this.users.delete(node) || this.users.size > 0) return;
      hooks?.remove(HOOK);
      for (const stop of this.stopObserving) stop();
    });
  }

  /** Call it once the flows have started. A Switch or Join must be watched from its first message, whoever sends that. */
  prepare(): void {
    const wiring = this.wiring();
    for (const { id, wires } of this.users) {
      for (const { id: reached, saved } of wires.flatMap((_, port) => wiring.fromPort(id, port).vertices)) {
        const node = saved.type === 'switch' || saved.type === 'join' ? this.RED.nodes.getNode(reached) : undefined;
        if (node) this.watcherOf(node as unknown as FlowNode);
      }
    }
  }

  /** Sends a trace's first message. `label` is added to it, and to whatever message a node later makes afresh. */
  start(
    node: FlowNode,
    port: number,
    trace: Trace,
    label: Message,
    properties: Message,
    resumed?: Partial<MessageState>,
  ): void {
    this.use(node);
    const msg: Message = { ...properties, ...label, _msgid: this.RED.util.generateId() };
    const sending = sendingBy(node.id, node.wires[port] ?? []);
    const key = trace instanceof AttemptTrace ? { key: trace.idempotencyKey } : undefined;
    const partsId = partsOf(msg)?.id;
    mark(msg, {
      state: {
        traces: [trace],
        label,
        failures: [],
        position: '',
        partsId,
        fork: sending?.wires,
        sending,
        key,
        ...resumed,
      },
    });
    trace.activity.visit(node.id);
    node.send(onPort(port, msg));
    trace.sent();
  }

  /** Stops a message that must not reach a node which acts. Returns whether it has. */
  stopBefore(node: FlowNode, state: MessageState, msg: Message): boolean {
    return stopBefore(node, state, msg, state.failures.length > 0 ? meetsSuccessAt(node, this.wiring()) : undefined);
  }

  /** Returning false keeps the message from the node. */
  private onReceive({ msg, destination: { node } }: ReceiveEvent): false | undefined {
    const state = stateOf(msg);
    if (!state) return undefined;
    if (state.traces[0]?.passive) {
      if (!state.traces.some((trace) => trace.follows(node.id))) unmark(msg);
      else if (!this.watcherOf(node).interception.hasHandler)
        for (const trace of state.traces) trace.fail(flowFailure(node, 'retry', 'not-ready'));
      return undefined;
    }
    const { traits, interception } = this.watcherOf(node);
    // A step's reply rules come first.
    const stops = traits.acts && node.type !== 'dispatch-step';
    if (stops && this.stopBefore(node, state, msg)) return false;
    if (traits.batches && state.failures.length > 0 && this.isWholeRecord(state, node) && keepOutOfBatch(state, msg))
      return false;
    if (!interception.hasHandler) for (const trace of state.traces) trace.fail(flowFailure(node, 'retry', 'not-ready'));
    return undefined;
  }

  /** Whether it is the only message of its attempt that can reach the node. */
  private isWholeRecord(state: MessageState, { id }: FlowNode): boolean {
    const { branches, places } = describeLineage(arrivedAt(state, id).lineage, id, this.wiring());
    return state.traces.length === 1 && state.position + branches + places === '';
  }

  private watcherOf(node: FlowNode): NodeWatcher {
    let watcher = this.watchers.get(node);
    if (!watcher) {
      const traits = traitsOf(node, this.wiring().graph.get(node.id)?.saved);
      const Watcher = WATCHERS[node.type] ?? (traits.finishesBy === 'unknown' ? ForeignWatcher : NodeWatcher);
      watcher = new Watcher(node, traits, this.wiring, this.RED.util, this.engine);
      this.watchers.set(node, watcher);
    }
    watcher.interception.renew();
    return watcher;
  }
}
