// How migrations read and write rows. Released ones use it, so it must go on doing what it does.
import type { Kysely, SelectQueryBuilder } from 'kysely';

/** Each migration meets the tables as they were at its time, which no one type describes. */
// oxlint-disable-next-line typescript/no-explicit-any
type Tables = any;
export type Sql = Kysely<Tables>;

type Id = string | number;
type Query<Row> = SelectQueryBuilder<Tables, string, Row>;

/** In the order of their ids. The caller may change the table between two pages. */
export async function* pagesOf<Row extends { id: Id }>(query: Query<Row>, size = 200): AsyncGenerator<Row[]> {
  const first = query.orderBy('id').limit(size);
  let page = await first.execute();
  while (page.length > 0) {
    yield page;
    page = await first.where('id', '>', page.at(-1)?.id).execute();
  }
}

export async function* rowsOf<Row extends { id: Id }>(query: Query<Row>): AsyncGenerator<Row> {
  for await (const page of pagesOf(query)) yield* page;
}

export async function update(tx: Sql, table: string, id: Id, values: object): Promise<void> {
  await tx.updateTable(table).set(values).where('id', '=', id).execute();
}

/** Replaces the JSON in each row's `state` with what `change` returns. */
export async function rewrite<State>(tx: Sql, table: string, change: (state: State) => unknown): Promise<void> {
  for await (const { id, state } of rowsOf(tx.selectFrom(table).select(['id', 'state']))) {
    await update(tx, table, id, { state: JSON.stringify(await change(JSON.parse(state) as State)) });
  }
}
