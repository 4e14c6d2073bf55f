import type { Node } from 'node-red';
import type { Red } from './node-red';

const REFERENCE = /^\$(?:\{(\S+)\}|\((\S+)\))$/;

/** A copy of saved properties as the node would get them at deploy: with `${NAME}` replaced from its environment. */
export function withEnvironment<Value>(RED: Red, id: string, saved: Value): Value {
  const node = RED.nodes.getNode(id);
  const { getSetting } = RED.util as unknown as { getSetting: (node: Node, name: string) => unknown };
  return JSON.parse(JSON.stringify(saved), (_key, value: unknown) => {
    const found = typeof value === 'string' ? REFERENCE.exec(value) : null;
    return (found && getSetting(node, found[1] ?? found[2] ?? '')) ?? value;
  }) as Value;
}
