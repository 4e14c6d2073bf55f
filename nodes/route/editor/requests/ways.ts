// The ways that a route's messages can take.
import { hasOperations } from '../../../../lib/model/config/node-types';
import { calledBy, exitAt, exitsOf, placesOf, type Exit, type Place } from '../../../editor/canvas/graph';
import type { CanvasNode } from '../../../editor/red';

export interface Visit extends Place {
  /** The link calls that the message must return to, outermost first. */
  calls: Place[];
  next: Visit[];
  previous: Visit[];
}

/** A message leaves a link call only when it has come back from the flow that was called. */
function onwardFrom(visit: Visit): { exits: Exit[]; calls: Place[] } {
  const { node, calls } = visit;
  const caller = calls.at(-1);
  if (hasOperations(node)) return { exits: [], calls };
  if (node.type === 'link out' && node.mode === 'return' && caller) {
    return { exits: exitsOf(caller), calls: calls.slice(0, -1) };
  }
  const called = calls.some((call) => call.node === node) ? [] : calledBy(visit);
  return called.length ? { exits: [called], calls: [...calls, visit] } : { exits: exitsOf(visit), calls };
}

/** Every visit that an attempt can make, the nearest first. */
export function waysFrom(route: CanvasNode): Visit[] {
  const visits = new Map<string, Visit>();
  function visitTo(place: Place, calls: Place[]): Visit {
    const key = JSON.stringify([place, ...calls].map(({ vertex }) => vertex.id));
    const visit = visits.get(key) ?? { ...place, calls, next: [], previous: [] };
    visits.set(key, visit);
    return visit;
  }
  const enabledIn = (exits: Exit[]): Place[] => exits.flat().filter(({ node }) => !node.d);

  const attempt = placesOf(route).map((start) => exitAt(start, 0));
  for (const place of enabledIn(attempt)) visitTo(place, []);
  for (const visit of visits.values()) {
    const { exits, calls } = onwardFrom(visit);
    visit.next = enabledIn(exits).map((place) => visitTo(place, calls));
    for (const next of visit.next) next.previous.push(visit);
  }
  return [...visits.values()];
}

/** The nodes after or before these visits, up to and including each at which `stopsAt` ends the way. */
export function nodesAround(
  visits: Visit[],
  side: 'next' | 'previous',
  stopsAt: (node: CanvasNode) => boolean,
): CanvasNode[] {
  const found = new Set(visits.flatMap((visit) => visit[side]));
  for (const visit of found) {
    if (!stopsAt(visit.node)) for (const further of visit[side]) found.add(further);
  }
  return [...new Set([...found].map(({ node }) => node))];
}
