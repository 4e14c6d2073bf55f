// The nodes that run on after a partial deploy whose flows did not start. Node-RED never catches up on that deploy:
// they keep their old wires, and once the missing type is installed, their tabs restart as they were before it.
import { typesWith } from '../../../lib/model/config/node-types';
import type { Red, SavedNode } from '../node-red';
import type { Wiring } from '../wiring/wiring';

interface RunningNode {
  _flow?: { flow?: { nodes?: Record<string, SavedNode | undefined> } };
}

/** Returns the test for a node that lies on a tab and has wires, unlike a config node or a subflow's content. */
function onTabIn(flows: SavedNode[]): (saved: SavedNode) => boolean {
  const subflows = new Set(flows.filter(({ type }) => type === 'subflow').map(({ id }) => id));
  return ({ z, wires }) => z !== undefined && wires !== undefined && !subflows.has(z);
}

export class Survivors {
  private readonly wires = new WeakMap<RunningNode, string[][] | undefined>();
  private readonly stopped = new Set<string>();

  /** `wiring` is that of the flows which ran before the deploy. */
  constructor(
    private readonly RED: Red,
    private readonly wiring: Wiring,
  ) {
    for (const { id, wires } of wiring.flows.filter(onTabIn(wiring.flows))) {
      const node = this.nodeOf(id);
      if (node) this.wires.set(node, wires);
      else this.stopped.add(id);
    }
  }

  /** The dispatches, routes and triggers whose messages would meet a stopped node, and be dropped there. */
  cutOff(): Set<string> {
    const { wiring, stopped } = this;
    const cut = wiring.ofType(...typesWith('starts')).filter(({ id, saved, ports }) => {
      // A dispatch sends nothing to a port that has only routes: it stores their operations itself.
      const ways = ports.map((_, port) => wiring.fromPort(id, port));
      const used = ways.filter(({ others }) => others || saved.type !== 'dispatch');
      return used.some(({ vertices }) => vertices.some(({ owners }) => owners.some((owner) => stopped.has(owner))));
    });
    return new Set(cut.map(({ id }) => id));
  }

  /** The flows as they really run, after a later start with `deployed` that has applied the wires of `rewired`. */
  asRun(deployed: SavedNode[], rewired: string[] = []): SavedNode[] {
    const all = [...new Map([...this.wiring.flows, ...deployed].map((saved) => [saved.id, saved])).values()];
    const isOnTab = onTabIn(all);
    const current = new Set(deployed);
    return all.flatMap((saved) => {
      if (!isOnTab(saved)) return current.has(saved) ? saved : [];
      const node = this.nodeOf(saved.id);
      if (!node) return [];
      if (rewired.includes(saved.id)) this.wires.delete(node);
      const started = node._flow?.flow?.nodes?.[saved.id] ?? saved;
      return { ...started, wires: this.wires.get(node) ?? started.wires };
    });
  }

  private nodeOf(id: string): RunningNode | null {
    return this.RED.nodes.getNode(id) as RunningNode | null;
  }
}
