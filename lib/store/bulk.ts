// Statements on many rows. Building a query costs more than running it, so each shape is built once.
import { CompiledQuery, sql, type Compilable } from 'kysely';
import { chunksOf } from '../model/protocol/chunks';
import type { Sql, Tables } from './tables';

type Row = Record<string, unknown>;

export interface Statement {
  readonly sql: string;
  readonly parameters: readonly unknown[];
}

export interface Shape {
  table: keyof Tables;
  key: string[];
  /** What a row that exists already takes from the new one. */
  update?: string[];
  /** The columns that are added to, in a row that exists already. */
  add?: string[];
}

/** How many rows an insert carries, unless its caller asks for more. */
export const ROWS_PER_STATEMENT = 32;
export const IDS_PER_STATEMENT = 256;
/** An insert takes no further row once it has this much text. */
export const CHARACTERS_PER_STATEMENT = 512 * 1024;

/** A prepared statement takes the server's memory for each of them. */
const MOST_PREPARED_PARAMETERS = 1024;

/** For each connection, since the two databases mark parameters differently. */
const built = new WeakMap<Sql, Map<string, string>>();

const names = new Map<string, string>();

/** A name under which a server may keep a statement prepared. Only those of this file have one, since they are few. */
export const preparedName = (text: string): string | undefined => names.get(text);

function statement(tx: Sql, name: string, build: () => Compilable, parameters: unknown[]): Statement {
  let texts = built.get(tx);
  if (!texts) built.set(tx, (texts = new Map<string, string>()));
  let text = texts.get(name);
  if (text === undefined) {
    texts.set(name, (text = build().compile().sql));
    if (parameters.length <= MOST_PREPARED_PARAMETERS && !names.has(text)) names.set(text, `dispatch ${names.size}`);
  }
  return { sql: text, parameters };
}

type Runner = (statement: Statement) => unknown[] | Promise<unknown[]>;

const runners = new WeakMap<Sql, Runner>();

/** Lets this file's statements go straight to the driver. The way through Kysely takes longer than a small one does. */
export function withRunner(tx: Sql, run: Runner): Sql {
  runners.set(tx, run);
  return tx;
}

const throughKysely = async (tx: Sql, { sql: text, parameters }: Statement): Promise<unknown[]> =>
  (await tx.executeQuery(CompiledQuery.raw(text, [...parameters]))).rows;

/** Runs statements one after another, and returns their rows. */
export async function runAll<Found>(tx: Sql, statements: Iterable<Statement>): Promise<Found[]> {
  const run = runners.get(tx);
  const found: Found[] = [];
  for (const each of statements)
    for (const row of await (run?.(each) ?? throughKysely(tx, each))) found.push(row as Found);
  return found;
}

function insertion(
  tx: Sql,
  { table, key, update = [], add = [] }: Shape,
  columns: string[],
  count: number,
): Compilable {
  const tuple = sql`(${sql.join(columns.map(() => null))})`;
  const changes = update.map((column) => sql`${sql.id(column)} = excluded.${sql.id(column)}`);
  for (const column of add.map((name) => sql.id(name)))
    changes.push(sql`${column} = ${sql.id(table)}.${column} + excluded.${column}`);
  const names = (list: string[]): unknown => sql.join(list.map((column) => sql.id(column)));
  const conflict = changes.length ? sql`on conflict (${names(key)}) do update set ${sql.join(changes)}` : sql``;
  const tuples = sql.join(Array.from({ length: count }, () => tuple));
  return {
    compile: () => sql`insert into ${sql.id(table)} (${names(columns)}) values ${tuples} ${conflict}`.compile(tx),
  };
}

/** The statements that insert rows, or update those that exist. All rows of a shape must have the same columns. */
export function* insertions(
  tx: Sql,
  shape: Shape,
  rows: readonly object[],
  perStatement = ROWS_PER_STATEMENT,
): Generator<Statement> {
  if (!rows[0]) return;
  const columns = Object.keys(rows[0]).sort();
  for (let next = 0; next < rows.length;) {
    const parameters: unknown[] = [];
    let count = 0;
    for (let length = 0; next < rows.length && count < perStatement && length < CHARACTERS_PER_STATEMENT; count++) {
      const row = rows[next++] as Row;
      for (const column of columns) {
        const value = row[column];
        parameters.push(value);
        if (typeof value === 'string') length += value.length;
      }
    }
    yield statement(
      tx,
      `put ${shape.table} ${columns.length} ${count}`,
      () => insertion(tx, shape, columns, count),
      parameters,
    );
  }
}

export async function putRows(tx: Sql, shape: Shape, rows: readonly object[], perStatement?: number): Promise<void> {
  await runAll(tx, insertions(tx, shape, rows, perStatement));
}

/** As many at a time as one statement may name. */
export const idChunks = <Id>(ids: Iterable<Id>): Iterable<Id[]> => chunksOf(ids, () => 1, IDS_PER_STATEMENT);

/** The last id is repeated up to a power of two, so that a few statements serve for any number. */
function* paddedChunks<Id>(ids: readonly Id[]): Generator<Id[]> {
  for (const chunk of idChunks(ids)) {
    const { length } = chunk;
    chunk.length = 2 ** Math.ceil(Math.log2(length));
    yield chunk.fill(chunk[length - 1] as Id, length);
  }
}

function* byIds(
  tx: Sql,
  verb: string,
  table: keyof Tables,
  ids: readonly unknown[],
  column: string,
): Generator<Statement> {
  for (const chunk of paddedChunks(ids)) {
    const build = (): Compilable => ({
      compile: () =>
        sql`${sql.raw(verb)} from ${sql.id(table)} where ${sql.id(column)} in (${sql.join(chunk)})`.compile(tx),
    });
    yield statement(tx, `${verb} ${table} ${column} ${chunk.length}`, build, chunk);
  }
}

/** The statements that give all these rows the same values. */
export function* updates(tx: Sql, table: keyof Tables, values: Row, ids: readonly unknown[]): Generator<Statement> {
  const columns = Object.keys(values);
  for (const chunk of paddedChunks(ids)) {
    const build = (): Compilable => ({
      compile: () =>
        sql`update ${sql.id(table)} set ${sql.join(columns.map((column) => sql`${sql.id(column)} = ${null}`))}
          where id in (${sql.join(chunk)})`.compile(tx),
    });
    yield statement(tx, `update ${table} ${columns.join()} ${chunk.length}`, build, [
      ...Object.values(values),
      ...chunk,
    ]);
  }
}

export function selectRows<Table extends keyof Tables>(
  tx: Sql,
  table: Table,
  ids: readonly unknown[],
  column = 'id',
): Promise<Tables[Table][]> {
  return runAll(tx, byIds(tx, 'select *', table, ids, column));
}

export interface RecordProbe {
  id: number;
  /** In bytes. */
  size: number;
  record: string | null;
}

/** Returns the size of each body, and its record if that has at most `largest` bytes. */
export async function probeRecords(tx: Sql, ids: readonly number[], largest: number): Promise<RecordProbe[]> {
  const found: RecordProbe[] = [];
  for (const chunk of paddedChunks(ids)) {
    const build = (): Compilable => ({
      compile: () =>
        sql`select id, octet_length(record) as size, case when octet_length(record) <= ${largest} then record end as record
          from bodies where id in (${sql.join(chunk)})`.compile(tx),
    });
    const probe = statement(tx, `probe ${chunk.length}`, build, [largest, ...chunk]);
    found.push(...(await runAll<RecordProbe>(tx, [probe])));
  }
  return found;
}

export type RunningAttempt = Pick<Tables['operations'], 'id' | 'attempts' | 'idempotencyKey'>;

/** Those of the operations that have an attempt under way. */
export async function selectRunning(tx: Sql, ids: readonly number[]): Promise<RunningAttempt[]> {
  const verb = `select id, case when status = 'running' then attempts end as attempts, "idempotencyKey"`;
  return (await runAll<RunningAttempt>(tx, byIds(tx, verb, 'operations', ids, 'id'))).filter(
    ({ attempts }) => attempts,
  );
}

export const deletions = (tx: Sql, table: keyof Tables, ids: readonly unknown[], column = 'id'): Iterable<Statement> =>
  byIds(tx, 'delete', table, ids, column);

export async function deleteRows(
  tx: Sql,
  table: keyof Tables,
  ids: readonly unknown[],
  column?: string,
): Promise<void> {
  await runAll(tx, deletions(tx, table, ids, column));
}
