// A UUID is one key in any letter case. Stored keys get small letters, and keep their former spelling beside them.
import { sql } from 'kysely';
import { mergeKeyQueues, mergeSourceKeys, type Merge } from './013-merges';
import { pagesOf, type Sql } from './rows';
import { fold, stored } from './spellings';

/** What stands before the delivery id, or the child's key, in the name of a row of `deliveries`. */
const BEFORE_NAME =
  /^(?:id|\d+ record \S+|child \S+ \d+ \S*|key \S+ \d+ \S* key|batch \S+ \d+ \S* part \S+ \d+ \S* key|step \d+ \S+) /;
/** A record's position among those of its request follows the delivery id. */
const POSITION = /(?<=^id \S+?)[#~>+].*/s;

/** An id of the form `route\nname`, with its name changed. */
const inName = (id: string, change: (name: string) => string): string => id.replace(/(?<=\n).*/s, change);

function foldDeliveryName(name: string): string {
  const [before = ''] = BEFORE_NAME.exec(name) ?? [];
  const [position = ''] = POSITION.exec(name) ?? [];
  return before + fold(name.slice(before.length, name.length - position.length)) + position;
}

interface Change {
  id: string | number;
  from: string;
  to: string;
}

/** Yields, a page at a time, the rows whose text in `column` changes. */
async function* changesIn(
  tx: Sql,
  table: string,
  column: 'id' | 'key',
  change: (text: string) => string,
): AsyncGenerator<Change[]> {
  const text = sql.id(column);
  const hasCapitals = sql<boolean>`${text} like '%-____-____-____-%' and ${text} <> lower(${text})`;
  for await (const rows of pagesOf(
    tx
      .selectFrom(table)
      .select(['id', sql<string>`${text}`.as('from')])
      .where(hasCapitals),
  )) {
    const changes = rows.map((row) => ({ ...row, to: change(row.from) })).filter(({ from, to }) => from !== to);
    if (changes.length > 0) yield changes;
  }
}

/** `also` are further assignments, which see the former values. */
async function save(tx: Sql, table: string, column: string, changes: Change[], also = sql``): Promise<void> {
  if (changes.length === 0) return;
  const choices = changes.map(({ id, to }) => sql`when ${id} then ${to}`);
  await sql`update ${sql.id(table)} set ${sql.id(column)} = case id ${sql.join(choices, sql` `)} end ${also}
    where id in (${sql.join(changes.map(({ id }) => id))})`.execute(tx);
}

/** A key that was all in capitals needed no search term. With other parts beside its UUID, it now has both cases. */
async function addSearchTerms(tx: Sql, changes: Change[]): Promise<void> {
  const mixed = changes.filter(({ from, to }) => from === from.toUpperCase() && to !== to.toLowerCase());
  const rows = mixed.map(({ id, from }) => ({ term: stored(from.replaceAll(' ', '')), operation: Number(id) }));
  if (rows.length === 0) return;
  await tx
    .insertInto('searchTerms')
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

async function foldIds(tx: Sql, table: 'lines' | 'sourceKeys', merge: Merge, also = sql``): Promise<void> {
  for await (const changes of changesIn(tx, table, 'id', (id) => inName(id, fold))) {
    const wanted = changes.map(({ to }) => to);
    const existing = await tx.selectFrom(table).select('id').where('id', 'in', wanted).execute();
    const taken = new Set(existing.map(({ id }) => id));
    const { free = [], colliding = [] } = Object.groupBy(changes, ({ to }) => {
      if (taken.has(to)) return 'colliding';
      taken.add(to);
      return 'free';
    });
    await save(tx, table, 'id', free, also);
    for (const { from, to } of colliding) await merge(tx, from, to);
  }
}

/** The former rows stay until retention removes them: one may name an id that only looks like a UUID with a position. */
async function copyDeliveries(tx: Sql): Promise<void> {
  for await (const changes of changesIn(tx, 'deliveries', 'id', (id) => inName(id, foldDeliveryName))) {
    const names = new Map(changes.map(({ from, to }) => [from, to]));
    const rows = await tx
      .selectFrom('deliveries')
      .selectAll()
      .where('id', 'in', [...names.keys()])
      .execute();
    await tx
      .insertInto('deliveries')
      .values(rows.map((row) => ({ ...row, id: names.get(row.id) ?? row.id })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

export async function foldUuidKeys(tx: Sql): Promise<void> {
  for (const table of ['operations', 'sourceKeys']) {
    await tx.schema.alterTable(table).addColumn('spelling', 'text').execute();
  }
  for await (const changes of changesIn(tx, 'operations', 'key', fold)) {
    await save(tx, 'operations', 'key', changes, sql`, spelling = key`);
    await addSearchTerms(tx, changes);
  }
  for await (const changes of changesIn(tx, 'cases', 'key', fold)) await save(tx, 'cases', 'key', changes);
  await foldIds(tx, 'lines', mergeKeyQueues);
  await foldIds(tx, 'sourceKeys', mergeSourceKeys, sql`, spelling = substr(id, length(route) + 2)`);
  await copyDeliveries(tx);
}
