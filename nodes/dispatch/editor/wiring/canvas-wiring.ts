// What the canvas says about each dispatch's outputs, by the same code that the runtime asks.
import { describe, problem, type Problem } from '../../../../lib/model/problems/problem';
import { draftFlows, flowsBehind } from '../../../editor/canvas/flows';
import { nodesOfType } from '../../../editor/canvas/wiring';
import type { Wire } from '../../../editor/red';
import { language } from '../../../editor/texts';
import { onWiringChange, refreshMarkers } from '../../../editor/validation/markers';
import { savedWiring } from '../../../runtime/wiring/configuration';
import type { Vertex } from '../../../runtime/wiring/graph';
import type { Wiring } from '../../../runtime/wiring/wiring';
import { testsOf, type DispatchNode } from '../node';
import { portsOf, routingOf } from '../ports';

export interface OutputWiring {
  /** Why outputs are cut off, in words. */
  deadEnds: string[];
  /** Changes with whatever lies behind the outputs, if the node has tests. */
  fingerprint: string;
}

const known = new Map<string, OutputWiring>();

/** A dispatch in a subflow runs once for each instance. */
const runningAs = (wiring: Wiring, id: string): Vertex[] =>
  wiring.ofType('dispatch').filter(({ saved }) => saved.id === id);

export const cutOffInWords = (output: string, deadEnd: Problem): string =>
  describe(problem('routing', 'target-cut-off', { output }, [deadEnd]), language());

export function deadEndAlong(wiring: Wiring, { source, sourcePort, target }: Wire): Problem | undefined {
  return runningAs(wiring, source.id)
    .map(({ id }) => wiring.deadEndAlong(id, Number(sourcePort), id.slice(0, -source.id.length) + target.id))
    .find(Boolean);
}

function read(wiring: Wiring, node: DispatchNode): OutputWiring {
  const instances = runningAs(wiring, node.id);
  const deadEnds = portsOf(routingOf(node)).flatMap((output, port) => {
    const deadEnd = instances.map(({ id }) => wiring.fromPort(id, port).deadEnd).find(Boolean);
    return typeof output === 'string' && deadEnd ? cutOffInWords(output, deadEnd) : [];
  });
  return { deadEnds, fingerprint: testsOf(node).length > 0 ? JSON.stringify(flowsBehind(wiring, node.id)) : '' };
}

/** As of the last finished edit. Validators also run in the middle of one, when the canvas is not whole. */
export const outputWiringOf = ({ id }: DispatchNode): OutputWiring =>
  known.get(id) ?? { deadEnds: [], fingerprint: '' };

export function watchOutputWiring(): void {
  onWiringChange(() => {
    const nodes = nodesOfType<DispatchNode>('dispatch');
    known.clear();
    if (nodes.length === 0) return;
    const wiring = savedWiring(draftFlows());
    for (const node of nodes) known.set(node.id, read(wiring, node));
    refreshMarkers(nodes);
  });
}
