// Where each output leads: by the wires on the canvas, and by what the panel is about to change.
import { hasOperations } from '../../../../lib/model/config/node-types';
import type { Problem } from '../../../../lib/model/problems/problem';
import { wiresFrom } from '../../../editor/canvas/graph';
import { canvasLabelOf, isRoute, reach } from '../../../editor/canvas/wiring';
import { element, icon } from '../../../editor/controls/controls';
import { RED, type CanvasNode, type Wire } from '../../../editor/red';
import { savedWiring } from '../../../runtime/wiring/configuration';
import { text } from '../node';
import { movePorts, portLabel, portsOf, routingOf } from '../ports';
import { onAnyChange, Watched, type PanelState, type WantedTarget } from '../state';
import { deadEndAlong } from './canvas-wiring';

export interface Target {
  label: string;
  /** A route that exists already. */
  route?: string;
  /** `node`: a further dispatch, or a node that leads to no route. `dead`: a way along it is cut off, for the reason in `deadEnd`. */
  kind: 'route' | 'node' | 'wanted' | 'dead';
  deadEnd?: Problem;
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

function targetsAlong(wire: Wire, deadEnd: Problem | undefined): Target[] {
  const next = reach([wire], () => true);
  const storing = reach([wire], hasOperations);
  const others = next.filter(
    (node) => !hasOperations(node) && (storing.length === 0 || !reach(wiresFrom(node), hasOperations).length),
  );
  const shown = next.length || deadEnd ? [...storing, ...others] : [wire.target];
  const dead: Target[] = deadEnd
    ? [{ label: labelFrom(wire.source, wire.target), kind: 'dead', deadEnd, ...(shown.length === 0 && { wire }) }]
    : [];
  const live = shown.map((node): Target => ({
    label: labelFrom(wire.source, node),
    ...(isRoute(node) ? { kind: 'route', route: node.id } : { kind: 'node' }),
    ...(next.length <= 1 && shown.length === 1 && { wire }),
  }));
  return [...live, ...dead];
}

export function watchTargets(state: PanelState): Watched<Targets> {
  const before = routingOf(state.node);
  const oldPorts = portsOf(before);
  const wiring = savedWiring(state.flows);
  const wired = wiresFrom(state.node).map((wire) => ({
    wire,
    targets: targetsAlong(wire, deadEndAlong(wiring, wire)),
  }));

  const current = (): Targets => {
    const after = state.routing;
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

const CHIP_ICONS: Record<Target['kind'], string> = {
  route: 'inbox',
  wanted: 'inbox',
  node: 'square-o',
  dead: 'chain-broken',
};

export function targetChip({ label, kind }: Target): JQuery {
  return element('span', `dispatch-chip dispatch-chip-${kind}`)
    .attr('title', kind === 'wanted' ? `${label}: ${text('targets.pending')}` : label)
    .append(icon(CHIP_ICONS[kind]), element('span', '', label));
}
