// Changes to a dispatch node's wires, as events for the editor's undo history.
import type { Rule } from '../../../lib/model/rules';
import { RED, type CanvasNode, type HistoryEvent, type Wire } from '../../flow/editor/red';
import { wiresFrom } from '../../flow/editor/wiring';
import type { DispatchNode } from './node';
import { movePorts, portsOf, routingOf, type Routing } from './ports';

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

/**
 * Gives a dispatch node new rules while its dialog is closed, as one undo step. Wires stay with their outputs.
 * It throws, and changes nothing, if the node's tab is locked.
 */
export function applyRules(node: DispatchNode, rules: Rule[]): void {
  const dirty = RED.nodes.dirty();
  const before = routingOf(node);
  const changes = { rules: node.rules, outputs: node.outputs };
  const edit: HistoryEvent = { t: 'edit', node, changes, changed: node.changed, dirty };
  node.rules = rules;
  const events = rewire(node, before, routingOf(node));
  node.changed = true;
  RED.editor.updateNodeProperties(node);
  RED.editor.validateNode(node);
  RED.history.push({ t: 'multi', events: [edit, ...events], dirty });
  RED.nodes.dirty(true);
  RED.events.emit('nodes:change', node);
  RED.view.redraw(true);
}
