// Wires the target routes that were chosen in the panel, and creates the new ones.
import type { FlowEntry } from '../../../editor/canvas/flows';
import { GRID, snap, widthOf } from '../../../editor/canvas/geometry';
import { wiresFrom } from '../../../editor/canvas/graph';
import { RED, type CanvasNode, type HistoryEvent, type Wire } from '../../../editor/red';
import type { DispatchNode } from '../node';
import { portsOf, type Routing } from '../ports';
import type { WantedTarget } from '../state';

const ROW = 60;

export const wantTarget = (rule: string, { route, name }: Pick<WantedTarget, 'route' | 'name'>): WantedTarget => ({
  rule,
  route,
  name,
  ids: [RED.nodes.id(), RED.nodes.id()],
});

type Entry = FlowEntry & Pick<CanvasNode, 'z' | 'x' | 'y'>;

/** What Done adds to the canvas. */
export interface Additions {
  entries: Entry[];
  wires: { from: string; port: number; to: string }[];
}

/** The first height, from `y` down, at which nothing on the tab lies between `left` and `right`. */
function freeRow({ entries }: Additions, z: string, left: number, right: number, y: number): number {
  const inTheWay = [...RED.nodes.filterNodes({ z }), ...entries.filter((entry) => entry.z === z)].filter(
    (node) => node.x + widthOf(node) / 2 > left && node.x - widthOf(node) / 2 < right,
  );
  let row = Math.max(snap(y), 40);
  while (inTheWay.some((node) => Math.abs(node.y - row) < ROW - 10)) row += GRID;
  return row;
}

/** A route and its call, with room between them for nodes that prepare the request. */
function addRoute(
  plan: Additions,
  z: string,
  left: number,
  near: number,
  { name, ids: [route, call] }: WantedTarget,
): void {
  const width = widthOf({ name });
  const y = freeRow(plan, z, left, left + width + 360, near);
  plan.entries.push(
    { id: route, type: 'dispatch-route', z, x: left + width / 2, y, name, outputs: 1 },
    { id: call, type: 'dispatch-call', z, x: snap(left + Math.max(width, 160) + 260), y, outputs: 1 },
  );
  plan.wires.push({ from: route, port: 0, to: call });
}

/** A pair of link nodes that carries messages to a route on another tab. */
function addLinks(
  plan: Additions,
  dispatch: DispatchNode,
  left: number,
  near: number,
  route: CanvasNode,
  wish: WantedTarget,
): void {
  const {
    name,
    ids: [out, into],
  } = wish;
  const width = widthOf({ name });
  const [y, inX] = [
    freeRow(plan, dispatch.z, left, left + width, near),
    Math.max(snap(route.x - widthOf(route) / 2 - 60), GRID),
  ];
  const inY = freeRow(plan, route.z, inX - 15, inX + 15, route.y);
  plan.entries.push(
    { id: out, type: 'link out', z: dispatch.z, x: left + width / 2, y, name, mode: 'link', links: [into], l: true },
    { id: into, type: 'link in', z: route.z, x: inX, y: inY, name: dispatch.name ?? '', links: [out] },
  );
  plan.wires.push({ from: into, port: 0, to: route.id });
}

export function planTargets(node: DispatchNode, routing: Routing, wanted: WantedTarget[]): Additions {
  const plan: Additions = { entries: [], wires: [] };
  const ports = portsOf(routing);
  const left = snap(node.x + widthOf(node) / 2 + 100);
  const wishes = wanted
    .map((wish) => ({ ...wish, port: ports.indexOf(routing.rules.find(({ id }) => id === wish.rule)?.to ?? '') }))
    .filter(({ port }) => port >= 0)
    .sort((one, other) => one.port - other.port);

  for (const { port, ...wish } of wishes) {
    const near = node.y + Math.max(-3, Math.min(3, port - (ports.length - 1) / 2)) * ROW;
    const route = wish.route === undefined ? undefined : RED.nodes.node(wish.route);
    if (wish.route !== undefined && !route) continue;
    if (!route) addRoute(plan, node.z, left, near, wish);
    else if (route.z !== node.z) addLinks(plan, node, left, near, route, wish);
    plan.wires.push({ from: node.id, port, to: route?.z === node.z ? route.id : wish.ids[0] });
  }
  return plan;
}

/** Call it once the node has the ports of `routing`. */
export function wireTargets(node: DispatchNode, routing: Routing, wanted: WantedTarget[]): HistoryEvent[] {
  const dirty = RED.nodes.dirty();
  const { entries, wires } = planTargets(node, routing, wanted);
  if (entries.length > 0) RED.nodes.import(entries, { markChanged: true, reimport: true, applyNodeDefaults: true });
  const links = wires.flatMap(({ from, port, to }): Wire[] => {
    const [source, target] = [RED.nodes.node(from), RED.nodes.node(to)];
    if (!source || !target || wiresFrom(source, port).some((wire) => wire.target.id === to)) return [];
    const wire = { source, sourcePort: port, target };
    RED.nodes.addLink(wire);
    return [wire];
  });
  return links.length > 0 ? [{ t: 'add', nodes: entries.map(({ id }) => id), links, dirty }] : [];
}
