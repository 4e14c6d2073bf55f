// The editor validates a node only when that node changes. These keep its error marker true at other times.
import { RED, type CanvasNode } from './red';

const WIRING_EVENTS = [
  'links:add',
  'links:remove',
  'nodes:add',
  'nodes:remove',
  'nodes:change',
  'flows:change',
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

/** Validates the nodes of a type, or those `concerned`, again after each edit that may have changed what reaches what. */
export function refreshMarkersWithWiring(type: string, concerned: (node: CanvasNode) => boolean = () => true): void {
  let due = false;
  const refreshSoon = (): void => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      refreshMarkers(RED.nodes.filterNodes({ type }).filter(concerned));
    });
  };
  for (const event of WIRING_EVENTS) RED.events.on(event, refreshSoon);
}
