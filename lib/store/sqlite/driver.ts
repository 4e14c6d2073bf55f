import { realpathSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import type { Problem } from '../../model/problems/problem';
import { ROWS_PER_STATEMENT } from '../bulk';
import type { Database, Driver } from '../database';
import { migrate } from '../migrations/migrate';
import { causeOf } from './causes';
import { connect } from './connection';
import { checkReplacement, closeUntouched, noteDamage, refuseKnownDamage } from './damage';
import { lockOutOthers, prepareFile, watchFiles } from './files';
import { refuseMoved } from './moved';
import { tableQueue } from './queue';
import { copiesOf } from './scrub/copies';
import { inspectLog, sizeOf } from './scrub/wal';
import { FRAMES_PER_CHECKPOINT, WrittenPages } from './scrub/written-pages';
import { BUSY_TIMEOUT, spaceOf } from './space';

function asDatabase(file: DatabaseSync, location: string): Database {
  const sql = connect(file);
  file.exec(`pragma busy_timeout = ${BUSY_TIMEOUT}`);
  return {
    dialect: { name: 'sqlite', idType: 'integer', clustered: 'without rowid', rowsPerStatement: ROWS_PER_STATEMENT },
    queue: tableQueue,
    sql,
    copies: () => copiesOf(realpathSync(location)),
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
    close: () => Promise.resolve(file.close()),
  };
}

/** The files that this thread has written. What its own failed commits leave in a log is no news. */
const written = new Set<string>();

async function openWriter(location: string, notify?: (notice: Problem) => void): Promise<Database> {
  refuseKnownDamage(location);
  const lock = lockOutOthers(location);
  let file: DatabaseSync | undefined;
  let space: ReturnType<typeof spaceOf> | undefined;
  function close(): Promise<void> {
    space?.close();
    if (file) closeUntouched(location, file);
    lock.close();
    return Promise.resolve();
  }

  try {
    const isNew = sizeOf(location) === 0;
    const notice = written.has(location) && !isNew ? undefined : inspectLog(location);
    if (notice) notify?.(notice);
    file = new DatabaseSync(location);
    const database = asDatabase(file, location);
    checkReplacement(location, file);
    refuseMoved(location, file);
    if (isNew) file.exec('pragma auto_vacuum = incremental');
    file.exec(`pragma journal_mode = wal; pragma synchronous = full; pragma fullfsync = on;
      pragma journal_size_limit = 16777216; pragma wal_autocheckpoint = ${FRAMES_PER_CHECKPOINT};
      pragma cache_size = -16384; pragma temp_store = memory; pragma secure_delete = on`);
    await migrate(database);
    // Migration 4 turns it off.
    file.exec('pragma secure_delete = on');
    written.add(location);
    const pages = new WrittenPages(location);
    space = spaceOf(file, location, pages, notify);
    if (notice) space.checkpoint();
    const checkFiles = watchFiles(location, file);
    const write: Database['write'] = async (work) => {
      checkFiles();
      try {
        const value = await database.write(work);
        pages.afterWrite();
        return value;
      } catch (error) {
        pages.afterWrite(true);
        noteDamage(location, error);
        throw error;
      }
    };
    return { ...database, space, write, close };
  } catch (error) {
    noteDamage(location, error);
    await close();
    throw error;
  }
}

export const sqlite: Driver = {
  open: async (location, role, notify) =>
    role === 'writer'
      ? await openWriter(prepareFile(location), notify)
      : asDatabase(new DatabaseSync(location, { readOnly: true }), location),
  explain: causeOf,
};
