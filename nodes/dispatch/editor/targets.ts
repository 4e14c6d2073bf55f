// Where each output leads: by the wires on the canvas, and by what the panel is about to change.
import { element, icon } from '../../editor/controls';
import { RED, type CanvasNode, type Wire } from '../../editor/red';
import { canvasLabelOf, isRoute, reach, stores, wiresFrom } from '../../editor/wiring';
import { text } from './node';
import { movePorts, portLabel, portsOf, routingOf, type Routing } from './ports';
import { onAnyChange, Watched, type PanelState, type WantedTarget } from './state';

export interface Target {
  label: string;
  /** A route that exists already. */
  route?: string;
  /** `node`: the wire reaches no route. */
  kind: 'route' | 'node' | 'wanted';
  /** The wire that leads to this target and nowhere else. */
  wire?: Wire;
  wanted?: WantedTarget;
}

export interface Targets {
  byOutput: Map<string, Target[]>;
  /** Labels of the wired ports that are about to go. */
  lost: string[];
}

function labelFrom(dispatch: CanvasNode, target: CanvasNode): string {
  const tab = target.z === dispatch.z ? undefined : RED.nodes.workspace(target.z);
  return tab ? `${canvasLabelOf(target)} (${tab.label})` : canvasLabelOf(target);
}

function targetsAlong(wire: Wire): Target[] {
  const next = reach([wire], () => true);
  const routes = reach([wire], stores).filter(isRoute);
  const others = next.filter((node) => !isRoute(node) && !reach(wiresFrom(node), stores).some(isRoute));
  const shown = next.length ? [...routes, ...others] : [wire.target];
  return shown.map((node) => ({
    label: labelFrom(wire.source, node),
    ...(isRoute(node) ? { kind: 'route', route: node.id } : { kind: 'node' }),
    ...(next.length <= 1 && shown.length === 1 && { wire }),
  }));
}

export function watchTargets(state: PanelState): Watched<Targets> {
  const before = routingOf(state.node);
  const oldPorts = portsOf(before);
  const wired = wiresFrom(state.node).map((wire) => ({ wire, targets: targetsAlong(wire) }));

  const current = (): Targets => {
    const after: Routing = { rules: state.rules.get(), options: state.options.get() };
    const { wanted, cut } = state.plan.get();
    const ports = portsOf(after);
    const numbers = movePorts(before, after);
    const byOutput = new Map(after.rules.map(({ to }): [string, Target[]] => [to, []]));
    const lost = new Set<string>();
    for (const { wire, targets } of wired.filter((entry) => !cut.includes(entry.wire))) {
      const port = ports[numbers[Number(wire.sourcePort)] ?? -1];
      if (typeof port === 'string') byOutput.get(port)?.push(...targets);
      if (port === undefined) lost.add(portLabel(oldPorts[Number(wire.sourcePort)]) ?? '');
    }
    for (const wish of wanted) {
      const rule = after.rules.find(({ id }) => id === wish.rule);
      if (rule) byOutput.get(rule.to)?.push({ kind: 'wanted', label: wish.name, route: wish.route, wanted: wish });
    }
    return { byOutput, lost: [...lost].filter(Boolean) };
  };

  const targets = new Watched(current());
  onAnyChange([state.rules, state.options, state.plan], () => targets.set(current()));
  return targets;
}

export function targetChip({ label, kind }: Target): JQuery {
  return element('span', `dispatch-chip dispatch-chip-${kind}`)
    .attr('title', kind === 'wanted' ? `${label}: ${text('targets.pending')}` : label)
    .append(icon(kind === 'node' ? 'square-o' : 'inbox'), element('span', '', label));
}
