// What reaches what on the canvas, as it stands before Deploy.
import { RED, type CanvasNode, type Wire } from './red';

const SUBFLOW_INSTANCE = 'subflow:';

/** A node, and the subflow instances through which a message has entered it, outermost first. */
interface Place {
  node: CanvasNode;
  within: CanvasNode[];
}

/** Whether it stores what it gets: a route, or a dispatch that executes. */
export const stores = ({ type, mode }: CanvasNode): boolean =>
  type === 'dispatch-route' || (type === 'dispatch' && mode !== 'forward' && mode !== 'lookup');

export const isRoute = (node: CanvasNode): boolean => node.type === 'dispatch-route';

export const canvasLabelOf = (node: CanvasNode): string => node.name || RED.utils.getNodeLabel(node, node.type);

export const wiresFrom = (node: CanvasNode, port?: number): Wire[] =>
  RED.nodes.getNodeLinks(node).filter((wire) => port === undefined || Number(wire.sourcePort) === port);

const along = (wires: Wire[], within: CanvasNode[]): Place[] => wires.map(({ target }) => ({ node: target, within }));

/** A link counts if either of its ends names the other. */
function linked({ node, within }: Place): Place[] {
  return RED.nodes
    .filterNodes({ type: 'link in' })
    .filter((target) => node.links?.includes(target.id) || target.links?.includes(node.id))
    .filter((target) => target.z === node.z || !RED.nodes.workspace(target.z)?.disabled)
    .map((target) => ({ node: target, within: target.z === node.z ? within : [] }));
}

/** Where a message goes from something that only carries it along. Undefined for any other node. */
function carriedOn(place: Place): Place[] | undefined {
  const { node, within } = place;
  if (node.type === 'junction' || node.type === 'link in') return along(wiresFrom(node), within);
  if (node.type === 'link out') return node.mode === 'return' ? [] : linked(place);
  if (node.type.startsWith(SUBFLOW_INSTANCE)) {
    const inputs = RED.nodes.subflow(node.type.slice(SUBFLOW_INSTANCE.length))?.in ?? [];
    return inputs.flatMap((input) => along(wiresFrom(input), [...within, node]));
  }
  if (node.type !== 'subflow') return undefined;
  if (node.direction !== 'out') return [];
  const instances = within.length ? within.slice(-1) : RED.nodes.filterNodes({ type: SUBFLOW_INSTANCE + node.z });
  return instances.flatMap((instance) => along(wiresFrom(instance, node.i), within.slice(0, -1)));
}

/** The nodes at which `stopsAt` ends a message's way, if every other node passes it on. */
export function reach(wires: Wire[], stopsAt: (node: CanvasNode) => boolean): CanvasNode[] {
  let completes: CanvasNode[] | undefined;
  const passedOn = (place: Place): Place[] => {
    const { node, within } = place;
    completes ??= RED.nodes.filterNodes({ type: 'complete' });
    const watchers = completes.filter(({ scope }) => Array.isArray(scope) && scope.includes(node.id));
    return [
      ...along(wiresFrom(node), within),
      ...watchers.map((watcher) => ({ node: watcher, within })),
      ...(node.type === 'link call' ? linked(place) : []),
    ];
  };

  const ends = new Map<string, CanvasNode>();
  const seen = new Set<string>();
  const places = along(wires, []);
  for (const place of places) {
    const key = [...place.within, place.node].map(({ id }) => id).join();
    if (place.node.d || seen.has(key)) continue;
    seen.add(key);
    const carried = carriedOn(place);
    if (!carried && stopsAt(place.node)) ends.set(place.node.id, place.node);
    else places.push(...(carried ?? passedOn(place)));
  }
  return [...ends.values()];
}

/** The dispatches, or the triggers, whose messages arrive at a route. */
export function feedersOf(route: CanvasNode, type: 'dispatch' | 'dispatch-trigger'): CanvasNode[] {
  return RED.nodes
    .filterNodes({ type })
    .filter((feeder) => !feeder.d && (feeder.z === route.z || !RED.nodes.workspace(feeder.z)?.disabled))
    .filter((feeder) => type !== 'dispatch' || stores(feeder))
    .filter((feeder) => reach(wiresFrom(feeder), stores).some(({ id }) => id === route.id));
}

/** A node in a subflow that is used nowhere cannot be judged by its wires: they may go on outside. */
export const isInUnusedSubflow = ({ z }: CanvasNode): boolean =>
  Boolean(RED.nodes.subflow(z)) && !RED.nodes.filterNodes({ type: SUBFLOW_INSTANCE + z }).length;
