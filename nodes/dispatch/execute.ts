// The storing side of a dispatch: its plan for each message, and the hand-over to an output's other nodes.
import { readDocument } from '../../lib/document/document';
import { judgeForDispatch, transformed, type Port, type Routing } from '../../lib/intake/dispatch-planner';
import { Intake, type Incoming, type IntakeProperties } from '../../lib/intake/intake';
import { Budget } from '../../lib/intake/limits';
import type { Plan } from '../../lib/engine/live-route';
import type { OpenAttempt } from '../../lib/engine/open-attempt';
import { problem, ProblemError } from '../../lib/model/problem';
import { DEFAULT_POLICY, type Behaviour } from '../runtime/deploy/deploy-route';
import type { FlowNode } from '../runtime/node-red';
import type { Runtime } from '../runtime/runtime';
import { HandOverTrace } from '../runtime/tracking/attempt-trace';

export interface Execution extends Omit<Routing, 'id' | 'port'> {
  intake: IntakeProperties;
  /** How many milliseconds a hand-over may take. */
  timeout: number;
}

export function executing(runtime: Runtime, node: FlowNode, execution: Execution, maxMessageBytes: number): Behaviour {
  const { rules, timeout } = execution;
  const intake = new Intake(node.id, execution.intake, maxMessageBytes);
  const routing: Routing = { ...execution, id: node.id, port };

  function port(index: number): Port {
    const { wiring, engine } = runtime;
    // Inside a packaged subflow the wires cannot be followed, so whatever they lead to is handed over.
    if (!wiring.graph.has(node.id)) return { targets: [], others: Boolean(node.wires[index]?.length) };
    const { targets, others } = wiring.fromPort(node.id, index);
    const live = targets.flatMap((id) => engine.routes.get(id) ?? []);
    if (live.length < targets.length) throw new ProblemError(problem('system', 'deploying'));
    return { targets: live, others };
  }

  const plan = (incoming: Incoming): Plan => ({
    arrivals: intake.arrivals(incoming, (item, flaw) => judgeForDispatch(routing, item, flaw)),
  });

  function begin(attempt: OpenAttempt): void {
    const rule = rules.compiled.find((compiled) => compiled.rule.id === attempt.claim.rule);
    if (!rule) throw new ProblemError(problem('routing', 'rule-gone'));
    const { targets, others } = port(rule.port);
    const { to: output } = rule.rule;
    if (targets.length === 0 && !others) throw new ProblemError(problem('routing', 'output-not-wired', { output }));
    const stored = attempt.record();
    const item = { record: stored, document: readDocument(stored.payload), budget: new Budget(maxMessageBytes) };
    const { record } = transformed(item, rule);
    const { beyond, result } = runtime.wiring.fromPort(node.id, rule.port);
    const trace = new HandOverTrace(attempt, record, {
      rule: rule.rule.id,
      output,
      served: targets.map(({ id }) => id),
      expectsEnd: result || beyond.length > 0 || !runtime.wiring.graph.has(node.id),
    });
    const properties = { ...record.properties, payload: record.payload };
    runtime.tracker.start(node, rule.port, trace, { dispatch: trace.label }, properties);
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
