import { RED, type CanvasNode } from '../red';

const ANY_NUMBER = 10_000;

/**
 * Gives the `outputs` for the definition of a type whose ports depend on its properties.
 *
 * A flow written by hand may omit `outputs`. The editor then takes the definition's number and throws away the wires
 * of all further ports. So the definition allows any number, and each node gets its true one as it is added.
 * `count` must be at least 1, since the editor also falls back on the definition for a node with none.
 */
export function countPortsOnImport<Node extends CanvasNode>(type: string, count: (node: Node) => number): number {
  RED.events.on<Node>('nodes:add', (node) => {
    if (node.type !== type) return;
    const outputs = Math.max(count(node), node.wires?.length ?? 0);
    // Unlike an assignment, this is allowed on a locked tab.
    if (node.outputs !== outputs) Object.defineProperty(node, 'outputs', { value: outputs });
  });
  return ANY_NUMBER;
}
