// Tells an attempt's messages apart by how they came about, not by which is first. A repeated attempt then recognises
// the children that it has stored before, whichever of its calls is slower or fails this time.
import type { Wiring } from '../../wiring/wiring';

/** Beyond this, which only a loop reaches, messages come one after the other anyway. */
const DEEPEST = 32;

/** The places where a message became one of several, newest first. */
export interface Lineage {
  outer: Lineage | undefined;
  depth: number;
  /** A node has made several messages of one, and this is its place among them. */
  index?: number;
  /** A node has sent to several wires at once, and this message took the one to `taken`. */
  fork?: { wires: string[]; taken: string };
}

export function extended(outer: Lineage | undefined, by: Pick<Lineage, 'index' | 'fork'>): Lineage | undefined {
  const depth = (outer?.depth ?? 0) + 1;
  return depth > DEEPEST ? outer : { outer, depth, ...by };
}

/** What messages that are joined have in common. */
export function commonLineage(first: Lineage | undefined, second: Lineage | undefined): Lineage | undefined {
  let [a, b] = [first, second];
  while (a && b && a !== b) {
    if (a.depth >= b.depth) a = a.outer;
    else b = b.outer;
  }
  return a === b ? a : undefined;
}

/** Both are empty for an attempt's only message. */
export interface LineageText {
  /** The wires that it took, where another leads to the same node. */
  branches: string;
  /** Its places among a node's many messages. */
  places: string;
}

/** What sets a message apart from the others that may reach `node`. */
export function describeLineage(lineage: Lineage | undefined, node: string, wiring: Wiring): LineageText {
  let [branches, places] = ['', ''];
  for (let each = lineage; each; each = each.outer) {
    const { index, fork } = each;
    if (index !== undefined) places = `~${index}${places}`;
    if (fork?.wires.some((wire) => wire !== fork.taken && wiring.reaches(wire, node)))
      branches = `>${fork.taken}${branches}`;
  }
  return { branches, places };
}
