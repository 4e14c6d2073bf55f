// Makes connections of their nodes' settings.
import type { ConnectionOptions } from 'node:tls';
import { Connection } from '../../../lib/calls/connection';
import type { Credentials } from '../../../lib/calls/sign-in/sign-in';
import type { GrantStore } from '../../../lib/calls/sign-in/token-source';
import type { NetworkSettings } from '../../../lib/calls/transport';
import type { Engine } from '../../../lib/engine/engine';
import { problem, ProblemError } from '../../../lib/model/problems/problem';
import { storedSetting } from '../deploy/project';
import type { Red } from '../node-red';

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

/** Node-RED makes one up where `settings.js` has none, and uses none where that says `false`. */
function credentialSecretOf(RED: Red): string | undefined {
  const { credentialSecret = storedSetting(RED, '_credentialSecret') } = RED.settings as { credentialSecret?: unknown };
  return typeof credentialSecret === 'string' && credentialSecret ? credentialSecret : undefined;
}

/** Throws if the settings are invalid. */
export function connectionOf(
  RED: Red,
  engine: () => Engine,
  saved: Record<string, unknown>,
  credentials: Credentials,
): Connection {
  const find = <Found>(id: unknown): Found | null => RED.nodes.getNode(String(id)) as Found | null;
  const network = {
    tls: saved.tls ? tlsOf(find(saved.tls)) : undefined,
    proxy: saved.proxy ? proxyOf(find(saved.proxy)) : undefined,
  };
  const store: GrantStore = {
    lease: (input) => engine().commit('leaseGrant', input),
    save: (input) => engine().commits.submitPatiently('saveGrant', input),
    secret: credentialSecretOf(RED),
  };
  return new Connection(saved, credentials, network, store);
}
