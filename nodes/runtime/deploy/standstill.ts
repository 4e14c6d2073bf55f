// The saved flows, for as long as Node-RED runs none of them, or only some.
import type { SavedRoute, StoppedFlows } from '../../../lib/engine/stopped-flows';
import { hasOperations, isConfigured, kindOf, typesWith } from '../../../lib/model/config/node-types';
import type { Configuration } from '../../../lib/model/config/snapshots';
import { problem, type Problem } from '../../../lib/model/problems/problem';
import type { Red, RuntimeState, SavedNode } from '../node-red';
import { configurationOf, savedWiring } from '../wiring/configuration';
import type { Wiring } from '../wiring/wiring';
import { stopReason } from './stop-reason';

function readFlows(RED: Red): SavedNode[] | undefined {
  const flows: SavedNode[] = [];
  try {
    RED.nodes.eachNode((saved) => void flows.push(saved as unknown as SavedNode));
    return flows;
  } catch {
    // Node-RED has not loaded any flows yet.
    return undefined;
  }
}

function routesIn(wiring: Wiring): SavedRoute[] {
  const triggered = new Set(wiring.ofType('dispatch-trigger').flatMap(({ id }) => wiring.routesFrom(id, 0)));
  const routes = wiring.ofType(...typesWith('kind')).filter(({ saved }) => hasOperations(saved));
  return routes.map(({ id, saved }) => ({
    id,
    kind: kindOf(saved.type) ?? 'route',
    name: wiring.nameOf(id) ?? id,
    input: wiring.fedByDispatch(id) ? 'dispatch' : triggered.has(id) ? 'trigger' : 'messages',
  }));
}

export class Standstill implements StoppedFlows {
  private read: { wiring: Wiring; routes: SavedRoute[]; configuration: Configuration } | undefined;

  /** `cutOff` has the ids of the running nodes whose messages would go to a stopped one. */
  constructor(
    private readonly RED: Red,
    private readonly cause: RuntimeState | Problem,
    private readonly cutOff: ReadonlySet<string> = new Set(),
  ) {}

  /** Is worded anew each time, because Node-RED shortens its list of missing types as they are installed. */
  get problem(): Problem {
    const { cause } = this;
    return problem('system', 'flows-stopped', {}, ['code' in cause ? cause : stopReason(cause)]);
  }

  get routes(): SavedRoute[] {
    return this.saved()?.routes ?? [];
  }

  get configuration(): Configuration {
    return this.saved()?.configuration ?? [];
  }

  includes(id: string): boolean {
    const graph = this.saved()?.wiring.graph;
    if (!graph) return true;
    if (graph.has(id)) return graph.get(id)?.saved.mode !== 'lookup';
    // What a packaged subflow holds cannot be seen, but the ids in it begin with that of its instance.
    return [...id.matchAll(/-/g)].some(({ index }) => {
      const type = graph.get(id.slice(0, index))?.saved.type;
      return type !== undefined && type !== 'tab' && !type.startsWith('subflow') && !isConfigured(type);
    });
  }

  cutsOff(id: string): boolean {
    return this.cutOff.has(id);
  }

  /** Call it when other flows have been saved. */
  forget(): void {
    this.read = undefined;
  }

  private saved(): Standstill['read'] {
    const { cause } = this;
    // After a load that failed, Node-RED still has the flows from before it, which may be another project's.
    const loadFailed = !('code' in cause) && cause.error !== undefined && cause.state === undefined;
    const flows = this.read || loadFailed ? undefined : readFlows(this.RED);
    if (!flows) return this.read;
    const wiring = savedWiring(flows);
    return (this.read = { wiring, routes: routesIn(wiring), configuration: configurationOf(flows) });
  }
}
