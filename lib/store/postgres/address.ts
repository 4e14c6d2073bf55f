import { problem, ProblemError } from '../../model/problem';

export interface Address {
  /** With the password. It must appear in no message. */
  url: string;
  schema: string;
  /** Milliseconds of silence after which an instance's attempts are taken over. */
  takeover: number;
}

/** pg-boss puts the name into its statements unquoted, and allows it 50 bytes. */
const SCHEMA_NAME = /^(?!pg_|public$)[a-z_][a-z\d_]{0,49}$/;
const SHORTEST_TAKEOVER = 3;

export const isPostgresUrl = (location: string): boolean => /^postgres(ql)?:\/\//i.test(location);

/** Reads the parameters that are ours. `tls.ts` reads those for TLS, and the `pg` client the rest of the URL. */
export function readAddress(url: string): Address {
  // The client also takes a user without a host, as a socket's URL has it.
  const parsed = URL.parse(url) ?? URL.parse(url.replace('@/', '@localhost/'));
  // An unescaped `/`, `?` or `#` in a password would turn a part of it into a host name, which errors quote.
  if (!parsed || url.includes('#') || [parsed.pathname, ...parsed.searchParams.keys()].join().includes('@')) {
    throw new ProblemError(problem('system', 'invalid-database-url'));
  }
  const schema = parsed.searchParams.get('schema') ?? 'dispatch';
  if (!SCHEMA_NAME.test(schema)) throw new ProblemError(problem('system', 'invalid-database-schema'));
  const seconds = Number(parsed.searchParams.get('takeover') ?? 10);
  if (!Number.isFinite(seconds) || seconds < SHORTEST_TAKEOVER) {
    throw new ProblemError(problem('system', 'invalid-database-takeover', { least: SHORTEST_TAKEOVER }));
  }
  return { url, schema, takeover: seconds * 1000 };
}
