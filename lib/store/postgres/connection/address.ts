import { problem, ProblemError } from '../../../model/problems/problem';
import { splitHosts, type Host } from './hosts';

export interface Address {
  /** With the password. It must appear in no message. */
  url: string;
  /** In the order in which they are tried. */
  hosts: Host[];
  /** Whether a host that cannot write is passed over. */
  onlyWritable: boolean;
  schema: string;
  /** Milliseconds of silence after which an instance's attempts are taken over. */
  takeover: number;
}

/** pg-boss puts the name into its statements unquoted, and allows it 50 bytes. */
const SCHEMA_NAME = /^(?!pg_|public$)[a-z_][a-z\d_]{0,49}$/;
const SHORTEST_TAKEOVER = 3;
/** The values of libpq's `target_session_attrs` that a server which can write may meet. */
const TARGETS = ['any', 'read-write', 'primary', 'prefer-standby'];

export const isPostgresUrl = (location: string): boolean => /^postgres(ql)?:\/\//i.test(location);

function parametersOf(url: string): URLSearchParams {
  // The client also takes a user without a host, as a socket's URL has it.
  const parsed = URL.parse(url) ?? URL.parse(url.replace('@/', '@localhost/'));
  // An unescaped `/`, `?` or `#` in a password would turn a part of it into a host name, which errors quote.
  if (!parsed || url.includes('#') || [parsed.pathname, ...parsed.searchParams.keys()].join().includes('@')) {
    throw new ProblemError(problem('system', 'invalid-database-url'));
  }
  return parsed.searchParams;
}

/** Reads the parameters that are ours. `tls.ts` reads those for TLS, and the `pg` client the rest of the URL. */
export function readAddress(url: string, environment = process.env): Address {
  const hosts = splitHosts(url, environment);
  const [parameters = new URLSearchParams()] = hosts.map((host) => parametersOf(host.url));
  const schema = parameters.get('schema') ?? 'dispatch';
  if (!SCHEMA_NAME.test(schema)) throw new ProblemError(problem('system', 'invalid-database-schema'));
  const seconds = Number(parameters.get('takeover') ?? 10);
  if (!Number.isFinite(seconds) || seconds < SHORTEST_TAKEOVER) {
    throw new ProblemError(problem('system', 'invalid-database-takeover', { least: SHORTEST_TAKEOVER }));
  }
  const target = parameters.get('target_session_attrs') || environment.PGTARGETSESSIONATTRS || 'any';
  if (!TARGETS.includes(target)) {
    throw new ProblemError(problem('system', 'invalid-database-target', { targets: TARGETS.join(', ') }));
  }
  const onlyWritable = hosts.length > 1 || target === 'read-write' || target === 'primary';
  return { url, hosts, onlyWritable, schema, takeover: seconds * 1000 };
}
