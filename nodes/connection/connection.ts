import '../runtime/node-version';
import type { DeployedConnection } from '../../lib/api/context';
import { Connection } from '../../lib/calls/connection';
import type { Credentials } from '../../lib/calls/sign-in/sign-in';
import type { Problem } from '../../lib/model/problems/problem';
import { reportMisconfiguration } from '../runtime/deploy/deploy-route';
import { registerType, type Red } from '../runtime/node-red';
import { runtimeOf } from '../runtime/runtime';
import { routesBefore } from '../runtime/wiring/routes-behind';

export = function (RED: Red): void {
  const runtime = runtimeOf(RED);

  registerType(
    RED,
    'dispatch-connection',
    (node, config) => {
      const { id } = node;
      const { credentials = {} } = node as { credentials?: Credentials };
      const calls = new Set<string>();
      const routes = (): string[] => routesBefore(runtime.wiring, calls);
      let connection: Connection | Problem;
      try {
        const own = (connection = runtime.connectionOf({ ...config, id }, credentials));
        const { name, limits, address } = own;
        const remove = runtime.engine.targets.add({
          id,
          name,
          limits,
          origin: address.fixed?.origin,
          routes,
          probe: (origin) => own.probe(origin),
        });
        node.on('close', () => {
          remove();
          own.close();
        });
      } catch (error) {
        connection = reportMisconfiguration(node, error);
      }
      const name = connection instanceof Connection ? connection.name : node.name || id;
      const deployed: DeployedConnection = { name, connection, credentials, calls, routes };
      runtime.connections.set(id, deployed);
      node.on('close', () => runtime.connections.get(id) === deployed && runtime.connections.delete(id));
    },
    { user: { type: 'text' }, secret: { type: 'password' }, signingSecret: { type: 'password' } },
  );
};
