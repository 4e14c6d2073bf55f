import { sql, type ColumnDefinitionBuilder, type CreateTableBuilder } from 'kysely';
import type { Dialect } from '../database';
import type { Sql } from './rows';

type Columns = Record<string, 'text' | 'text?' | 'number' | 'number?'>;

export async function createTables(tx: Sql, dialect: Dialect): Promise<void> {
  const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

  async function table(name: string, key: string[], columns: Columns): Promise<void> {
    let builder: CreateTableBuilder<string, string> = tx.schema.createTable(name);
    for (const [column, type] of Object.entries(columns)) {
      const dataType = type.startsWith('text') ? 'text' : dialect.idType;
      builder = builder.addColumn(column, dataType, type.endsWith('?') ? undefined : required);
    }
    builder = builder.addPrimaryKeyConstraint(`${name}_key`, key);
    const numbered = key.length === 1 && columns.id === 'number';
    await (numbered ? builder : builder.modifyEnd(sql.raw(dialect.clustered))).execute();
  }

  async function index(on: string, columns: string[], condition?: string): Promise<void> {
    const builder = tx.schema.createIndex(`${on}_by_${columns[0]}`).on(on).columns(columns);
    await (condition ? builder.where(sql.raw<boolean>(condition)) : builder).execute();
  }

  await table('totals', ['id'], { id: 'number', state: 'text' });
  await table('routes', ['id'], { id: 'text', state: 'text' });

  await table('runs', ['id'], { id: 'number', route: 'text', status: 'text', state: 'text' });
  await index('runs', ['route', 'id']);
  await index('runs', ['status', 'id']);

  await table('operations', ['id'], {
    id: 'number',
    route: 'text',
    status: 'text',
    reason: 'text?',
    key: 'text?',
    run: 'number?',
    parent: 'number?',
    origin: 'number?',
    rule: 'text?',
    ruleName: 'text?',
    output: 'text?',
    body: 'number',
    caseId: 'number?',
    idempotencyKey: 'text',
    attempts: 'number',
    failures: 'number',
    crashes: 'number',
    manual: 'number',
    awaited: 'number',
    inLine: 'number',
    nextInLine: 'number?',
    lane: 'text?',
    dueAt: 'number?',
    snapshot: 'number?',
    createdAt: 'number',
    updatedAt: 'number',
  });
  await index('operations', ['route', 'id']);
  await index('operations', ['createdAt', 'id']);
  // Most operations are completed, and those are found quickly enough without an index.
  await index('operations', ['status', 'route', 'id'], `status <> 'completed'`);
  for (const column of ['key', 'run', 'parent', 'origin'])
    await index('operations', [column, 'id'], `"${column}" is not null`);

  await table('bodies', ['id'], { id: 'number', record: 'text' });

  await table('attempts', ['operation', 'number'], {
    operation: 'number',
    number: 'number',
    startedAt: 'number',
    endedAt: 'number',
    outcome: 'text',
    snapshot: 'number?',
    detail: 'text?',
    output: 'text?',
  });

  await table('cases', ['id'], {
    id: 'number',
    operation: 'number',
    route: 'text',
    key: 'text?',
    status: 'text',
    code: 'text',
    causeGroup: 'text',
    detail: 'text',
    previous: 'number?',
    next: 'number?',
    reprocessedAs: 'number?',
    createdAt: 'number',
    updatedAt: 'number',
  });
  for (const column of ['status', 'causeGroup', 'operation', 'key']) await index('cases', [column, 'id']);

  await table('bulks', ['id'], { id: 'number', state: 'text' });

  await table('snapshots', ['id'], { id: 'number', digest: 'text', usedAt: 'number', state: 'text', nodes: 'text' });
  await index('snapshots', ['digest', 'id']);
  await table('drafts', ['id'], { id: 'text', state: 'text' });

  await table('lines', ['id'], { id: 'text', head: 'number?', tail: 'number?', version: 'text?' });
  await table('deliveries', ['id'], { id: 'text', operation: 'number' });
  await index('deliveries', ['operation']);

  await table('leftovers', ['id'], { id: 'number', waitsFor: 'number?', endedAt: 'number?' });
  for (const column of ['waitsFor', 'endedAt']) await index('leftovers', [column], `"${column}" is not null`);

  await table('tallies', ['minute', 'route', 'status'], {
    minute: 'number',
    route: 'text',
    status: 'text',
    count: 'number',
  });
  await table('tickets', ['route', 'lane', 'dueAt', 'operation'], {
    route: 'text',
    lane: 'text',
    dueAt: 'number',
    operation: 'number',
  });
}
