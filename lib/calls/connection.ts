// A target system: where it is, how to sign in, and the sockets to it.
import { EnvHttpProxyAgent, Pool, type Dispatcher } from 'undici';
import type { ConnectionOptions } from 'node:tls';
import { textOf } from '../document/values/text';
import { secretsIn } from '../masking/collect';
import { DISTINCTIVE } from '../masking/inheritance';
import { readHeaderName } from '../model/config/call-settings';
import { CHOICES, isBlank, LEAST_TIMEOUT, readChoice, readDuration, SETTINGS } from '../model/config/node-settings';
import { problem, ProblemError } from '../model/problems/problem';
import { isSecretParameter } from '../model/records/secrets';
import { checkHeaderValue, readHeaders, type HeaderTemplates } from './headers';
import { FRESH_SOCKET } from './sockets';

export interface Credentials {
  user?: string;
  secret?: string;
}

export interface NetworkSettings {
  tls?: ConnectionOptions;
  /** In place of the usual environment variables. */
  proxy?: { url: string; except: string[] };
}

const PROXY_VARIABLES = ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY'];

function readUrl(given: unknown): URL {
  const url = URL.parse(String(given).trim());
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new ProblemError(problem('flow', 'invalid-url'));
}

function signIn(saved: Record<string, unknown>, { user = '', secret = '' }: Credentials): [string, string] | undefined {
  const auth = readChoice('auth', saved.auth, CHOICES.auth);
  if (auth === 'none') return undefined;
  // Some services take their key as the user's name, with no password.
  if (isBlank(auth === 'basic' ? user + secret : secret) || /^\$\{\w+\}$/.test(secret))
    throw new ProblemError(problem('flow', 'connection-lacks-secret'));
  if (auth === 'basic') return ['authorization', `Basic ${Buffer.from(`${user}:${secret}`).toString('base64')}`];
  if (auth === 'bearer') return ['authorization', `Bearer ${secret.trim().replace(/^bearer\s+/i, '')}`];
  const name = isBlank(saved.authHeader) ? SETTINGS['dispatch-connection'].authHeader : saved.authHeader;
  return [readHeaderName(name), secret.trim()];
}

export class Connection {
  readonly url: URL;
  /** What a clerk knows the system by. */
  readonly name: string;
  /** In milliseconds. */
  readonly timeout: number;
  readonly idempotencyHeader: string | undefined;
  readonly headers: HeaderTemplates;
  readonly credential: [name: string, value: string] | undefined;
  /** Every spelling of the credential that a target may repeat. */
  readonly secrets: string[];
  /** Those of them that its credentials make. */
  readonly signInSecrets: string[];
  private readonly dispatchers = new Map<'own' | 'other', Dispatcher>();

  /** Throws if the settings are invalid. */
  constructor(
    saved: Record<string, unknown>,
    credentials: Credentials,
    private readonly transport: NetworkSettings,
  ) {
    this.url = readUrl(saved.url);
    this.name = textOf(saved.name)?.trim() || this.url.host;
    this.timeout = readDuration('timeout', saved.timeout, SETTINGS['dispatch-connection'].timeout, LEAST_TIMEOUT);
    this.idempotencyHeader = isBlank(saved.idempotencyHeader) ? undefined : readHeaderName(saved.idempotencyHeader);
    this.headers = readHeaders(saved.headers);
    this.credential = signIn(saved, credentials);
    if (this.credential) checkHeaderValue(...this.credential, this.name);
    const fixed = Object.fromEntries(this.headers.map(([name, { texts }]) => [name, texts.join('')]));
    const query = Object.fromEntries(this.url.searchParams);
    this.signInSecrets = secretsIn({ authorization: this.credential?.[1] }, isSecretParameter).filter(
      ({ length }) => length >= DISTINCTIVE,
    );
    this.secrets = secretsIn({ authorization: this.credential?.[1], headers: fixed, ...query }, isSecretParameter);
  }

  /** Only the connection's own origin gets its client certificate. */
  dispatcherFor(origin: string): Dispatcher {
    const kind = origin === this.url.origin ? 'own' : 'other';
    let dispatcher = this.dispatchers.get(kind);
    if (!dispatcher) this.dispatchers.set(kind, (dispatcher = this.newDispatcher(kind === 'own')));
    return dispatcher;
  }

  /** Requests that are under way still get their answers. */
  close(): void {
    for (const dispatcher of this.dispatchers.values()) dispatcher.close().catch(() => undefined);
    this.dispatchers.clear();
  }

  private newDispatcher(isOwn: boolean): Dispatcher {
    const { tls, proxy } = this.transport;
    const options = {
      keepAliveTimeout: FRESH_SOCKET,
      keepAliveMaxTimeout: FRESH_SOCKET,
      headersTimeout: 0,
      bodyTimeout: 0,
      connect: { ...(isOwn ? tls : { ca: tls?.ca }), timeout: this.timeout } as Pool.Options['connect'],
    };
    if (isOwn && !proxy && !PROXY_VARIABLES.some((name) => process.env[name]))
      return new Pool(this.url.origin, options);
    const chosen = proxy && { httpProxy: proxy.url, httpsProxy: proxy.url, noProxy: proxy.except.join() };
    // Many proxies allow a tunnel only to port 443.
    return new EnvHttpProxyAgent({ ...options, ...chosen, proxyTunnel: false } as EnvHttpProxyAgent.Options);
  }
}
