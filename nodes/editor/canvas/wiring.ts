// What reaches what on the canvas, as it stands before Deploy.
import { routeName } from '../../../lib/model/config/destinations';
import { hasOperations, kindOf, settles, type NodeType } from '../../../lib/model/config/node-types';
import { RED, type CanvasNode, type Wire } from '../red';
import { calledBy, exitsOf, instancesOf, placesOf, wiresFrom } from './graph';

export const nodesOfType = <Node extends CanvasNode = CanvasNode>(...types: NodeType[]): Node[] =>
  types.flatMap((type) => RED.nodes.filterNodes<Node>({ type }));

export const endsAttempt = (node: CanvasNode): boolean =>
  hasOperations(node) || settles(node.type, wiresFrom(node, 0).length > 0);

export const isActive = ({ d, z }: CanvasNode): boolean => !d && !RED.nodes.workspace(z)?.disabled;

export const isRoute = (node: CanvasNode): boolean => node.type === 'dispatch-route';

/** A route or dispatch without a name is numbered as in History. */
export function canvasLabelOf(node: CanvasNode): string {
  const kind = kindOf(node.type);
  if (node.name || !kind) return node.name || RED.utils.getNodeLabel(node, node.type);
  const unnamed: string[] = [];
  RED.nodes.eachNode(({ id, type, name }) => {
    if (type === node.type && !name) unnamed.push(id);
  });
  return routeName(kind, '', unnamed.indexOf(node.id) + 1);
}

/** The nodes at which `stopsAt` ends a message's way, if every other node passes it on. */
export function reach(wires: Wire[], stopsAt: (node: CanvasNode) => boolean): CanvasNode[] {
  const ends = new Map<string, CanvasNode>();
  const seen = new Set<string>();
  const places = wires.flatMap(({ target }) => placesOf(target));
  for (const place of places) {
    const { node, vertex } = place;
    if (node.d || seen.has(vertex.id)) continue;
    seen.add(vertex.id);
    if (!vertex.conduit && node.type !== 'link out' && stopsAt(node)) ends.set(node.id, node);
    else places.push(...exitsOf(place).flat(), ...calledBy(place));
  }
  return [...ends.values()];
}

/** The dispatches, or the triggers, whose messages arrive at a route. */
export function feedersOf(route: CanvasNode, type: 'dispatch' | 'dispatch-trigger'): CanvasNode[] {
  return RED.nodes
    .filterNodes({ type })
    .filter((feeder) => !feeder.d && (feeder.z === route.z || !RED.nodes.workspace(feeder.z)?.disabled))
    .filter((feeder) => type !== 'dispatch' || hasOperations(feeder))
    .filter((feeder) =>
      reach(wiresFrom(feeder, type === 'dispatch' ? undefined : 0), hasOperations).some(({ id }) => id === route.id),
    );
}

/** A node in a subflow that is used nowhere cannot be judged by its wires: they may go on outside. */
export const isInUnusedSubflow = ({ z }: CanvasNode): boolean =>
  Boolean(RED.nodes.subflow(z)) && instancesOf(z).length === 0;
