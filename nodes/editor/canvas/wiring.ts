// What reaches what on the canvas, as it stands before Deploy.
import { routeName } from '../../../lib/model/config/destinations';
import { hasOperations, kindOf, settles, type NodeType } from '../../../lib/model/config/node-types';
import { RED, type CanvasNode, type Wire } from '../red';

const SUBFLOW_INSTANCE = 'subflow:';

/** A node, and the subflow instances through which a message has entered it, outermost first. */
export interface Place {
  node: CanvasNode;
  within: CanvasNode[];
}

/** The places that all get a copy of one message, each with the wire that leads there, if one does. */
export type Exit = (Place & { wire?: Wire })[];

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

export const wiresFrom = (node: CanvasNode, port?: number): Wire[] =>
  RED.nodes.getNodeLinks(node).filter((wire) => port === undefined || Number(wire.sourcePort) === port);

export const keyOf = ({ node, within }: Place): string => [...within, node].map(({ id }) => id).join();

export const instancesOf = (subflow: string): CanvasNode[] =>
  RED.nodes.filterNodes({ type: SUBFLOW_INSTANCE + subflow });

const along = (wires: Wire[], within: CanvasNode[]): Exit => wires.map((wire) => ({ node: wire.target, within, wire }));

function portsOf({ node, within }: Place): Exit[] {
  const ports = new Set(wiresFrom(node).map(({ sourcePort }) => Number(sourcePort)));
  return [...ports].map((port) => along(wiresFrom(node, port), within));
}

/** A link counts if either of its ends names the other. */
export function linked({ node, within }: Place): Place[] {
  return RED.nodes
    .filterNodes({ type: 'link in' })
    .filter((target) => node.links?.includes(target.id) || target.links?.includes(node.id))
    .filter(
      (target) => target.z === node.z || !(RED.nodes.workspace(target.z)?.disabled || RED.nodes.subflow(target.z)),
    )
    .map((target) => ({ node: target, within: target.z === node.z ? within : [] }));
}

/** Where a message goes from something that only carries it along. Undefined for any other node. */
function carriedOn(place: Place): Exit[] | undefined {
  const { node, within } = place;
  if (node.type === 'junction' || node.type === 'link in') return portsOf(place);
  if (node.type === 'link out') return node.mode === 'return' ? [] : [linked(place)];
  if (node.type.startsWith(SUBFLOW_INSTANCE)) {
    const inputs = RED.nodes.subflow(node.type.slice(SUBFLOW_INSTANCE.length))?.in ?? [];
    return inputs.map((input) => along(wiresFrom(input), [...within, node]));
  }
  if (node.type !== 'subflow') return undefined;
  if (node.direction !== 'out') return [];
  const instances = within.length ? within.slice(-1) : instancesOf(node.z);
  return instances.map((instance) => along(wiresFrom(instance, node.i), within.slice(0, -1)));
}

const completeNodes = (): CanvasNode[] => RED.nodes.filterNodes({ type: 'complete' });

function passedOn(place: Place, completes: CanvasNode[]): Exit[] {
  const watchers = completes.filter(({ scope }) => Array.isArray(scope) && scope.includes(place.node.id));
  return [...portsOf(place), watchers.map((node) => ({ node, within: place.within }))];
}

/** Where a message can go next, apart from the flow that a link call calls. */
export const exitsOf = (place: Place): Exit[] => carriedOn(place) ?? passedOn(place, completeNodes());

/** The nodes at which `stopsAt` ends a message's way, if every other node passes it on. */
export function reach(wires: Wire[], stopsAt: (node: CanvasNode) => boolean): CanvasNode[] {
  let completes: CanvasNode[] | undefined;
  const ends = new Map<string, CanvasNode>();
  const seen = new Set<string>();
  const places: Place[] = along(wires, []);
  for (const place of places) {
    const { node } = place;
    const key = keyOf(place);
    if (node.d || seen.has(key)) continue;
    seen.add(key);
    const carried = carriedOn(place);
    if (carried) places.push(...carried.flat());
    else if (stopsAt(node)) ends.set(node.id, node);
    else {
      completes ??= completeNodes();
      places.push(...passedOn(place, completes).flat(), ...(node.type === 'link call' ? linked(place) : []));
    }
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
