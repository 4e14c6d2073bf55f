import '../runtime/node-version';
import type { ConnectionOptions } from 'node:tls';
import { Connection, type Credentials, type NetworkSettings } from '../../lib/calls/connection';
import { problem, ProblemError } from '../../lib/model/problems/problem';
import { connections } from '../runtime/calls/connections';
import { reportMisconfiguration } from '../runtime/deploy/deploy-route';
import { registerType, type Red } from '../runtime/node-red';

interface TlsNode {
  valid: boolean;
  addTLSOptions(options: ConnectionOptions): ConnectionOptions;
}

interface ProxyNode {
  url: string;
  noproxy?: string[];
  credentials?: { username?: string; password?: string };
}

const missing = (name: string): ProblemError => new ProblemError(problem('flow', 'config-node-missing', { name }));

function tlsOf(node: TlsNode | null): ConnectionOptions {
  if (!node?.valid) throw missing('TLS');
  return node.addTLSOptions({});
}

function proxyOf(node: ProxyNode | null): NetworkSettings['proxy'] {
  const url = node && URL.parse(node.url.includes('://') ? node.url : `http://${node.url}`);
  if (!url) throw missing('Proxy');
  const { username, password = '' } = node.credentials ?? {};
  if (username) Object.assign(url, { username: encodeURIComponent(username), password: encodeURIComponent(password) });
  return { url: url.href, except: node.noproxy ?? [] };
}

export = function (RED: Red): void {
  const find = <Found>(id: unknown): Found | null => RED.nodes.getNode(String(id)) as Found | null;

  registerType(
    RED,
    'dispatch-connection',
    (node, config) => {
      try {
        const connection = new Connection(config, (node as { credentials?: Credentials }).credentials ?? {}, {
          tls: config.tls ? tlsOf(find(config.tls)) : undefined,
          proxy: config.proxy ? proxyOf(find(config.proxy)) : undefined,
        });
        connections.set(node, connection);
        node.on('close', () => connection.close());
      } catch (error) {
        connections.set(node, reportMisconfiguration(node, error));
      }
    },
    { user: { type: 'text' }, secret: { type: 'password' } },
  );
};
