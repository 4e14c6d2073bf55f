// Sends a node's stored alerts from one of its outputs, and follows each until it has come to rest or is stored.
import { AlertSender, type SentAlert } from '../../lib/engine/alert-sender';
import type { Alert, Listener } from '../../lib/model/alerts';
import { describe, problem, ProblemError } from '../../lib/model/problem';
import { AlertTrace } from './tracking/alert-trace';
import type { FlowNode, Message } from './node-red';
import type { Runtime } from './runtime';
import { routesBehindPort } from './wiring/routes-behind';
import { reachesStore } from './wiring/wiring';

/** `messageOf` puts an alert into a message. */
export function sendAlerts(
  runtime: Runtime,
  node: FlowNode,
  port: number,
  { kind, routes }: Pick<Listener, 'kind' | 'routes'>,
  messageOf: (alert: Alert) => Promise<Message>,
): void {
  const { engine, tracker } = runtime;
  // A deploy of modified nodes may change a node's wires, and leave the node running.
  const isWired = (): boolean => Boolean(node.wires[port]?.length);

  const leadsToStore = (id: string): boolean => reachesStore(runtime.wiring.fromNode(id));

  async function prepare(alert: Alert): Promise<() => SentAlert> {
    const msg = await messageOf(alert).catch((error: unknown) => {
      const cause = ProblemError.from(error).problem;
      if (cause.class === 'system' && cause.code !== 'internal-fault') throw error;
      // Its case has been erased meanwhile, or it would hold up the others for ever.
      if (cause.code !== 'case-not-found') node.error(describe(problem('system', 'alert-unsent', {}, [cause])));
    });
    return () => {
      if (!msg) return { ended: Promise.resolve(), arrived: Promise.resolve(true) };
      const trace = new AlertTrace(alert, { running: () => runtime.running, leadsToStore });
      tracker.start(node, port, trace, {}, { ...msg, alert: alert.id });
      return trace;
    };
  }

  const sender = new AlertSender(
    engine,
    node.id,
    prepare,
    () => runtime.running && isWired() && !engine.whyCutOff(node.id),
  );
  const remove = engine.listen(() =>
    isWired() ? { id: node.id, kind, routes, behind: routesBehindPort(runtime.wiring, node.id, port) } : undefined,
  );
  node.on('close', () => {
    sender.close();
    remove();
  });
}
