import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { messageOf, problem, ProblemError } from '../../model/problem';
import type { Database, Driver } from '../database';
import { migrate } from '../migrations/migrate';
import { connect } from './connection';
import { ROWS_PER_STATEMENT, tableQueue } from './queue';

/** SQLite's primary result codes that say the file is unusable for now. */
const CAUSES: Record<number, string> = {
  3: 'store-read-only',
  5: 'store-locked',
  8: 'store-read-only',
  10: 'store-away',
  11: 'store-damaged',
  13: 'store-disk-full',
  14: 'store-away',
  26: 'store-damaged',
};

const resultCode = (error: unknown): number => ((error as { errcode?: number }).errcode ?? 0) & 0xff;

/**
 * Keeps a second Node-RED away from the file. The lock is on a file of its own, so that readers and backups stay
 * possible, and the system frees it however this process ends.
 */
function lockOutOthers(location: string): DatabaseSync {
  const lock = new DatabaseSync(`${location}.lock`);
  try {
    lock.exec('pragma journal_mode = memory; begin exclusive');
    return lock;
  } catch (error) {
    lock.close();
    throw resultCode(error) === 5 ? new ProblemError(problem('system', 'store-in-use', { location })) : error;
  }
}

/** Records are business data, so a new file is for its owner alone. SQLite gives its side files the same mode. */
function createPrivately(location: string): void {
  try {
    closeSync(openSync(location, 'wx', 0o600));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

function asDatabase(file: DatabaseSync, handles: DatabaseSync[]): Database {
  const sql = connect(file);
  return {
    dialect: { idType: 'integer', clustered: 'without rowid', rowsPerStatement: ROWS_PER_STATEMENT },
    queue: tableQueue,
    sql,
    async write(work) {
      file.exec('begin immediate');
      try {
        const value = await work(sql, Date.now());
        file.exec('commit');
        return value;
      } catch (error) {
        // After some errors SQLite has rolled back by itself, and then refuses to do it again.
        await Promise.resolve()
          .then(() => file.exec('rollback'))
          .catch(() => undefined);
        throw error;
      }
    },
    close: () => Promise.resolve(closeAll(handles)),
  };
}

function closeAll(handles: DatabaseSync[]): void {
  for (const handle of handles.splice(0).reverse()) handle.close();
}

export const sqlite: Driver = {
  async open(location, role) {
    const handles: DatabaseSync[] = [];
    try {
      if (role === 'writer') {
        mkdirSync(dirname(location), { recursive: true });
        handles.push(lockOutOthers(location));
        createPrivately(location);
      }
      const file = new DatabaseSync(location, { readOnly: role === 'reader' });
      handles.push(file);
      file.exec('pragma busy_timeout = 2000');
      const database = asDatabase(file, handles);
      if (role === 'writer') {
        file.exec(`pragma auto_vacuum = incremental; pragma journal_mode = wal; pragma synchronous = full;
          pragma fullfsync = on; pragma journal_size_limit = 16777216`);
        await migrate(database);
      }
      return database;
    } catch (error) {
      closeAll(handles);
      throw error;
    }
  },

  explain(error, location) {
    const code = CAUSES[resultCode(error)];
    return code ? problem('system', code, { location, detail: messageOf(error) }) : undefined;
  },
};
