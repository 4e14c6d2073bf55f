// Reads `sslmode` and its companions as libpq does. The `pg` client takes most modes for `verify-full`, and even with
// `uselibpqcompat` it knows neither `allow`, the fallback of `prefer`, nor `sslrootcert=system`.
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getCACertificates, rootCertificates, type ConnectionOptions } from 'node:tls';
import { messageOf, problem, ProblemError } from '../../../model/problems/problem';

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
/** What the client's own parameter `ssl` means. Its `no-verify` is also a value of `sslmode` there. */
const CLIENT_MODES = new Map([
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['false', 'disable'],
  ['0', 'disable'],
  ['no-verify', 'no-verify'],
]);
const OURS = /^(ssl(mode|rootcert|cert|key|password|crl)?|uselibpqcompat)(=|$)/;

/** False for a connection without TLS. */
export type Transport = ConnectionOptions | false;

export interface Tls {
  /** The URL for the client, without the parameters by which it would override `transports`. */
  url: string;
  /** In the order in which they are tried. */
  transports: Transport[];
}

/** Node.js can list the operating system's authorities since 22.15. */
const systemAuthorities = (): string[] =>
  typeof getCACertificates === 'function'
    ? [...getCACertificates('default'), ...getCACertificates('system')]
    : [...rootCertificates];

class Parameters {
  private readonly given: URLSearchParams;

  constructor(
    query: string,
    private readonly environment: NodeJS.ProcessEnv,
  ) {
    this.given = new URLSearchParams(query);
  }

  inUrl(name: string): string | undefined {
    return this.given.getAll(name).at(-1) || undefined;
  }

  get(name: string): string | undefined {
    return this.inUrl(name) ?? (this.environment[`PG${name.toUpperCase()}`] || undefined);
  }

  /** The content of the file that a parameter names, or else of libpq's default file, if that exists. */
  file(name: string, defaultFile: string): string | undefined {
    const { APPDATA = '', HOME = homedir() } = this.environment;
    const folder = process.platform === 'win32' ? join(APPDATA, 'postgresql') : join(HOME, '.postgresql');
    const path = this.get(name) ?? join(folder, defaultFile);
    if (!this.get(name) && !existsSync(path)) return undefined;
    try {
      return readFileSync(path, 'utf8');
    } catch (error) {
      throw new ProblemError(problem('system', 'invalid-database-tls-file', { name, detail: messageOf(error) }));
    }
  }
}

function readMode(parameters: Parameters): string {
  const system = parameters.get('sslrootcert') === 'system';
  const ssl = parameters.inUrl('ssl');
  const mode =
    parameters.inUrl('sslmode') ??
    (ssl && (CLIENT_MODES.get(ssl) ?? ssl)) ??
    parameters.get('sslmode') ??
    (system || parameters.get('sslnegotiation') === 'direct' ? 'verify-full' : 'prefer');
  if (!MODES.includes(mode) && mode !== 'no-verify') {
    throw new ProblemError(problem('system', 'invalid-database-sslmode', { mode, modes: MODES.join(', ') }));
  }
  if (system && mode !== 'verify-full') throw new ProblemError(problem('system', 'weak-database-sslmode', { mode }));
  return mode;
}

function encrypted(mode: string, parameters: Parameters): ConnectionOptions {
  const system = parameters.get('sslrootcert') === 'system';
  const ca = system ? systemAuthorities() : parameters.file('sslrootcert', 'root.crt');
  const cert = parameters.file('sslcert', 'postgresql.crt');
  return {
    ca,
    crl: ca && parameters.file('sslcrl', 'root.crl'),
    cert,
    key: cert && parameters.file('sslkey', 'postgresql.key'),
    passphrase: parameters.inUrl('sslpassword'),
    rejectUnauthorized: mode.startsWith('verify-') || (ca !== undefined && mode !== 'no-verify'),
    // Without a root certificate, Node.js's authorities apply. They sign for anyone, so the name must then be checked.
    ...(ca !== undefined && mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
}

export function readTls(location: string, environment: NodeJS.ProcessEnv): Tls {
  const [base = '', query = ''] = location.split(/\?(.*)/s);
  const others = query.split('&').filter((pair) => pair && !OURS.test(pair));
  const url = others.length > 0 ? `${base}?${others.join('&')}` : base;
  const parameters = new Parameters(query, environment);
  const mode = readMode(parameters);
  const host = parameters.inUrl('host') ?? (URL.parse(base)?.hostname || parameters.get('host'));
  // PostgreSQL offers no TLS on a Unix socket, and libpq asks for none there.
  if (mode === 'disable' || /^(\/|%2f)/i.test(host ?? '')) return { url, transports: [false] };
  const tls = encrypted(mode, parameters);
  return { url, transports: mode === 'allow' ? [false, tls] : mode === 'prefer' ? [tls, false] : [tls] };
}
