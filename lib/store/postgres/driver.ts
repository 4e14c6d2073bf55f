import { ProblemError } from '../../model/problems/problem';
import type { Database, Driver } from '../database';
import { readAddress } from './connection/address';
import { Connections, type Timeouts } from './connection/connections';
import { Unreachable } from './connection/unreachable';
import { Installer } from './install';
import { Boss } from './queue/boss';
import { Heartbeats } from './queue/heartbeats';
import { BossQueue } from './queue/queue';
import { writerOn } from './transactions';
import { sequences } from './write-lock';

/** The reader may fetch a large record over a slow link. A migration may have to index a large table. */
const TIMEOUTS = {
  writer: { silence: 6000, statement: 6000 },
  reader: { silence: 10_000, statement: 600_000 },
  migration: { silence: 3_600_000, statement: 3_600_000 },
} satisfies Record<string, Timeouts>;

export const postgres: Driver = {
  async open(location, role) {
    const address = readAddress(location);
    const { schema } = address;
    const connections = new Connections(address, TIMEOUTS[role], role === 'writer');
    const installation = new Connections(address, TIMEOUTS.migration);
    const boss = new Boss(connections, schema);
    const installer = new Installer(installation, schema);

    const database: Database = {
      dialect: { name: 'postgres', idType: 'bigint', clustered: '', rowsPerStatement: 200 },
      queue: new BossQueue(boss.api, new Heartbeats(boss.api, address.takeover), boss.needQueue),
      sequences,
      sql: connections.sql,
      write: writerOn(connections, { schema, migrated: true }, boss.around),
      async close() {
        await Promise.all([connections.close(), installation.close()]);
        await Promise.all([boss.stop(), installer.stop()]);
      },
    };
    if (role === 'reader') return database;
    try {
      // A server that accepts connections and then hangs is found out here, before any statement gets the long timeout.
      await connections.query('select');
      const write = writerOn(installation, { schema, migrated: false }, boss.around);
      await installer.run({ ...database, write }, boss.api);
      return database;
    } catch (error) {
      await database.close();
      throw error;
    }
  },

  explain(error) {
    const unusable = error instanceof Unreachable || (error instanceof ProblemError && error.code === 'store-newer');
    return unusable ? error.problem : undefined;
  },
};
