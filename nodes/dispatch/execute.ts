// The storing side of a dispatch: its plan for each message, and the hand-over where nodes stand before a route.
import { readDocument } from '../../lib/document/document';
import {
  judgeForDispatch,
  transformed,
  type Copy,
  type Port,
  type Routing,
} from '../../lib/engine/intake/dispatch-plan';
import { Intake, type Incoming, type IntakeProperties } from '../../lib/engine/intake/intake';
import { Budget } from '../../lib/engine/intake/limits';
import type { Receipt } from '../../lib/engine/lifecycle/accept';
import type { Plan } from '../../lib/engine/live-route';
import type { OpenAttempt } from '../../lib/engine/open-attempt';
import { problem, ProblemError } from '../../lib/model/problem';
import { attemptJob } from '../flow/attempt-job';
import { DEFAULT_POLICY, type Behaviour } from '../flow/deploy-route';
import { onPort, type FlowNode, type Message } from '../flow/node-red';
import type { Runtime } from '../flow/runtime';

export interface Execution extends Omit<Routing, 'id' | 'port'> {
  intake: IntakeProperties;
  /** How many milliseconds a hand-over may take. */
  timeout: number;
  clone(msg: Message): Message;
}

export function executing(runtime: Runtime, node: FlowNode, execution: Execution, maxMessageBytes: number): Behaviour {
  const { rules, timeout } = execution;
  const intake = new Intake(node.id, execution.intake, maxMessageBytes);
  const routing: Routing = { ...execution, id: node.id, port };

  function port(index: number): Port {
    const { wiring, engine } = runtime;
    // Inside a packaged subflow the wires cannot be followed, so whatever they lead to is handed over.
    if (!wiring.graph.has(node.id)) return { targets: [], others: Boolean(node.wires[index]?.length), handsOver: true };
    const { targets, others, beyond } = wiring.fromPort(node.id, index);
    const live = targets.flatMap((id) => engine.routes.get(id) ?? []);
    if (live.length < targets.length) throw new ProblemError(problem('system', 'deploying'));
    return { targets: live, others, handsOver: beyond.length > 0 };
  }

  function sendCopy({ port: index, record, rule }: Copy, { operation }: Receipt): void {
    const dispatch = { operation, rule: rule.id, to: rule.to, headers: record.headers, ...record.request };
    const storedBy = runtime.wiring.fromPort(node.id, index).targets;
    const msg = execution.clone({ ...record.properties, payload: record.payload });
    node.send(onPort(index, runtime.tracker.start({ kind: 'copy', storedBy, label: { dispatch }, ids: null }, msg)));
  }

  function plan(incoming: Incoming): Plan {
    const copies: Copy[][] = [];
    const arrivals = intake.arrivals(incoming, (item, flaw) => {
      const ofItem: Copy[] = [];
      copies.push(ofItem);
      return judgeForDispatch(routing, item, ofItem, flaw);
    });
    const afterCommit = (receipts: Receipt[]): void => {
      for (const [index, receipt] of receipts.entries()) {
        if (receipt.status !== 'duplicate') for (const copy of copies[index] ?? []) sendCopy(copy, receipt);
      }
    };
    return { arrivals, afterCommit };
  }

  function begin(attempt: OpenAttempt): void {
    const rule = rules.compiled.find((compiled) => compiled.rule.id === attempt.claim.rule);
    if (!rule) throw new ProblemError(problem('routing', 'rule-gone'));
    const { targets, others, handsOver } = port(rule.port);
    const { to: output } = rule.rule;
    if (targets.length === 0 && !others) throw new ProblemError(problem('routing', 'output-not-wired', { output }));
    const stored = attempt.record();
    const item = { record: stored, document: readDocument(stored.payload), budget: new Budget(maxMessageBytes) };
    const { record } = transformed(item, rule);
    const job = attemptJob(attempt, record);
    if (handsOver) job.sideRoutes = new Set(targets.map(({ id }) => id));
    // Where a route has the message already, the nodes beside it are free to drop their copy.
    const nobodyHasIt = problem('flow', 'hand-over-timeout', { output, seconds: timeout / 1000 });
    attempt.atTimeout = targets.length > 0 ? { outcome: 'completed' } : { outcome: 'clarify', problem: nobodyHasIt };
    node.send(onPort(rule.port, runtime.tracker.start(job, { ...record.properties, payload: record.payload })));
    if (targets.length === 0 && !handsOver) attempt.end({ outcome: 'completed' });
  }

  return {
    policy: { ...DEFAULT_POLICY, order: 'none', timeout, concurrency: 1000 },
    keyed: false,
    each: intake.each,
    obstacle: () => undefined,
    fedByDispatch: () => false,
    plan,
    begin,
  };
}
