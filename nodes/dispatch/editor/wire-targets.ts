// Wires the target routes that were chosen in the panel, and creates the new ones.
import { RED, type CanvasNode, type HistoryEvent, type Wire } from '../../editor/red';
import { wiresFrom } from '../../editor/wiring';
import type { DispatchNode } from './node';
import { portsOf, type Routing } from './ports';
import type { WantedTarget } from './state';

const ROW = 60;
const GRID = 20;

/** A node that has not been drawn yet has no width. */
const widthOf = ({ w, name = '' }: Partial<CanvasNode>): number => w ?? Math.max(120, 60 + name.length * 8);
const snap = (value: number): number => Math.round(value / GRID) * GRID;

/** The first height, from `y` down, at which nothing on the tab lies between `left` and `right`. */
function freeRow(z: string, left: number, right: number, y: number): number {
  const inTheWay = RED.nodes
    .filterNodes({ z })
    .filter((node) => node.x + widthOf(node) / 2 > left && node.x - widthOf(node) / 2 < right);
  let row = Math.max(snap(y), 40);
  while (inTheWay.some((node) => Math.abs(node.y - row) < ROW - 10)) row += GRID;
  return row;
}

interface Addition {
  /** What the dispatch's port is wired to. */
  entry: CanvasNode | undefined;
  nodes: CanvasNode[];
  links: Wire[];
}

function add(entry: { id: string }, ...others: object[]): Addition {
  const added = RED.nodes.import([entry, ...others], { markChanged: true, reimport: true, applyNodeDefaults: true });
  return { entry: RED.nodes.node(entry.id), nodes: added.nodes, links: added.links };
}

/** A route and its result node, with room between them for the nodes that will do the work. */
function newRoute(z: string, left: number, near: number, name: string): Addition {
  const width = widthOf({ name });
  const y = freeRow(z, left, left + width + 360, near);
  const result = { id: RED.nodes.id(), type: 'dispatch-result', z, x: snap(left + Math.max(width, 160) + 300), y };
  const route = { id: RED.nodes.id(), type: 'dispatch-route', z, x: left + width / 2, y, name };
  return add(Object.assign(route, { outputs: 1, wires: [[result.id]] }), result);
}

/** A pair of link nodes that carries messages to a route on another tab. */
function linkAcross(dispatch: DispatchNode, left: number, near: number, route: CanvasNode, name: string): Addition {
  const [outId, inId] = [RED.nodes.id(), RED.nodes.id()];
  const width = widthOf({ name });
  const inX = Math.max(snap(route.x - widthOf(route) / 2 - 60), GRID);
  const y = freeRow(dispatch.z, left, left + width, near);
  const out = { id: outId, type: 'link out', z: dispatch.z, name, mode: 'link', links: [inId], l: true };
  const into = { id: inId, type: 'link in', z: route.z, name: dispatch.name ?? '', links: [outId] };
  const addition = add(Object.assign(out, { x: left + width / 2, y }), {
    ...into,
    x: inX,
    y: freeRow(route.z, inX - 15, inX + 15, route.y),
  });
  const source = RED.nodes.node(inId);
  if (source) addition.links.push(connect(source, 0, route));
  return addition;
}

function connect(source: CanvasNode, sourcePort: number, target: CanvasNode): Wire {
  const wire = { source, sourcePort, target };
  RED.nodes.addLink(wire);
  return wire;
}

/** Call it once the node has the ports of `routing`. */
export function wireTargets(node: DispatchNode, routing: Routing, wanted: WantedTarget[]): HistoryEvent[] {
  const dirty = RED.nodes.dirty();
  const ports = portsOf(routing);
  const left = snap(node.x + widthOf(node) / 2 + 100);
  const wishes = wanted
    .map((wish) => ({ ...wish, port: ports.indexOf(routing.rules.find(({ id }) => id === wish.rule)?.to ?? '') }))
    .filter(({ port }) => port >= 0)
    .sort((one, other) => one.port - other.port);

  return wishes.flatMap(({ route: id, name, port }): HistoryEvent[] => {
    const near = node.y + Math.max(-3, Math.min(3, port - (ports.length - 1) / 2)) * ROW;
    const route = id === undefined ? undefined : RED.nodes.node(id);
    if (id !== undefined && (!route || wiresFrom(node, port).some(({ target }) => target.id === id))) return [];

    let addition: Addition = { entry: route, nodes: [], links: [] };
    if (!route) addition = newRoute(node.z, left, near, name);
    else if (route.z !== node.z) addition = linkAcross(node, left, near, route, name);
    const links = [...addition.links, ...(addition.entry ? [connect(node, port, addition.entry)] : [])];
    return [{ t: 'add', nodes: addition.nodes.map((added) => added.id), links, dirty }];
  });
}
