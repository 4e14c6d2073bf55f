// The editor validates a node only when that node changes. These keep its error marker true at other times.
import type { NodeType } from '../../../lib/model/config/node-types';
import { RED, type CanvasNode } from '../red';

export const WIRING_EVENTS = [
  'links:add',
  'links:remove',
  'nodes:add',
  'nodes:remove',
  'nodes:change',
  'junctions:add',
  'junctions:remove',
  'flows:change',
  'flows:remove',
  'subflows:change',
];

export function refreshMarkers(nodes: CanvasNode[]): void {
  const changed = nodes.filter((node) => {
    const before = String(node.validationErrors);
    RED.editor.validateNode(node);
    return before !== String(node.validationErrors);
  });
  for (const node of changed) node.dirty = true;
  if (changed.length) RED.view.redraw();
}

/** Calls the listener after each edit that may have changed what reaches what, once the canvas is whole again. */
export function onWiringChange(listener: () => void): void {
  let due = false;
  const refreshSoon = (): void => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      listener();
    });
  };
  for (const event of WIRING_EVENTS) RED.events.on(event, refreshSoon);
}

/** Validates the nodes of a type, or those `concerned`, again whenever the wiring changes. */
export function refreshMarkersWithWiring(type: NodeType, concerned: (node: CanvasNode) => boolean = () => true): void {
  onWiringChange(() => refreshMarkers(RED.nodes.filterNodes({ type }).filter(concerned)));
}
