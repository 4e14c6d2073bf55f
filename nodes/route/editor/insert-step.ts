// Puts a step on wires, as events for the editor's undo history.
import { GRID, snap, widthOf } from '../../editor/canvas/geometry';
import { nodesOfType } from '../../editor/canvas/wiring';
import { RED, type HistoryEvent, type Wire } from '../../editor/red';

const CLEARANCE = { x: 10, y: 50 };

/** Half way along the wire if there is room, and otherwise below. */
function spotOn({ source, target }: Wire, name: string): { x: number; y: number } {
  const width = widthOf({ name });
  const middle = (source.x + widthOf(source) / 2 + target.x - widthOf(target) / 2) / 2;
  const x = Math.max(snap(middle), width / 2 + GRID);
  const inTheWay = RED.nodes
    .filterNodes({ z: source.z })
    .filter((node) => Math.abs(node.x - x) < (widthOf(node) + width) / 2 + CLEARANCE.x);
  let y = Math.round((source.y + target.y) / 2);
  while (inTheWay.some((node) => Math.abs(node.y - y) < CLEARANCE.y)) y += GRID;
  return { x, y };
}

/** Waiting work finds a re-imported step only by a name that no other has. */
function freeName(wanted: string): string {
  const taken = new Set(nodesOfType('dispatch-step').map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted} ${number}`;
  return name;
}

/** Each of the wires' ports must feed all of their targets. */
export function insertStep(wires: Wire[], wantedName: string): HistoryEvent[] {
  const [first] = wires;
  if (!first) return [];
  const dirty = RED.nodes.dirty();
  const name = freeName(wantedName);
  const entry = { id: RED.nodes.id(), type: 'dispatch-step', z: first.source.z, name, ...spotOn(first, name) };
  const [step] = RED.nodes.import([entry], { markChanged: true, reimport: true, applyNodeDefaults: true }).nodes;
  if (!step) return [];
  const links = [
    ...wires
      .filter(({ target }) => target === first.target)
      .map(({ source, sourcePort }) => ({ source, sourcePort, target: step })),
    ...[...new Set(wires.map(({ target }) => target))].map((target) => ({ source: step, sourcePort: 0, target })),
  ];
  for (const wire of wires) RED.nodes.removeLink(wire);
  for (const wire of links) RED.nodes.addLink(wire);
  return [
    { t: 'delete', links: wires, dirty },
    { t: 'add', nodes: [step.id], links, dirty },
  ];
}
