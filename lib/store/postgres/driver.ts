import type { CompiledQuery } from 'kysely';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { PgBoss } from 'pg-boss';
import { problem, ProblemError } from '../../model/problem';
import type { Database, Driver } from '../database';
import { OutOfScope, type Scope } from '../scope';
import { readAddress } from './address';
import { Connections, Unreachable, type Timeouts } from './connections';
import { Heartbeats } from './heartbeats';
import { install } from './install';
import type { SendQuery } from './pieces';
import { BossQueue } from './queue';
import { beginLocked, sequences } from './write-lock';

/** The reader may fetch a large record over a slow link. A migration may have to index a large table. */
const TIMEOUTS = {
  writer: { silence: 6000, statement: 6000 },
  reader: { silence: 10_000, statement: 600_000 },
  migration: { silence: 3_600_000, statement: 3_600_000 },
} satisfies Record<string, Timeouts>;

/** After a transaction has left its scope, the next are likely to. They lock the whole store for this many milliseconds. */
const WITHOUT_SCOPES = 250;

/** If the server refuses one of the last statements, the commit behind it rolls back. */
async function commit(query: SendQuery, last: CompiledQuery[]): Promise<void> {
  const written = Promise.all(last.map(({ sql, parameters }) => query(sql, parameters)));
  // The server knows nothing of a statement that the client could not encode. That failure shows within this turn.
  await Promise.race([written, nextTurn()]);
  const [, { command }] = await Promise.all([written, query('commit')]);
  // PostgreSQL reports this, with no error, if the work has swallowed the failure of a statement.
  if (command === 'ROLLBACK') throw new Error('The transaction was rolled back');
}

function writerOn(connections: Connections, schema: string, migrated: boolean): Database['write'] {
  let scopesFrom = 0;
  return (work, readAhead, given) =>
    connections.use(async ({ query, sql }) => {
      for (let scope: Scope | undefined = performance.now() >= scopesFrom ? given : undefined; ; scope = undefined) {
        const { now, ...reserved } = await beginLocked(query, { schema, migrated }, scope, async () =>
          readAhead?.(sql),
        );
        try {
          let last: CompiledQuery[] = [];
          const value = await work(sql, now, (statements) => void (last = [...statements]), scope && reserved);
          await commit(query, last);
          return value;
        } catch (error) {
          if (!scope || !(error instanceof OutOfScope)) throw error;
          scopesFrom = performance.now() + WITHOUT_SCOPES;
          await query('rollback');
        }
      }
    });
}

function bossOn({ query }: Connections, schema: string, migrate: boolean): PgBoss {
  const boss = new PgBoss({
    db: { executeSql: query },
    schema: `"${schema}"`,
    migrate,
    createSchema: false,
    supervise: false,
    schedule: false,
    registerInstance: false,
  });
  // These come from its timers, while the database is away. The next commit reports that.
  return boss.on('error', () => undefined);
}

export const postgres: Driver = {
  async open(location, role) {
    const address = readAddress(location);
    const { schema } = address;
    const connections = new Connections(address, TIMEOUTS[role], role === 'writer');
    const installation = new Connections(address, TIMEOUTS.migration);
    const installer = bossOn(installation, schema, true);
    const boss = bossOn(connections, schema, false);

    const database: Database = {
      dialect: { name: 'postgres', idType: 'bigint', clustered: '', rowsPerStatement: 200 },
      queue: new BossQueue(boss, new Heartbeats(boss, address.takeover)),
      sequences,
      sql: connections.sql,
      write: writerOn(connections, schema, true),
      async close() {
        await Promise.all([connections.close(), installation.close()]);
        await Promise.all([boss, installer].map((each) => each.stop({ graceful: false })));
      },
    };
    if (role === 'reader') return database;
    try {
      // A server that accepts connections and then hangs is found out here, before any statement gets the long timeout.
      await connections.query('select');
      await install({ ...database, write: writerOn(installation, schema, false) }, schema, installer, boss);
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  },

  explain(error) {
    if (error instanceof ProblemError && error.code === 'store-newer') return error.problem;
    return error instanceof Unreachable ? problem('system', 'store-away', { detail: error.message }) : undefined;
  },
};
