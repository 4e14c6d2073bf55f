// One connection's transactions. A pooler may run each of them in another session on the server, which it also lends
// to other clients. So behind one, every statement runs in a transaction that brings its settings and leaves none.
import { Kysely, PostgresDialect, type PostgresPoolClient } from 'kysely';
import type { PoolClient, QueryResult } from 'pg';
import { preparedName, withRunner } from '../../bulk';
import type { Sql, Tables } from '../../tables';
import { inPieces, type SendQuery } from './pieces';
import { forSession, forTransaction, type Settings } from './settings';
import { isStatementsFault, Unreachable } from './unreachable';
import { backendKeyOf, watchSilence } from './unresponsive-server';

/** In bytes. */
const SENT_TOGETHER = 4096;
/** Only at this level does a statement see what a lock's previous holder has committed. */
const BEGIN = 'begin isolation level read committed';
/** How pg-boss builds an index after an update of its own. That cannot be done in a transaction, and names its schema. */
const CONCURRENT = /^\s*(create|drop|reindex) [a-z ]*concurrently\b/im;

export interface SessionOptions {
  settings: Settings;
  /** A server that owes a result and sends nothing for so many milliseconds counts as lost. */
  silence: number;
  /** Has a session of our own keep the statements of a commit prepared. */
  prepares: boolean;
}

export function sqlOver(query: SendQuery): Sql {
  const client = { query, release: () => undefined } as unknown as PostgresPoolClient;
  const pool = { connect: () => Promise.resolve(client), end: () => Promise.resolve(), options: {} };
  return withRunner(
    new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) }),
    async ({ sql, parameters }) => (await query(sql, parameters)).rows as unknown[],
  );
}

/** The columns of all rows that a text with several statements has returned. */
export const columnsOf = <Columns>(results: QueryResult): Columns =>
  Object.assign({}, ...[results].flat().flatMap(({ rows }) => rows as object[])) as Columns;

export class Session {
  /** Whether the server's session is anything but this connection's own. */
  pooled = true;
  /** False on a standby, and where the role or the database is set to read only. */
  writable = false;

  /** Runs a statement in the open transaction. One that comes too late would run without its locks and settings. */
  readonly query: SendQuery = (text, values) =>
    this.inTransaction ? this.send(text, values) : Promise.reject(new Error('The transaction has ended'));
  readonly sql = sqlOver(this.query);

  private readonly send: SendQuery;
  private opening = BEGIN;
  private inTransaction = false;

  private constructor(client: PoolClient, { silence, prepares }: SessionOptions) {
    const watched = watchSilence(client, silence, () => this.pooled);
    const { stream } = client.connection;
    this.send = inPieces((text, values = []) => {
      // Small statements of one turn leave together. On larger ones, the server can begin while the next are encoded.
      if (stream.writableLength > SENT_TOGETHER) stream.uncork();
      if (!stream.writableCorked) {
        stream.cork();
        process.nextTick(() => stream.uncork());
      }
      const name = prepares && !this.pooled ? preparedName(text) : undefined;
      return watched(client.query({ name, text, values: values as unknown[] })).catch((error: unknown) => {
        throw isStatementsFault(error) ? error : new Unreachable(error);
      });
    });
  }

  /** Takes one round trip. A pooler shows itself by the process id that it makes up at the login. */
  static async on(client: PoolClient, options: SessionOptions): Promise<Session> {
    const session = new Session(client, options);
    const { settings } = options;
    const isOwn = `pg_backend_pid() = ${backendKeyOf(client).processID}`;
    // A pooler in statement mode refuses here, since the first text leaves a transaction open.
    const [probed] = await Promise.all([
      session.begin(`${forTransaction(settings)}; ${forSession(settings, isOwn)};
        select ${isOwn} as own, pg_is_in_recovery() as standby,
          current_setting('default_transaction_read_only')::bool as "readOnly"`),
      session.end('commit'),
    ]);
    const { own, standby, readOnly } = columnsOf<Record<'own' | 'standby' | 'readOnly', boolean>>(probed);
    session.pooled = !own;
    session.writable = !standby && !readOnly;
    // Even a pooler that went unnoticed cannot lead a write into another schema.
    session.opening = own
      ? `${BEGIN}; set local search_path to ${settings.search_path}`
      : `${BEGIN} ${standby ? '' : 'read write'}; ${forTransaction(settings)}`;
    return session;
  }

  /** `first` goes in the same text as the settings, so the server has parsed it before they apply. */
  begin(first = ''): Promise<QueryResult> {
    this.inTransaction = true;
    return this.send(`${this.opening}; ${first}`);
  }

  end(how: 'commit' | 'rollback'): Promise<QueryResult> {
    this.inTransaction = false;
    return this.send(how);
  }

  /** Runs a statement that belongs to no transaction, in one round trip. */
  async alone(text: string, values?: readonly unknown[]): Promise<QueryResult> {
    if (!this.pooled || CONCURRENT.test(text)) return this.send(text, values);
    const [, result] = await Promise.all([this.begin(), this.send(text, values), this.end('commit')]);
    return result;
  }
}
