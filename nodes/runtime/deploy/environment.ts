import type { Node } from 'node-red';
import type { Placed, Resolved } from '../../../lib/api/context';
import type { Red } from '../node-red';

const REFERENCE = /^\$(?:\{(\S+)\}|\((\S+)\))$/;

/** A running node with the environment of that place. If the node is not deployed there, another on its tab is used. */
export function nodeAt(RED: Red, { node: id, flow, group }: Placed): Node | null {
  const own = RED.nodes.getNode(id) as Node | null;
  if (flow === undefined) return own;
  const neighbours: string[] = [];
  const global: string[] = [];
  RED.nodes.eachNode((each) => void (each.z === flow ? neighbours : each.z ? [] : global).push(each.id));
  const running = [...(own?.z === flow ? [id] : []), ...neighbours, ...global]
    .map((each) => RED.nodes.getNode(each) as Node | null)
    .find(Boolean);
  return running ? (Object.create(running, { g: { value: group } }) as Node) : null;
}

/** A copy of saved properties as the node would get them at deploy: with `${NAME}` replaced from its environment. */
export function withEnvironment<Value>(RED: Red, place: Placed, saved: Value): Resolved<Value> {
  const node = nodeAt(RED, place);
  const { getSetting } = RED.util as unknown as { getSetting: (node: Node | null, name: string) => unknown };
  const unset = new Set<string>();
  const value = JSON.parse(JSON.stringify(saved), (_key, written: unknown) => {
    const found = typeof written === 'string' ? REFERENCE.exec(written) : null;
    if (!found) return written;
    const name = found[1] ?? found[2] ?? '';
    const setting = getSetting(node, name);
    if (setting === undefined) unset.add(name);
    return setting ?? written;
  }) as Value;
  return { value, unset: [...unset] };
}
