// Two writing requests with no step between them: a retry of the second repeats the first.
import { canvasLabelOf } from '../../editor/canvas/wiring';
import type { CanvasNode } from '../../editor/red';
import { writes } from './node-kinds';
import { endsStretch, placesBetween, type Obstacle, type StepPlaces } from './step-places';
import { following, visitsOf, waysFrom, type Visit } from './ways';

export interface Repeat {
  id: string;
  first: string;
  second: string;
  remedy: StepPlaces | Obstacle;
}

/** The instances of a subflow share their request, so it takes their names to tell them apart. */
const labelOf = ({ node, within }: Visit): string => [...within, node].map(canvasLabelOf).join(' / ');
const idOf = (visit: Visit): string => [...visit.passing.calls, visit].map(({ vertex }) => vertex.id).join();

export function repeatsBehind(route: CanvasNode): Repeat[] {
  const ways = waysFrom(route);
  const repeats = new Map<string, Repeat>();
  for (const first of ways.filter(({ node }) => writes(node))) {
    for (const second of following(first.branches.flatMap(visitsOf), endsStretch)) {
      const id = `${idOf(first)} ${idOf(second)}`;
      if (!writes(second.node) || idOf(first) === idOf(second) || repeats.has(id)) continue;
      const remedy = placesBetween(ways, first, second);
      repeats.set(id, { id, first: labelOf(first), second: labelOf(second), remedy });
    }
  }
  return [...repeats.values()];
}
