// Reads a list of hosts as libpq does. The `pg` client knows only one, so each gets a URL of its own.
import { unescape } from 'node:querystring';
import { problem, ProblemError } from '../../../model/problems/problem';

export interface Host {
  /** For messages. */
  name: string;
  /** With the password. */
  url: string;
}

const DEFAULT_HOST = 'localhost';
const DEFAULT_PORT = '5432';
/** Up to the hosts, the hosts, the path and the query. */
const PARTS = /^([^/]*\/\/(?:[^/?]*@)?)([^/?]*)([^?]*)\??(.*)$/s;
const HOST_AND_PORT = /^(?:\[(.*)\]|([^:]*))(?::(.*))?$/s;

function inAuthority(authority: string): { hosts: string; ports: string } {
  const entries = authority.split(',').map((entry) => HOST_AND_PORT.exec(entry) ?? []);
  return {
    hosts: entries.map(([, ipv6, name]) => unescape(ipv6 ?? name ?? '')).join(),
    ports: entries.map(([, , , port]) => port).join(),
  };
}

/** A parameter goes before the URL's authority, and that before the environment. */
export function splitHosts(url: string, environment: NodeJS.ProcessEnv): Host[] {
  const [, start = '', authority = '', path = '', query = ''] = PARTS.exec(url) ?? [];
  const given = inAuthority(authority);
  const parameter = (name: string): string | undefined => new URLSearchParams(query).getAll(name).at(-1);
  const hosts = (parameter('host') || given.hosts || environment.PGHOST || '').split(',');
  const ports = (parameter('port') || given.ports || environment.PGPORT || '').split(',');
  if (ports.length > 1 && ports.length !== hosts.length) {
    throw new ProblemError(problem('system', 'invalid-database-ports', { hosts: hosts.length, ports: ports.length }));
  }
  const others = query.split('&').filter((pair) => pair && !/^(host|port)=/.test(pair));
  return hosts.map((listed, index) => {
    const host = listed || DEFAULT_HOST;
    const port = ports[ports.length > 1 ? index : 0] || DEFAULT_PORT;
    const isIpv6 = host.includes(':') && !host.startsWith('/');
    const written = `${isIpv6 ? `[${host}]` : encodeURIComponent(host)}:${port}`;
    const own = `${start}${written}${path}${others.length > 0 ? '?' : ''}${others.join('&')}`;
    return { name: unescape(written), url: hosts.length > 1 || authority.includes(',') ? own : url };
  });
}
