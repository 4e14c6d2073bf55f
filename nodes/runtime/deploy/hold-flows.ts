// Node-RED closes all nodes at once when it stops or deploys, and has no hook that could ask it to wait. So each
// running flow's `stop` is put off here. If a later Node-RED has no such method, attempts are interrupted and repeated.
import type { Red } from '../node-red';
import type { Wiring } from '../wiring/wiring';

export interface Flow {
  id: string;
  parent?: Flow;
  stop?(...given: unknown[]): Promise<unknown>;
  getNode(id: string, withinOnly?: boolean): unknown;
}

/** The tabs and, last, the global flow that they belong to. */
export function flowsOf(RED: Red, wiring: Wiring): Flow[] {
  const tabs = new Set<Flow>();
  for (const { id, saved } of wiring.graph.values()) {
    const flow = id === saved.id ? (RED.nodes.getNode(id) as { _flow?: Flow } | null)?._flow : undefined;
    if (flow?.id === (saved.z || 'global')) tabs.add(flow);
  }
  const all = new Set([...tabs, ...[...tabs].flatMap(({ parent }) => parent ?? [])]);
  return [...all].filter((flow) => typeof flow.stop === 'function');
}

/**
 * A closed node may still send, as when a reply comes late. If it is wired to a subflow, Node-RED looks that up by its
 * id in whatever flows run by then.
 */
export function isolateFlows(flows: Flow[]): void {
  for (const flow of flows) flow.getNode = () => undefined;
}

/** Call it during `flows:stopping`. The flows keep running until `released` resolves. */
export function holdFlows(flows: Flow[], released: Promise<void>): void {
  for (const flow of flows) {
    flow.stop = async (...given) => {
      await released;
      delete flow.stop;
      return (flow as Flow).stop?.(...given);
    };
  }
  // Node-RED forgets a stopping tab at once, so the links between tabs need another way to find their nodes.
  const global = flows.find(({ id }) => id === 'global');
  if (!global) return;
  const getNode = global.getNode.bind(global);
  global.getNode = (id, withinOnly) =>
    getNode(id, withinOnly) ??
    (withinOnly ? undefined : flows.map((flow) => flow.getNode(id, true)).find((node) => node !== undefined));
  void released.then(() => Reflect.deleteProperty(global, 'getNode'));
}
