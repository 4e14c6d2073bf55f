// Where a step can go between two requests, so that the flow does what it did before.
import { hasOperations } from '../../../lib/model/config/node-types';
import { instancesOf, wiresFrom } from '../../editor/canvas/graph';
import { endsAttempt, isActive, reach } from '../../editor/canvas/wiring';
import { RED, type CanvasNode, type Wire } from '../../editor/red';
import { isFunction, isRequest, isStep, needsReply, writes } from './node-kinds';
import { following, visitsOf, type Branch, type Visit } from './ways';

/** Why there is no place for a step. */
export type Obstacle =
  'split' | 'batch' | 'call' | 'branches' | 'shared' | 'locked' | 'noEnd' | 'reply' | 'function' | 'cookies';

/** For each step, the wires that will lead through it. */
export type StepPlaces = Wire[][];

const ORIGINS_IN_ATTEMPT = ['link in', 'catch', 'complete'];

const isJoin = ({ type }: CanvasNode): boolean => type === 'join';
const wiresOf = (branch: Branch): Wire[] => branch.flatMap(({ wire }) => wire ?? []);
const leadsTo = (branch: Branch, isSought: (node: CanvasNode) => boolean): boolean =>
  following(visitsOf(branch)).some(({ node }) => isSought(node));

export const endsStretch = (node: CanvasNode): boolean => isStep(node) || writes(node);

/** Side branches that only watch stay before the step, where they also see a failure. */
function takenAlong(branch: Branch): Branch {
  const needed = branch.filter((way) => leadsTo([way], (node) => endsStretch(node) || isJoin(node)));
  return leadsTo(needed, endsAttempt) ? needed : branch;
}

/** Whether another copy of the message would reach a step too, or wait at a Join for the one that the step holds. */
function hasRival(ways: Visit[], from: Visit, taken: Branch): boolean {
  const isRival = (visit: Visit): boolean =>
    visit === from || isStep(visit.node) || (isJoin(visit.node) && leadsTo(taken, (node) => node === visit.node));
  const forks = ways.flatMap(({ branches }) => branches).filter((branch) => branch.length > 1);
  return forks.some((fork) => {
    const copies = visitsOf(fork).map((visit) => following([visit], (node) => isStep(node) || node === from.node));
    const own = copies.find((copy) => copy.includes(from));
    return own && copies.some((copy) => copy !== own && copy.some(isRival));
  });
}

/** A step refuses a message that belongs to no attempt, and one in a subflow would be in each of its instances. */
function isShared({ source, target }: Wire, { node }: Visit): boolean {
  if (instancesOf(source.z ?? target.z).length > 1) return true;
  const origins = RED.nodes
    .filterNodes({})
    .filter((origin) => origin.inputs === 0 && isActive(origin) && !ORIGINS_IN_ATTEMPT.includes(origin.type));
  const passes = source.type.startsWith('subflow') || source.type.startsWith('link') ? target : node;
  const wires = origins.flatMap((origin) => wiresFrom(origin));
  return reach(wires, (other) => other === passes || hasOperations(other)).includes(passes);
}

function obstacleIn({ passing }: Visit): Obstacle | undefined {
  if (passing.calls.length > 0) return 'call';
  if (passing.isBatch) return 'batch';
  if (passing.splits > 0) return 'split';
  if (passing.afterFunction) return 'function';
  if (passing.hasCookies) return 'cookies';
  return passing.hasHeaders ? 'reply' : undefined;
}

function obstacleAt(ways: Visit[], from: Visit, taken: Branch, wire: Wire): Obstacle | undefined {
  const senders = ways.filter(({ branches }) => branches.flatMap(wiresOf).includes(wire));
  const inMessage = senders.map(obstacleIn).find(Boolean);
  if (inMessage) return inMessage;
  const beforeNextReply = following(visitsOf(taken), (node) => isRequest(node) || isStep(node));
  if (beforeNextReply.some(({ node }) => needsReply(node))) return 'reply';
  if (beforeNextReply.some(({ node }) => isFunction(node))) return 'function';
  if (!leadsTo(taken, endsAttempt)) return 'noEnd';
  if (hasRival(ways, from, taken)) return 'branches';
  if (isShared(wire, from)) return 'shared';
  return RED.nodes.workspace(wire.source.z)?.locked ? 'locked' : undefined;
}

/** Ways that go on alike, such as two outputs of a Switch into one node, share a step. */
function merged(places: StepPlaces): StepPlaces {
  const targetsOf = (wires: Wire[]): string => String(wires.map(({ target }) => target.id).sort());
  return [...Map.groupBy(places, targetsOf).values()].map((alike) => [...new Set(alike.flat())]);
}

/** The earliest place on each way from the one request to the other, or what stands against the last that was tried. */
export function placesBetween(ways: Visit[], first: Visit, second: Visit): StepPlaces | Obstacle {
  const places: StepPlaces = [];
  const tried = new Map<Visit, Obstacle>([[first, 'branches']]);
  for (const [from, earlier] of tried) {
    for (const branch of from.branches) {
      const [next, ...others] = visitsOf(branch).filter((visit) => following([visit], endsStretch).includes(second));
      if (!next) continue;
      const taken = takenAlong(branch);
      const [wire] = wiresOf(taken);
      const obstacle = wire ? obstacleAt(ways, from, taken, wire) : earlier;
      if (!obstacle) places.push(wiresOf(taken));
      else if (next === second || others.length > 0) return obstacle;
      else if (!tried.has(next)) tried.set(next, obstacle);
    }
  }
  return merged(places);
}
