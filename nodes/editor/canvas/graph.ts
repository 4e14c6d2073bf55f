// The canvas as the runtime's graph, with the editor's nodes and wires in place of ids.
import type { SavedNode } from '../../runtime/node-red';
import { buildGraph, exitId, type Graph, type Vertex } from '../../runtime/wiring/graph';
import { RED, type CanvasNode, type Subflow, type Wire } from '../red';
import { WIRING_EVENTS } from '../validation/markers';

/** A node, and the subflow instances through which a message has entered it, outermost first. */
export interface Place {
  vertex: Vertex;
  node: CanvasNode;
  within: CanvasNode[];
}

/** The places that all get a copy of one message, each with the wire that leads there, if one does. */
export type Exit = (Place & { wire?: Wire })[];

export const wiresFrom = (node: CanvasNode, port?: number): Wire[] =>
  RED.nodes.getNodeLinks(node).filter((wire) => port === undefined || Number(wire.sourcePort) === port);

export const instancesOf = (subflow: string): CanvasNode[] => RED.nodes.filterNodes({ type: `subflow:${subflow}` });

const standInId = (subflow: string): string => `${subflow} itself`;
const vertexId = ({ id, z }: CanvasNode): string => (RED.nodes.subflow(z) ? `${standInId(z)}-${id}` : id);

/** A wire to a subflow's output is saved with the subflow. */
const targetIds = (wires: Wire[]): string[] =>
  wires.flatMap(({ target }) => (target.type === 'subflow' ? [] : target.id));

function entryOf(node: CanvasNode): SavedNode {
  const { id, type, z, links, mode, scope } = node;
  const wires = Array.from({ length: node.outputs }, (_, port) => targetIds(wiresFrom(node, port)));
  return { id, type, z, links, mode, scope, wires };
}

/** The subflow, and an instance for a way that begins inside it, whose outputs lead to those of every real instance. */
function entriesOf({ id, in: inputs, out }: Subflow): SavedNode[] {
  const startOf = ({ source, sourcePort }: Wire): { id: string; port: number } => ({
    id: source.type === 'subflow' ? id : source.id,
    port: Number(sourcePort),
  });
  const exits = out.map((_, exit) => instancesOf(id).map((instance) => exitId(vertexId(instance), exit)));
  return [
    {
      id,
      type: 'subflow',
      in: inputs.map((input) => ({ wires: targetIds(wiresFrom(input)).map((target) => ({ id: target })) })),
      out: out.map((output) => ({ wires: RED.nodes.getNodeLinks(output, 1).map(startOf) })),
    },
    { id: standInId(id), type: `subflow:${id}`, wires: exits },
  ];
}

let known: Graph | undefined;
const forget = (): void => void (known = undefined);
for (const event of WIRING_EVENTS) RED.events.on(event, forget);

/**
 * What is disabled is in it too, since its wiring is still judged. The editor's own export would not do: it has no
 * wires while an import is validated.
 */
function graph(): Graph {
  if (known) return known;
  const flows: SavedNode[] = [];
  RED.nodes.eachNode((node) => void flows.push(entryOf(node)));
  RED.nodes.eachJunction((junction) => void flows.push(entryOf(junction)));
  RED.nodes.eachSubflow((subflow) => void flows.push(...entriesOf(subflow)));
  // Some edits have no event, such as a link that is drawn.
  setTimeout(forget);
  return (known = buildGraph(flows));
}

const subflowOf = ({ saved }: Vertex): Subflow | undefined => RED.nodes.subflow(saved.type.replace(/^subflow:/, ''));

function placesAt(id: string): Place[] {
  const vertex = graph().get(id);
  if (!vertex) return [];
  const { saved, exit, owners } = vertex;
  const node =
    exit === undefined ? (RED.nodes.node(saved.id) ?? RED.nodes.junction(saved.id)) : subflowOf(vertex)?.out[exit];
  const around = owners.filter((owner) => owner !== saved.id).flatMap((owner) => RED.nodes.node(owner) ?? []);
  return node ? [{ vertex, node, within: around.filter(({ type }) => type.startsWith('subflow:')) }] : [];
}

/** Where a way begins. Empty for a node that is not on the canvas. */
export const placesOf = (node: CanvasNode): Place[] =>
  placesAt(node.direction === 'out' ? exitId(standInId(node.z), node.i ?? 0) : vertexId(node));

/** A link does not lead into a disabled tab. */
const onwardFrom = ({ node }: Place, ids: string[]): Place[] =>
  ids
    .flatMap(placesAt)
    .filter(({ node: { type, z } }) => type !== 'link in' || z === node.z || !RED.nodes.workspace(z)?.disabled);

/** The starts of the flows that a link call calls. */
export const calledBy = (place: Place): Place[] =>
  onwardFrom(place, place.vertex.detours).filter(({ node }) => node.type === 'link in');

export function exitAt(place: Place, port: number): Exit {
  const { vertex } = place;
  // A message enters a subflow by the wires of its input, and leaves it by those of its instance.
  const source = vertex.exit === undefined ? (subflowOf(vertex)?.in[0] ?? place.node) : RED.nodes.node(vertex.saved.id);
  const wires = source ? wiresFrom(source, vertex.exit ?? port) : [];
  return onwardFrom(place, vertex.ports[port] ?? []).map((next) => ({
    ...next,
    wire: wires.find(({ target }) => target.id === next.node.id),
  }));
}

/** Where a message can go next, apart from the flow that a link call calls. */
export function exitsOf(place: Place): Exit[] {
  const { saved, ports, detours } = place.vertex;
  const exits = Array.from(ports, (_, port) => exitAt(place, port));
  // A message leaves only one of a subflow's instances.
  if (saved.z === undefined) return exits.flat().map((next) => [next]);
  return [...exits, onwardFrom(place, detours).filter(({ node }) => node.type === 'complete')];
}
