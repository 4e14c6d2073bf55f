// Finds the ways that are cut off: Node-RED would drop a message there without a word.
import { problem, type Problem } from '../../../lib/model/problems/problem';
import type { SavedNode } from '../node-red';
import { instanceOf, type Graph, type Vertex } from './graph';

/** The flows that a search looks at. */
export interface Terrain {
  graph: Graph;
  savedNode(id: string | undefined): SavedNode | undefined;
  /** The vertex that a disabled node would be, if it carries messages along or leads to a route or dispatch. */
  disabledWay(id: string): Vertex | undefined;
  /** The vertex that a node would be if nothing were disabled. */
  ifEnabled(id: string): Vertex | undefined;
  /** A link node through which a link call may reach the dispatch, and still be answered from behind it. */
  callerOf(id: string): Vertex | undefined;
}

/** The dispatch from which a way starts. */
export interface Origin {
  id: string;
  passesOn: boolean;
}

export interface Passed {
  vertex: Vertex;
  isDirect: boolean;
}

const nameOf = ({ name, label, type }: SavedNode): string =>
  name || (type === 'tab' && typeof label === 'string' && label) || type.replace(/^dispatch-|:.*/, '');

const nowhere = (saved: SavedNode): Problem => problem('routing', 'leads-nowhere', { node: nameOf(saved) });

function isDisabled(vertex: Vertex, terrain: Terrain): Problem {
  const tab = terrain.savedNode(vertex.saved.z);
  return problem('routing', 'is-disabled', { node: nameOf(tab?.disabled ? tab : vertex.saved) });
}

function disabledAt(id: string, terrain: Terrain): Problem | undefined {
  const vertex = terrain.graph.has(id) ? undefined : terrain.disabledWay(id);
  return vertex && isDisabled(vertex, terrain);
}

function leadsNowhere({ saved, conduit, exit, ports }: Vertex, isDirect: boolean, terrain: Terrain): boolean {
  // An output of a subflow may be left unused, and so may a junction or subflow that other nodes feed.
  if (!conduit || exit !== undefined || !(isDirect || saved.type.startsWith('link '))) return false;
  const next = ports.flat();
  const isRunning = (id: string): boolean => terrain.graph.has(id);
  if (saved.type !== 'link out') return next.length === 0;
  // Link nodes keep the ids of deleted partners, which nobody can see. One that was moved into a subflow still exists.
  return (
    !next.some(isRunning) || next.some((id) => !isRunning(id) && terrain.savedNode(id) && !terrain.disabledWay(id))
  );
}

/** A link call with a fixed target that does not run. */
function brokenCall({ saved, detours }: Vertex, terrain: Terrain): Problem | undefined {
  if (saved.type !== 'link call' || saved.linkType === 'dynamic') return undefined;
  if (detours.some((id) => terrain.graph.get(id)?.saved.type === 'link in')) return undefined;
  return detours.map((id) => disabledAt(id, terrain)).find(Boolean) ?? nowhere(saved);
}

/** The ids that a message reaches from `starts`, where `next` says how it goes on from each running node. */
function reached(starts: string[], { graph }: Terrain, next: (vertex: Vertex) => string[]): string[] {
  const ids = new Set(starts);
  for (const id of ids) {
    const vertex = graph.get(id);
    for (const each of vertex ? next(vertex) : []) ids.add(each);
  }
  return [...ids];
}

/** A link that returns to a caller, and that no link call lies before. */
function strayReturn(starts: string[], passed: Passed[], terrain: Terrain): Problem | undefined {
  const carriers = new Set(passed.map(({ vertex }) => vertex));
  const stray = reached(starts, terrain, (vertex) => (carriers.has(vertex) ? vertex.ports.flat() : []))
    .map((id) => terrain.graph.get(id)?.saved)
    .find((saved) => saved?.type === 'link out' && saved.mode === 'return');
  return stray && problem('routing', 'no-caller', { node: nameOf(stray) });
}

/** Wires on which no running node gets the message: a loop, an open subflow, or nothing but disabled nodes. */
function reachesNoNode(starts: string[], origin: Origin, terrain: Terrain): Problem | undefined {
  const { graph } = terrain;
  // An output of the subflow around the origin may be left unused.
  const isOwnExit = ({ id, exit }: Vertex): boolean => exit !== undefined && origin.id.startsWith(`${instanceOf(id)}-`);
  const endsOf = (ids: string[]): string[] =>
    reached(ids, terrain, ({ conduit, ports }) => (conduit ? ports.flat() : [])).filter((id) => {
      const vertex = graph.get(id);
      return vertex ? !vertex.conduit || isOwnExit(vertex) : terrain.ifEnabled(id);
    });
  const open = starts.flatMap((id) => graph.get(id) ?? []).find(({ id }) => endsOf([id]).length === 0);
  if (open) return nowhere(open.saved);
  const ends = endsOf(starts);
  if (ends.some((id) => graph.has(id))) return undefined;
  const disabled = ends
    .flatMap((id) => terrain.ifEnabled(id) ?? [])
    .find(({ saved }) => !(origin.passesOn && saved.type === 'debug'));
  return disabled && isDisabled(disabled, terrain);
}

/** `starts` are the first nodes of a way, and `passed` all that carry its messages on. Returns the first cut. */
export function findDeadEnd(
  starts: string[],
  passed: Passed[],
  terrain: Terrain,
  origin?: Origin,
): Problem | undefined {
  const disabledAmong = (ids: string[]): Problem | undefined => ids.map((id) => disabledAt(id, terrain)).find(Boolean);
  let found = disabledAmong(starts);
  for (const { vertex, isDirect } of passed) {
    found ??= disabledAmong(vertex.ports.flat()) ?? brokenCall(vertex, terrain);
    if (leadsNowhere(vertex, isDirect, terrain)) found ??= nowhere(vertex.saved);
  }
  if (found || !origin) return found;
  const stray = strayReturn(starts, passed, terrain);
  return stray && !terrain.callerOf(origin.id) ? stray : reachesNoNode(starts, origin, terrain);
}
