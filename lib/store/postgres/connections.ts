// Connections that never hang, and whose errors say whether the server or the statement is at fault.
import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { DatabaseError, TypeOverrides, types, type PoolClient } from 'pg';
import { messageOf } from '../../model/problem';
import { preparedName } from '../bulk';
import type { Sql, Tables } from '../tables';
import type { Address } from './address';
import { inPieces, type SendQuery } from './pieces';
import { Pools } from './pools';
import { watchSilence } from './silence';
import { readTls } from './tls';

const CONNECT_LIMIT = 5000;
const GOODBYE_LIMIT = 500;
/** In bytes. */
const SENT_TOGETHER = 4096;
/** A frozen instance keeps a transaction open for no longer than this, even if nobody may evict it. */
const IDLE_TRANSACTION_LIMIT = 10_000;

/** SQLSTATEs of a server that is gone, read-only, out of room or busy, or that denies this role. */
const UNUSABLE = /^(08|25006|25P03|28|3[DF]|40|42501|5[3578]|XX)/;

/** PostgreSQL cannot be used for now, whatever the statement. */
export class Unreachable extends Error {
  readonly code: string | undefined;

  constructor(cause: unknown) {
    // A host with several addresses fails with one error for each, and no message of its own.
    super(messageOf(cause instanceof AggregateError ? cause.errors[0] : cause));
    this.code = cause instanceof DatabaseError ? cause.code : undefined;
  }
}

/** In milliseconds. */
export interface Timeouts {
  /** A server that owes a result and sends nothing for this long counts as lost. */
  silence: number;
  /** The server's own limit on a statement, which includes the time to send its result. */
  statement: number;
}

export interface Connection {
  query: SendQuery;
  sql: Sql;
}

/** Ids, times and counts all fit a double. */
const numbers = new TypeOverrides();
for (const type of [types.builtins.INT8, types.builtins.NUMERIC]) numbers.setTypeParser(type, Number);

function sqlOver(query: SendQuery): Sql {
  const client = { query, release: () => undefined } as unknown as PostgresPoolClient;
  const pool = { connect: () => Promise.resolve(client), end: () => Promise.resolve(), options: {} };
  return new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
}

export class Connections {
  /** Runs one statement on any connection. */
  readonly query: SendQuery = (text, values) => this.use(({ query }) => query(text, values));
  readonly sql = sqlOver(this.query);

  private readonly pools: Pools;
  private readonly sockets = new Set<Socket>();
  private readonly known = new WeakMap<PoolClient, Connection>();

  constructor(
    private readonly address: Address,
    private readonly timeouts: Timeouts,
    /** Has the server keep the statements of a commit prepared. */
    private readonly prepares = false,
  ) {
    this.pools = new Pools(readTls(address.url, process.env), {
      fallback_application_name: 'node-red-contrib-dispatch',
      max: 4,
      pipeline: true,
      types: numbers,
      connectionTimeoutMillis: CONNECT_LIMIT,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_LIMIT,
      stream: () => this.newSocket(),
    });
  }

  /** Lends one connection. If `work` fails, the connection is closed, which rolls back whatever it had begun. */
  async use<Value>(work: (connection: Connection) => Promise<Value>): Promise<Value> {
    let client: PoolClient;
    try {
      client = await this.pools.connect();
    } catch (error) {
      throw new Unreachable(error);
    }
    let failed = true;
    try {
      const value = await work(this.known.get(client) ?? (await this.prepare(client)));
      failed = false;
      return value;
    } finally {
      client.release(failed);
    }
  }

  async close(): Promise<void> {
    await Promise.race([this.pools.end(), sleep(GOODBYE_LIMIT, undefined, { ref: false })]);
    for (const socket of this.sockets) socket.destroy();
  }

  private newSocket(): Socket {
    const socket = new Socket();
    this.sockets.add(socket);
    return socket.once('close', () => this.sockets.delete(socket));
  }

  private async prepare(client: PoolClient): Promise<Connection> {
    const watched = watchSilence(client, this.timeouts.silence);
    const { stream } = client.connection;
    const query = inPieces((text, values = []) => {
      // Small statements of one turn leave together. On larger ones, the server can begin while the next are encoded.
      if (stream.writableLength > SENT_TOGETHER) stream.uncork();
      if (!stream.writableCorked) {
        stream.cork();
        process.nextTick(() => stream.uncork());
      }
      const name = this.prepares ? preparedName(text) : undefined;
      return watched(client.query({ name, text, values: values as unknown[] })).catch((error: unknown) => {
        throw error instanceof DatabaseError && !UNUSABLE.test(error.code ?? '') ? error : new Unreachable(error);
      });
    });
    // A prepared statement keeps its plan, which must not be one that suits only the empty table.
    // Acknowledged means stored, also on a server that is set to confirm a commit before it is on disk.
    await query(`set search_path = "${this.address.schema}"; set jit = off;
      ${this.prepares ? 'set enable_seqscan = off;' : ''}
      set statement_timeout = ${this.timeouts.statement};
      set idle_in_transaction_session_timeout = ${IDLE_TRANSACTION_LIMIT};
      select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'`);
    const connection = { query, sql: sqlOver(query) };
    this.known.set(client, connection);
    return connection;
  }
}
