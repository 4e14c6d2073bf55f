// The storing side of a dispatch: where its ports lead, and the hand-over to an output's other nodes.
import { documentOf } from '../../lib/document/document';
import type { OpenAttempt } from '../../lib/engine/attempts/open-attempt';
import {
  outputProblem,
  transformed,
  type DispatchPlanner,
  type Port,
  type Ports,
} from '../../lib/intake/dispatch-planner';
import type { Planner } from '../../lib/intake/intake';
import { Budget } from '../../lib/intake/limits';
import { problem, ProblemError } from '../../lib/model/problems/problem';
import type { FlowNode } from '../runtime/node-red';
import type { Runtime } from '../runtime/runtime';
import { HandOverTrace } from '../runtime/tracking/traces/attempt-trace';

export class WiredPorts implements Ports {
  private known: { wiring: Runtime['wiring']; cutOff: boolean[] } | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly node: FlowNode,
  ) {}

  at(index: number): Port {
    const { wiring, engine } = this.runtime;
    const { id, wires } = this.node;
    // Inside a packaged subflow the wires cannot be followed, so whatever they lead to is handed over.
    if (!wiring.graph.has(id)) return { targets: [], others: Boolean(wires[index]?.length) };
    const { targets, others, deadEnd } = wiring.fromPort(id, index);
    const planners = targets.flatMap((target) => engine.routes.get(target)?.planner ?? []);
    if (planners.length < targets.length)
      throw new ProblemError(engine.stoppedFlows()?.problem ?? problem('system', 'deploying'));
    return { targets: planners, others, deadEnd };
  }

  /** A forwarding dispatch asks this for every message, so the answers are kept until the wiring changes. */
  isCutOff(index: number): boolean {
    const { wiring } = this.runtime;
    if (this.known?.wiring !== wiring) this.known = { wiring, cutOff: [] };
    return (this.known.cutOff[index] ??= wiring.fromPort(this.node.id, index).deadEnd !== undefined);
  }

  routesBehind(index?: number): Planner[] {
    const { wiring, engine } = this.runtime;
    const { id, wires } = this.node;
    const routes = (index === undefined ? [...wires.keys()] : [index]).flatMap((port) => wiring.routesFrom(id, port));
    return [...new Set(routes)].flatMap((route) => engine.routes.get(route)?.planner ?? []);
  }
}

/** Sends a stored message from the output that its rule names. */
export function handOver(runtime: Runtime, node: FlowNode, { rules }: DispatchPlanner, attempt: OpenAttempt): void {
  const rule = rules.compiled.find((compiled) => compiled.rule.id === attempt.claim.rule);
  if (!rule) throw new ProblemError(problem('routing', 'rule-gone'));
  const { id, to: output } = rule.rule;
  const { wiring, tracker, maxMessageBytes } = runtime;
  const { targets, others, beyond, result, deadEnd } = wiring.fromPort(node.id, rule.port);
  const isVisible = wiring.graph.has(node.id);
  const isWired = isVisible ? targets.length > 0 || others : Boolean(node.wires[rule.port]?.length);
  const cause = outputProblem(output, isWired, deadEnd);
  if (cause) throw new ProblemError(cause);

  const stored = attempt.record();
  const item = { record: stored, document: documentOf(stored), budget: new Budget(maxMessageBytes) };
  const { record } = transformed(item, rule);
  const expectsEnd = result || beyond.length > 0 || !isVisible;
  const trace = new HandOverTrace(attempt, record, { rule: id, output, directTargets: targets, expectsEnd });
  tracker.start(
    node,
    rule.port,
    trace,
    { dispatch: trace.label },
    { ...runtime.steps.withoutApproval(node.id, record.properties), payload: record.payload },
  );
}
