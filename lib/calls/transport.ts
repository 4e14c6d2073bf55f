// A connection's sockets, with its TLS and proxy settings.
import { Agent, EnvHttpProxyAgent, Pool, type Dispatcher } from 'undici';
import type { ConnectionOptions } from 'node:tls';
import type { Address } from './address';
import { FRESH_SOCKET } from './sockets';

export interface NetworkSettings {
  tls?: ConnectionOptions;
  /** In place of the usual environment variables. */
  proxy?: { url: string; except: string[] };
}

const PROXY_VARIABLES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY'];

export class Transport {
  private readonly dispatchers = new Map<'own' | 'token' | 'other', Dispatcher>();

  constructor(
    readonly address: Address,
    /** In milliseconds. */
    readonly timeout: number,
    private readonly network: NetworkSettings,
    private readonly tokenOrigin?: string,
  ) {}

  /** Only the connection's own origins and its token URL get its client certificate. */
  dispatcherFor(origin: string): Dispatcher {
    // A probe may come before any call has read the tables, and goes only where a call has gone.
    const isOwn = this.address.tables.length > 0 || this.address.isOwn(origin);
    const kind = isOwn ? 'own' : origin === this.tokenOrigin ? 'token' : 'other';
    let dispatcher = this.dispatchers.get(kind);
    if (!dispatcher) this.dispatchers.set(kind, (dispatcher = this.newDispatcher(kind)));
    return dispatcher;
  }

  /** Requests that are under way still get their answers. */
  close(): void {
    for (const dispatcher of this.dispatchers.values()) dispatcher.close().catch(() => undefined);
    this.dispatchers.clear();
  }

  private newDispatcher(kind: 'own' | 'token' | 'other'): Dispatcher {
    const { tls, proxy } = this.network;
    // A server name is the target's own.
    const ofKind = { own: tls, token: { ...tls, servername: undefined }, other: { ca: tls?.ca } }[kind];
    const options = {
      keepAliveTimeout: FRESH_SOCKET,
      keepAliveMaxTimeout: FRESH_SOCKET,
      headersTimeout: 0,
      bodyTimeout: 0,
      connect: { ...ofKind, timeout: this.timeout } as Pool.Options['connect'],
    };
    const only = kind === 'own' ? this.address.fixed?.origin : undefined;
    if (!proxy && !PROXY_VARIABLES.some((name) => process.env[name]))
      return only ? new Pool(only, options) : new Agent(options);
    const chosen = proxy && { httpProxy: proxy.url, httpsProxy: proxy.url, noProxy: proxy.except.join() };
    // Many proxies allow a tunnel only to port 443.
    return new EnvHttpProxyAgent({ ...options, ...chosen, proxyTunnel: false } as EnvHttpProxyAgent.Options);
  }
}
