// The ways that a route's messages can take, with what a message has become at each node.
import { calledBy, exitAt, exitsOf, placesOf, type Exit, type Place } from '../../editor/canvas/graph';
import { endsAttempt } from '../../editor/canvas/wiring';
import type { CanvasNode, Wire } from '../../editor/red';
import { batches, isFunction, isRequest, isStep, setsCookies, setsHeaders, splits } from './node-kinds';

export interface Passing {
  /** The link calls that it must return to, outermost first. */
  calls: Place[];
  /** How many Splits have not been joined again. */
  splits: number;
  isBatch: boolean;
  hasHeaders: boolean;
  hasCookies: boolean;
  /** A Function has had it since the last request, and may have set headers. */
  afterFunction: boolean;
}

export interface Visit extends Place {
  /** The message as it leaves the node. */
  passing: Passing;
  branches: Branch[];
}

/** Where the copies of one message go: along the wires of one port, or through links, which have no `wire`. */
export type Branch = { wire: Wire | undefined; visit: Visit }[];

const FRESH: Passing = {
  calls: [],
  splits: 0,
  isBatch: false,
  hasHeaders: false,
  hasCookies: false,
  afterFunction: false,
};
/** A loop through a Split would count for ever. */
const MOST_SPLITS = 4;

function passThrough(node: CanvasNode, before: Passing): Passing {
  const change = splits(node) ? 1 : node.type === 'join' ? -1 : 0;
  return {
    calls: before.calls,
    splits: Math.max(0, Math.min(before.splits + change, MOST_SPLITS)),
    isBatch: before.isBatch || batches(node),
    hasHeaders: !isStep(node) && !isRequest(node) && (before.hasHeaders || setsHeaders(node)),
    afterFunction: !isStep(node) && !isRequest(node) && (before.afterFunction || isFunction(node)),
    hasCookies: !isStep(node) && (before.hasCookies || setsCookies(node)),
  };
}

/** A message leaves a link call only when it has come back from the flow that was called. */
function onwardFrom(place: Place, calls: Place[]): { exits: Exit[]; calls: Place[] } {
  const { node } = place;
  const caller = calls.at(-1);
  if (endsAttempt(node)) return { exits: [], calls };
  if (node.type === 'link out' && node.mode === 'return' && caller) {
    return { exits: exitsOf(caller), calls: calls.slice(0, -1) };
  }
  const called = calls.some((call) => call.node === node) ? [] : calledBy(place);
  return called.length ? { exits: [called], calls: [...calls, place] } : { exits: exitsOf(place), calls };
}

/** Every visit that an attempt can make, after a first one that stands for the route's output. */
export function waysFrom(route: CanvasNode): Visit[] {
  const [first] = placesOf(route);
  if (!first) return [];
  const start: Visit = { ...first, passing: FRESH, branches: [] };
  const visits = new Map([['', start]]);
  function visitTo({ vertex, node, within }: Place, before: Passing): Visit {
    const passing = passThrough(node, before);
    const key = JSON.stringify([vertex.id, { ...passing, calls: passing.calls.map((call) => call.vertex.id) }]);
    const visit = visits.get(key) ?? { vertex, node, within, passing, branches: [] };
    visits.set(key, visit);
    return visit;
  }

  const attempt = [exitAt(start, 0)];
  for (const visit of visits.values()) {
    const { exits, calls } = visit === start ? { exits: attempt, calls: [] } : onwardFrom(visit, visit.passing.calls);
    visit.passing = { ...visit.passing, calls };
    visit.branches = exits.map((exit) =>
      exit.filter(({ node }) => !node.d).map((next) => ({ wire: next.wire, visit: visitTo(next, visit.passing) })),
    );
  }
  return [...visits.values()];
}

export const visitsOf = (branch: Branch): Visit[] => branch.map(({ visit }) => visit);

/** These visits and those that follow, up to and including each at which `stopsAt` ends the way. */
export function following(starts: Visit[], stopsAt: (node: CanvasNode) => boolean = () => false): Visit[] {
  const found = new Set(starts);
  for (const { node, branches } of found) {
    if (!stopsAt(node)) for (const next of branches.flatMap(visitsOf)) found.add(next);
  }
  return [...found];
}
