// The deployed flows as one graph, in which subflows are unfolded and links are wires.
import { isConduit } from '../../../lib/model/config/snapshots';
import type { SavedNode } from '../node-red';
import { instanceNames } from './names';

export interface Vertex {
  /** As at run time: `<instance id>-<node id>` inside a subflow. */
  id: string;
  saved: SavedNode;
  /** The ids in the flows file whose change restarts it: its own, its tab's, and those of the subflows around it. */
  owners: string[];
  /** The names of the subflow instances around it, outermost first. */
  within: string[];
  ports: string[][];
  /** Where its messages also go without a wire: into a link call's flow, or to a Complete node. */
  detours: string[];
  /** It hands messages on untouched. */
  conduit: boolean;
  /** The output of a subflow instance that it stands for. */
  exit?: number;
}

export type Graph = ReadonlyMap<string, Vertex>;

export const exitId = (instance: string, port: number): string => `${instance} exit ${port}`;
export const instanceOf = (exit: string): string => exit.replace(/ exit \d+$/, '');

export function buildGraph(flows: SavedNode[]): Graph {
  const graph = new Map<string, Vertex>();
  const byId = new Map(flows.map((saved) => [saved.id, saved]));
  const members = Map.groupBy(flows, ({ z }) => (z && byId.get(z)?.type === 'subflow' ? z : ''));
  const names = instanceNames(flows);
  // Either end of a link may name the other.
  const linksTo = Map.groupBy(
    flows.flatMap(({ id, type, links = [] }) => (type === 'link in' ? links.map((from) => ({ from, id })) : [])),
    ({ from }) => from,
  );

  function unfold(template: SavedNode, instance: Vertex): void {
    const inside = (id: string): string => `${instance.id}-${id}`;
    const exits = instance.ports;
    instance.ports = [template.in?.[0]?.wires.map(({ id }) => inside(id)) ?? []];
    instance.conduit = true;
    const name = names.get(instance.saved.id);
    add(
      template.id,
      `${instance.id}-`,
      [...instance.owners, template.id],
      [...instance.within, ...(name ? [name] : [])],
    );
    for (const [exit, { wires }] of (template.out ?? []).entries()) {
      for (const { id, port = 0 } of wires) {
        // The subflow's own input, and the exit of a nested instance, are vertices with one port.
        const passage = id === template.id ? instance : graph.get(exitId(inside(id), port));
        const from = passage ?? graph.get(inside(id));
        if (from) (from.ports[passage ? 0 : port] ??= []).push(exitId(instance.id, exit));
      }
      const id = exitId(instance.id, exit);
      graph.set(id, { ...instance, id, ports: [exits[exit] ?? []], detours: [], exit });
    }
  }

  function add(container: string, prefix: string, around: string[], within: string[]): void {
    const local = (id: string): string => (byId.get(id)?.z === container ? prefix + id : id);
    const active = (members.get(container) ?? []).filter(({ d, z }) => !d && !(z && byId.get(z)?.disabled));
    for (const saved of active) {
      const { id, type, z, links = [], wires = [] } = saved;
      const linked = [...new Set([...[links].flat(), ...(linksTo.get(id) ?? []).map((link) => link.id)])].map(local);
      const vertex: Vertex = {
        id: prefix + id,
        saved,
        owners: [...around, id, ...(z ? [z] : [])],
        within,
        ports: type === 'link out' ? [isConduit(saved) ? linked : []] : wires.map((port) => port.map(local)),
        detours: type === 'link call' ? linked : [],
        conduit: isConduit(saved),
      };
      graph.set(vertex.id, vertex);
      const template = type.startsWith('subflow:') ? byId.get(type.slice('subflow:'.length)) : undefined;
      if (template && !around.includes(template.id)) unfold(template, vertex);
    }
    for (const { id, type, scope } of active) {
      if (type !== 'complete' || !Array.isArray(scope)) continue;
      for (const watched of scope) graph.get(local(watched))?.detours.push(prefix + id);
    }
  }

  add('', '', [], []);
  return graph;
}
