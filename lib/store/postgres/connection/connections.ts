// Connections that never hang, to the first of the URL's hosts that can hold the store.
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { TypeOverrides, types, type PoolClient, type PoolConfig } from 'pg';
import { problem, ProblemError } from '../../../model/problems/problem';
import type { Address } from './address';
import type { SendQuery } from './pieces';
import { Pools } from './pools';
import { Session, sqlOver, type SessionOptions } from './session';
import { settingsFor } from './settings';
import { readTls } from './tls';
import { Unreachable } from './unreachable';

const CONNECT_LIMIT = 5000;
const GOODBYE_LIMIT = 500;

/** In milliseconds. */
export interface Timeouts {
  /** A server that owes a result and sends nothing for this long counts as lost. */
  silence: number;
  /** The server's own limit on a statement, which includes the time to send its result. */
  statement: number;
}

/** Ids, times and counts all fit a double. */
const numbers = new TypeOverrides();
for (const type of [types.builtins.INT8, types.builtins.NUMERIC]) numbers.setTypeParser(type, Number);

/** For each URL, the host that served last. It outlives a reopening, so a silent host is not waited for each time. */
const lastServed = new Map<string, string>();

function noHost(readOnly: string[], failures: Map<string, Unreachable>): Unreachable {
  const [first] = failures.values();
  if (first && failures.size + readOnly.length === 1) return first;
  const detail = [...failures].map(([name, { message }]) => `${name}: ${message}`).join('; ');
  if (readOnly.length === 0) return new Unreachable(new Error(detail));
  const code = first ? 'store-primary-away' : 'store-only-standbys';
  return new Unreachable(new ProblemError(problem('system', code, { hosts: readOnly.join(', '), detail })));
}

export class Connections {
  /** Runs one statement on any connection. */
  readonly query: SendQuery = (text, values) => this.use((session) => session.alone(text, values));
  readonly sql = sqlOver(this.query);

  private readonly hosts: { name: string; pools: Pools }[];
  private readonly options: SessionOptions;
  private readonly sockets = new Set<Socket>();
  private readonly sessions = new WeakMap<PoolClient, Session>();

  constructor(
    private readonly address: Address,
    { silence, statement }: Timeouts,
    /** Has the server keep the statements of a commit prepared. */
    prepares = false,
  ) {
    const config: PoolConfig = {
      fallback_application_name: 'node-red-contrib-dispatch',
      max: 4,
      pipeline: true,
      types: numbers,
      connectionTimeoutMillis: CONNECT_LIMIT,
      keepAlive: true,
      keepAliveInitialDelayMillis: CONNECT_LIMIT,
      stream: () => this.newSocket(),
    };
    this.hosts = address.hosts.map(({ name, url }) => ({ name, pools: new Pools(readTls(url, process.env), config) }));
    this.options = { settings: settingsFor(address.schema, statement, prepares), silence, prepares };
  }

  /** Lends one connection. If `work` fails, the connection is closed, which rolls back whatever it had begun. */
  async use<Value>(work: (session: Session) => Promise<Value>): Promise<Value> {
    const { client, session } = await this.connect();
    let failed = true;
    try {
      const value = await work(session);
      failed = false;
      return value;
    } finally {
      client.release(failed);
    }
  }

  async close(): Promise<void> {
    const ended = Promise.all(this.hosts.map(({ pools }) => pools.end()));
    await Promise.race([ended, sleep(GOODBYE_LIMIT, undefined, { ref: false })]);
    for (const socket of this.sockets) socket.destroy();
  }

  private newSocket(): Socket {
    const socket = new Socket();
    this.sockets.add(socket);
    return socket.once('close', () => this.sockets.delete(socket));
  }

  private async connect(): Promise<{ client: PoolClient; session: Session }> {
    const { url, onlyWritable } = this.address;
    const last = lastServed.get(url);
    const readOnly: string[] = [];
    const failures = new Map<string, Unreachable>();
    for (const { name, pools } of this.hosts.toSorted((a, b) => Number(b.name === last) - Number(a.name === last))) {
      let client: PoolClient | undefined;
      try {
        client = await pools.connect();
        const session = this.sessions.get(client) ?? (await Session.on(client, this.options));
        if (session.writable || !onlyWritable) {
          this.sessions.set(client, session);
          lastServed.set(url, name);
          return { client, session };
        }
        readOnly.push(name);
      } catch (error) {
        failures.set(name, new Unreachable(error));
      }
      client?.release(true);
    }
    throw noHost(readOnly, failures);
  }
}
