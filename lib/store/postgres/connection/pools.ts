// A pool of connections for each transport that `sslmode` allows, and the fallback from one to the other.
import { DatabaseError, Pool, type PoolClient, type PoolConfig } from 'pg';
import { messageOf } from '../../../model/problems/problem';
import type { Tls } from './tls';

const NO_TLS = 'The server does not support SSL connections';
/** The SQLSTATEs of PostgreSQL, and that of PgBouncer. */
const LOGIN_REFUSED = /^(28|08P01)/;

/** Whether the server was reached, and has refused the handshake or the login. Only then can another transport help. */
function isRefusal(error: unknown): boolean {
  if (error instanceof DatabaseError) return LOGIN_REFUSED.test(error.code ?? '');
  const { syscall } = error as NodeJS.ErrnoException;
  const unreached = error instanceof AggregateError || syscall === 'connect' || syscall === 'getaddrinfo';
  return !unreached && !/timeout/i.test(messageOf(error));
}

export class Pools {
  private readonly pools: Pool[];

  constructor({ url, transports }: Tls, config: PoolConfig) {
    this.pools = transports.map((ssl) =>
      new Pool({ ...config, connectionString: url, ssl })
        // The next statement reports a lost connection. Without listeners, the event would end the thread.
        .on('error', () => undefined)
        .on('connect', (client) => client.on('error', () => undefined)),
    );
  }

  async connect(): Promise<PoolClient> {
    const refusals = new Set<string>();
    // A transport that has connections goes first, or each statement would begin with a handshake that fails.
    for (const pool of this.pools.toSorted((a, b) => Math.sign(b.totalCount) - Math.sign(a.totalCount))) {
      try {
        return await pool.connect();
      } catch (error) {
        if (this.pools.length === 1 || !isRefusal(error)) throw error;
        refusals.add(messageOf(error));
      }
    }
    if (refusals.size > 1) refusals.delete(NO_TLS);
    throw new Error([...refusals].join('; '));
  }

  async end(): Promise<void> {
    await Promise.all(this.pools.filter(({ ending }) => !ending).map((pool) => pool.end()));
  }
}
