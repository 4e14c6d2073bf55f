import { problem, ProblemError } from '../../model/problems/problem';
import type { Database, Dialect } from '../database';
import { createTables } from './001-tables';
import { createLanes } from './002-queue-per-lane';
import { addRecordAge } from './003-record-age';
import { maskStoredCauses } from './004-masked-causes';
import { addListed } from './005-listed-operations';
import { addSearchValues } from './006-search-values';
import { createSelections } from './007-bulk-selections';
import { createWaits } from './008-waits';
import { createSourceKeys } from './009-source-keys';
import { addOwnersAndAlerts } from './010-owners-and-alerts';
import { createIncrements } from './011-route-locks';
import { addSourcePositions } from './012-source-positions';
import { foldUuidKeys } from './013-uuid-keys';
import { createSignalUses } from './014-signal-uses';
import { addErasureIndexes } from './015-erasure-indexes';
import { inheritSecrets } from './016-inherited-secrets';
import { renameAndSeparateTargets } from './017-names-and-targets';
import { addMissingFields } from './018-missing-fields';
import { createWrites } from './019-writes';
import { createTargets } from './020-targets';
import { createEntries } from './021-entries';
import { createStagedParts } from './022-staged-parts';
import { addTraces } from './023-traces';
import { createInstances } from './024-instances';
import { createFigures } from './025-figures';
import { createTextIndex } from './026-text-index';
import type { Sql } from './rows';

/** A migration's number is its place here, from 1. A released one never changes, and knows the tables as they were. */
export const MIGRATIONS: ((tx: Sql, dialect: Dialect) => Promise<void>)[] = [
  createTables,
  createLanes,
  addRecordAge,
  maskStoredCauses,
  addListed,
  addSearchValues,
  createSelections,
  createWaits,
  createSourceKeys,
  addOwnersAndAlerts,
  createIncrements,
  addSourcePositions,
  foldUuidKeys,
  createSignalUses,
  addErasureIndexes,
  inheritSecrets,
  renameAndSeparateTargets,
  addMissingFields,
  createWrites,
  createTargets,
  createEntries,
  createStagedParts,
  addTraces,
  createInstances,
  createFigures,
  createTextIndex,
];

export function refuseNewer(found: number): void {
  if (found > MIGRATIONS.length) {
    throw new ProblemError(problem('system', 'store-newer', { found, known: MIGRATIONS.length }));
  }
}

/** Brings the tables up to date, all or nothing, and refuses a database that a later version has written. */
export function migrate(database: Database): Promise<void> {
  return database.write(async (tx: Sql, now) => {
    await tx.schema
      .createTable('migrations')
      .ifNotExists()
      .addColumn('number', 'integer', (column) => column.primaryKey())
      .addColumn('appliedAt', 'bigint')
      .execute();
    const last = await tx.selectFrom('migrations').select('number').orderBy('number', 'desc').executeTakeFirst();
    const found = last?.number ?? 0;
    refuseNewer(found);
    for (const [index, migration] of MIGRATIONS.entries()) {
      if (index < found) continue;
      await migration(tx, database.dialect);
      await tx
        .insertInto('migrations')
        .values({ number: index + 1, appliedAt: now })
        .execute();
    }
  });
}
