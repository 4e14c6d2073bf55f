// Finds the ways that are cut off: Node-RED would drop a message there without a word.
import { problem, type Problem } from '../../../lib/model/problem';
import type { SavedNode } from '../node-red';
import type { Graph, Vertex } from './graph';

/** The flows that a search looks at. */
export interface Terrain {
  graph: Graph;
  savedNode(id: string | undefined): SavedNode | undefined;
  /** The vertex that a disabled node would be, if it carries messages along or leads to a route or dispatch. */
  disabledWay(id: string): Vertex | undefined;
}

const nameOf = ({ name, label, type }: SavedNode): string =>
  name || (type === 'tab' && typeof label === 'string' && label) || type.replace(/^dispatch-|:.*/, '');

function disabledAt(id: string, terrain: Terrain): Problem | undefined {
  const vertex = terrain.graph.has(id) ? undefined : terrain.disabledWay(id);
  if (!vertex) return undefined;
  const tab = terrain.savedNode(vertex.saved.z);
  return problem('routing', 'is-disabled', { node: nameOf(tab?.disabled ? tab : vertex.saved) });
}

function leadsNowhere({ saved, conduit, isExit, ports }: Vertex, isDirect: boolean, terrain: Terrain): boolean {
  // An output of a subflow may be left unused, and so may a junction or subflow that other nodes feed.
  if (!conduit || isExit || !(isDirect || saved.type.startsWith('link '))) return false;
  const next = ports.flat();
  const isRunning = (id: string): boolean => terrain.graph.has(id);
  if (saved.type !== 'link out') return next.length === 0;
  // Link nodes keep the ids of deleted partners, which nobody can see. One that was moved into a subflow still exists.
  return (
    !next.some(isRunning) || next.some((id) => !isRunning(id) && terrain.savedNode(id) && !terrain.disabledWay(id))
  );
}

/** `starts` are the first nodes of a way, and `passed` all that carry its messages on. Returns the first cut. */
export function findDeadEnd(
  starts: string[],
  passed: { vertex: Vertex; isDirect: boolean }[],
  terrain: Terrain,
): Problem | undefined {
  const disabledAmong = (ids: string[]): Problem | undefined => ids.map((id) => disabledAt(id, terrain)).find(Boolean);
  let found = disabledAmong(starts);
  for (const { vertex, isDirect } of passed) {
    found ??= disabledAmong(vertex.ports.flat());
    if (leadsNowhere(vertex, isDirect, terrain))
      found ??= problem('routing', 'leads-nowhere', { node: nameOf(vertex.saved) });
  }
  return found;
}
