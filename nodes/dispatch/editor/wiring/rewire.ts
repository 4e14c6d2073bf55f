// Changes to a dispatch node's wires, as events for the editor's undo history.
import type { Rule } from '../../../../lib/model/config/rules';
import { wiresFrom } from '../../../editor/canvas/graph';
import { RED, type CanvasNode, type HistoryEvent, type Wire } from '../../../editor/red';
import type { DispatchNode } from '../node';
import { movePorts, portsOf, routingOf, type Routing } from '../ports';
import type { WantedTarget } from '../state';
import { wireTargets } from './wire-targets';

/** A link node that only this wire fed has no purpose without it. One in a group is left to the designer. */
const isAbandonedLink = (node: CanvasNode): boolean =>
  node.type === 'link out' && !node.g && !RED.nodes.getNodeLinks(node, 1).length;

/** Gives the node the ports of `after` and moves its wires along, except those in `cut`. */
export function rewire(node: DispatchNode, before: Routing, after: Routing, cut: Wire[] = []): HistoryEvent[] {
  const dirty = RED.nodes.dirty();
  const numbers = movePorts(before, after);
  const portFor = (wire: Wire): number | undefined =>
    cut.includes(wire) ? undefined : numbers[Number(wire.sourcePort)];
  const removed = wiresFrom(node).filter((wire) => portFor(wire) !== Number(wire.sourcePort));
  const added = removed.flatMap((wire) => {
    const sourcePort = portFor(wire);
    return sourcePort === undefined ? [] : [{ source: node, sourcePort, target: wire.target }];
  });

  node.outputs = portsOf(after).length;
  if (!removed.length) return [];
  for (const wire of removed) RED.nodes.removeLink(wire);
  for (const wire of added) RED.nodes.addLink(wire);
  const abandoned = [...new Set(cut.map(({ target }) => target))].filter(isAbandonedLink);
  for (const { id } of abandoned) RED.nodes.remove(id);
  return [
    { t: 'delete', nodes: abandoned, links: removed, dirty },
    { t: 'add', links: added, dirty },
  ];
}

/** Sets properties of a node whose dialog is closed. A dispatch's wires stay with their outputs. */
export function editNode(node: DispatchNode, properties: Record<string, unknown>): HistoryEvent[] {
  const before = routingOf(node);
  const names = [...Object.keys(properties), 'outputs'];
  const changes = Object.fromEntries(names.map((name): [string, unknown] => [name, Reflect.get(node, name)]));
  const events: HistoryEvent[] = [{ t: 'edit', node, changes, changed: node.changed, dirty: RED.nodes.dirty() }];
  Object.assign(node, properties, { changed: true });
  if (node.type === 'dispatch') events.push(...rewire(node, before, routingOf(node)));
  events.push({ t: 'delete', links: RED.editor.updateNodeProperties(node), dirty: RED.nodes.dirty() });
  RED.editor.validateNode(node);
  RED.events.emit('nodes:change', node);
  return events;
}

export function asOneStep(change: () => HistoryEvent[]): void {
  const dirty = RED.nodes.dirty();
  RED.history.push({ t: 'multi', events: change(), dirty });
  RED.nodes.dirty(true);
  RED.view.redraw(true);
}

/**
 * Gives a dispatch node new rules while its dialog is closed, as one undo step. Wires stay with their outputs.
 * It throws, and changes nothing, if the node's tab is locked.
 */
export function applyRules(node: DispatchNode, rules: Rule[], wanted: WantedTarget[] = []): void {
  asOneStep(() => [...editNode(node, { rules }), ...wireTargets(node, routingOf(node), wanted)]);
}
