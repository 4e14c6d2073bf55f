// A step hears the nearest signal nodes of its name: those in its subflow instance, or else on its tab, or else all.
import type { FlowNode } from '../node-red';
import type { Wiring } from '../wiring/wiring';

/** The node's tab, and the subflow instances around it, outermost first. */
const placeOf = (node: FlowNode): string[] => ((node as { _path?: string })._path ?? '').split('/').slice(0, -1);

/** A node in the very flow that both share is nearer than one in a further subflow there. */
function nearness(step: string[], signal: string[]): number {
  const differs = step.findIndex((id, depth) => signal[depth] !== id);
  const shared = differs === -1 ? step.length : differs;
  return 2 * shared + Number(shared > 0 && signal.length === shared);
}

export class SignalScopes {
  private readonly nodes = { step: new Map<FlowNode, string>(), signal: new Map<FlowNode, string>() };
  private readonly known = new Map<FlowNode, string[]>();

  constructor(private readonly wiring: () => Wiring) {}

  add(kind: 'step' | 'signal', node: FlowNode, name: string): void {
    this.nodes[kind].set(node, name);
    this.known.clear();
    node.on('close', () => {
      this.nodes[kind].delete(node);
      this.known.clear();
    });
  }

  /**
   * The ids of the signal nodes of its name that a step does not hear. Waits and signals keep whom they exclude, and not
   * whom they include, so that both outlast a node that is replaced.
   */
  unheardAt(step: FlowNode): string[] {
    return this.remember(step, () => {
      const place = placeOf(step);
      const signals = this.named('signal', this.nodes.step.get(step));
      const ranks = signals.map((signal) => nearness(place, placeOf(signal)));
      const nearest = this.hasDisabledBeside(step) ? nearness(place, place) : Math.max(...ranks);
      return signals.filter((_, index) => ranks[index] !== nearest).map(({ id }) => id);
    });
  }

  /** The ids of the steps of its name that do not hear a signal node. */
  deafTo(signal: FlowNode): string[] {
    return this.remember(signal, () =>
      this.named('step', this.nodes.signal.get(signal))
        .filter((step) => this.unheardAt(step).includes(signal.id))
        .map(({ id }) => id),
    );
  }

  /** To switch off a copy's signal node must not make its step hear another copy's. */
  private hasDisabledBeside({ id }: FlowNode): boolean {
    const { graph, flows } = this.wiring();
    const step = graph.get(id)?.saved;
    return flows.some(
      ({ type, d, z, signal }) => type === 'dispatch-signal' && d && z === step?.z && signal === step?.signal,
    );
  }

  private named(kind: 'step' | 'signal', name: string | undefined): FlowNode[] {
    return [...this.nodes[kind]].filter(([, each]) => each === name).map(([node]) => node);
  }

  private remember(node: FlowNode, find: () => string[]): string[] {
    const ids = this.known.get(node) ?? find();
    this.known.set(node, ids);
    return ids;
  }
}
