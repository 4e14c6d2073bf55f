// Confines queries to some routes. Every statement gets common table expressions that stand in for the tables of their
// names, and lack all other routes' rows. So no query can forget the condition, however it is written.
import {
  CompiledQuery,
  DummyDriver,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  SqliteAdapter,
  SqliteQueryCompiler,
  type DatabaseConnection,
} from 'kysely';
import type { Database } from './database';
import type { Sql, Tables } from './tables';

/**
 * The column that names a row's route, or lists its routes. `indirect` rows are found only through the id of another
 * row, or are no business data. `hidden` tables have nothing for a team.
 */
const OWNERS: Record<keyof Tables, 'id' | 'route' | 'routes' | 'indirect' | 'hidden'> = {
  routes: 'id',
  operations: 'route',
  cases: 'route',
  piles: 'route',
  runs: 'route',
  tallies: 'route',
  figures: 'route',
  sourceKeys: 'route',
  bulks: 'routes',
  erasures: 'routes',
  bodies: 'indirect',
  attempts: 'indirect',
  writes: 'indirect',
  searchTerms: 'indirect',
  textBlocks: 'indirect',
  staleBlocks: 'indirect',
  keyQueues: 'indirect',
  topics: 'indirect',
  selections: 'indirect',
  waits: 'indirect',
  deliveries: 'indirect',
  retentionHolds: 'indirect',
  tickets: 'indirect',
  lanes: 'indirect',
  totals: 'indirect',
  increments: 'indirect',
  snapshots: 'indirect',
  drafts: 'indirect',
  targets: 'indirect',
  grants: 'hidden',
  instances: 'hidden',
  alerts: 'hidden',
  stagedParts: 'hidden',
  signals: 'indirect',
  signalUses: 'hidden',
  runKeys: 'indirect',
  erasedKeys: 'indirect',
  lacks: 'indirect',
  // The flows say which tables a team has, so the API checks each name.
  tableStates: 'indirect',
  entries: 'indirect',
  entryChanges: 'indirect',
};

const confined = new WeakSet<Sql>();

/** Whether the routes that it sees are not all. */
export const isConfined = (sql: Sql): boolean => confined.has(sql);

function standIns(isSqlite: boolean, parameter: string): string {
  const items = (list: string): string =>
    isSqlite ? `json_each(${list})` : `jsonb_array_elements_text(cast(${list} as jsonb)) as item (value)`;
  const isVisible = (column: string): string => `${column} in (select value from visible)`;
  const real = (table: string): string => `${isSqlite ? 'main.' : ''}"${table}"`;
  const hasChild = (visibility: string): string =>
    `exists (select 1 from ${real('operations')} as child where child.parent = own.id and ${visibility} ${isVisible('child.route')})`;
  // What a dispatch has handed to other teams alone is theirs.
  const isKept = `(listed = 1 or route not in (select id from dispatches) or ${hasChild('')} or not ${hasChild('not')})`;
  const tables = Object.entries(OWNERS).flatMap(([table, owner]) => {
    if (owner === 'indirect') return [];
    const condition =
      owner === 'hidden'
        ? 'false'
        : owner === 'routes'
          ? `routes <> '[]' and not exists (select 1 from ${items('routes')} where not ${isVisible('value')})`
          : `${isVisible(owner)}${table === 'operations' ? ` and ${isKept}` : ''}`;
    // Planners do not look into coalesce, so each query keeps the index that it was written for.
    return `"${table}" as not materialized (select * from ${real(table)} as own where coalesce(${condition}, false))`;
  });
  const dispatches = `select id from ${real('routes')} where ${isVisible('id')} and state like '%"kind":"dispatch"%'`;
  return `with visible as materialized (select value from ${items(parameter)}), dispatches as materialized (${dispatches}), ${tables.join(', ')}`;
}

/** For reading only. */
export function confine({ sql, dialect }: Database, routes: readonly string[]): Sql {
  const isSqlite = dialect.name === 'sqlite';
  const list = JSON.stringify(routes);
  const connection: DatabaseConnection = {
    executeQuery({ sql: text, parameters }) {
      const query = /^\s*with\b/i.test(text) ? `select * from (${text}) as confined` : text;
      const prefix = standIns(isSqlite, isSqlite ? '?' : `$${parameters.length + 1}`);
      return sql.executeQuery(
        CompiledQuery.raw(`${prefix} ${query}`, isSqlite ? [list, ...parameters] : [...parameters, list]),
      );
    },
    streamQuery() {
      throw new Error('A confined query cannot be streamed');
    },
  };
  const limited = new Kysely<Tables>({
    dialect: {
      createDriver: () => Object.assign(new DummyDriver(), { acquireConnection: () => Promise.resolve(connection) }),
      createAdapter: () => (isSqlite ? new SqliteAdapter() : new PostgresAdapter()),
      createQueryCompiler: () => (isSqlite ? new SqliteQueryCompiler() : new PostgresQueryCompiler()),
      createIntrospector: (database) => new PostgresIntrospector(database),
    },
  });
  confined.add(limited);
  return limited;
}
