// Signals no longer overwrite each other, and the store notes which records have used them. A value that is a UUID gets
// small letters.
import { hash } from 'node:crypto';
import { sql } from 'kysely';
import type { Dialect } from '../database';
import { rewrite, rowsOf, type Sql } from './rows';
import { fold } from './spellings';

interface Wait {
  kind: string;
  signal: string;
  value: string;
}

interface Detail {
  checkpoint?: { id: string; wait?: Wait; awaited?: Wait };
  steps?: Record<string, { visits: number }>;
  signals?: Record<string, object>;
}

const foldSubject = (subject: string): string => subject.replace(/(?<=\n).*/s, fold);
const short = (text: string): string => hash('sha256', text, 'base64url').slice(0, 22);

async function createTables(tx: Sql, { idType }: Dialect): Promise<void> {
  // PostgreSQL names the index of a primary key after its table, so the new table cannot take that name before the end.
  await sql`create table "newSignals" (
    id ${sql.raw(idType)} primary key, subject text not null, node text, team text, "unheardBy" text not null,
    delivery text, digest text not null, "createdAt" ${sql.raw(idType)} not null, payload text not null)`.execute(tx);
  await sql`create table "signalUses" (
    id text primary key, subject text not null, owner text not null, "upTo" ${sql.raw(idType)}, last ${sql.raw(idType)} not null)`.execute(
    tx,
  );
}

/** Returns how many there are. Of the ids of a signal's deliveries, the last is kept. */
async function copySignals(tx: Sql): Promise<number> {
  const { rows: ids } = await sql<{ id: string }>`select id from signals order by "createdAt", id`.execute(tx);
  for (const [index, { id }] of ids.entries()) {
    const { rows } = await sql<{ payload: string; deliveries: string }>`
      select payload, deliveries from signals where id = ${id}`.execute(tx);
    const [{ payload, deliveries }] = rows as [(typeof rows)[number]];
    const delivery = (JSON.parse(deliveries) as string[]).map(fold).at(-1) ?? null;
    await sql`insert into "newSignals" (id, subject, "unheardBy", delivery, digest, "createdAt", payload)
      select ${sql.lit(index + 1)}, cast(${foldSubject(id)} as text), '[]', cast(${delivery} as text),
        cast(${short(payload)} as text), "createdAt", payload
      from signals where id = ${id}`.execute(tx);
  }
  await sql`drop table signals`.execute(tx);
  await sql`alter table "newSignals" rename to signals`.execute(tx);
  await sql`create index "signals_by_subject" on signals (subject, id)`.execute(tx);
  await sql`create index "signals_by_createdAt" on signals ("createdAt")`.execute(tx);
  await sql`create index "signals_by_delivery" on signals (delivery) where delivery is not null`.execute(tx);
  for (const column of ['subject', 'owner'])
    await sql`create index ${sql.id(`signalUses_by_${column}`)} on "signalUses" (${sql.id(column)})`.execute(tx);
  return ids.length;
}

async function foldWaits(tx: Sql): Promise<void> {
  const { rows } = await sql<{ id: number; signal: string }>`
    select id, signal from waits where signal like '%-____-____-____-%'`.execute(tx);
  for (const { id, signal } of rows.filter((row) => foldSubject(row.signal) !== row.signal)) {
    await sql`update waits set signal = ${foldSubject(signal)} where id = ${id}`.execute(tx);
  }
}

/** The waits for signals that the operation, and those that it replaces, have begun, by the step's id. */
async function waitsOf(tx: Sql, id: number): Promise<Map<string, Wait>> {
  const waits = new Map<string, Wait>();
  for (let operation: number | null | undefined = id; operation;) {
    const { rows } = await sql<{ detail: string }>`
      select detail from attempts where operation = ${operation} and detail like '%"kind":"signal"%'
      order by number desc`.execute(tx);
    for (const { step } of rows.map(({ detail }) => JSON.parse(detail) as { step?: { id: string; wait: Wait } }))
      if (step && !waits.has(step.id)) waits.set(step.id, step.wait);
    const { rows: replaced }: { rows: { id: number }[] } = await sql<{ id: number }>`
      select id from operations where reason = 'reprocessed'
        and id = (select origin from operations where id = ${operation})`.execute(tx);
    operation = replaced[0]?.id;
  }
  return waits;
}

interface Row {
  id: number;
  route: string;
  key: string | null;
  status: string;
  updatedAt: number;
  detail: string;
}

async function noteUses(tx: Sql, { id, route, key, status, updatedAt, detail: text }: Row): Promise<void> {
  const detail = JSON.parse(text) as Detail;
  const { checkpoint, steps = {} } = detail;
  const hasEnded = ['completed', 'skipped', 'failed'].includes(status);
  for (const wait of [checkpoint?.wait, checkpoint?.awaited])
    if (wait?.kind === 'signal') wait.value = fold(wait.value);
  for (const [step, wait] of await waitsOf(tx, id)) {
    if ((checkpoint?.id === step && checkpoint.wait) || (hasEnded && key === null)) continue;
    const subject = foldSubject(`${wait.signal}\n${wait.value}`);
    const { rows } = await sql<{ id: number; digest: string }>`
      select id, digest from signals where subject = ${subject} and "createdAt" <= ${updatedAt}
      order by id desc limit 1`.execute(tx);
    const [signal] = rows;
    if (!signal || detail.signals?.[subject]) continue;
    const use = `${id} ${Object.keys((detail.signals ??= {})).length}`;
    const owner = key === null ? '' : short(JSON.stringify([subject, route, key]));
    detail.signals[subject] = { use, signals: [{ ...signal }], taken: steps[step]?.visits ? 1 : 0 };
    await sql`insert into "signalUses" (id, subject, owner, "upTo", last)
      values (${use}, ${subject}, ${owner}, ${hasEnded ? signal.id : null}, ${signal.id})`.execute(tx);
  }
  const changed = JSON.stringify(detail);
  if (changed !== text) await sql`update operations set detail = ${changed} where id = ${id}`.execute(tx);
}

export async function createSignalUses(tx: Sql, dialect: Dialect): Promise<void> {
  await createTables(tx, dialect);
  const count = await copySignals(tx);
  await foldWaits(tx);
  const { rows: waiting } = await sql`select id from waits where signal is not null limit 1`.execute(tx);
  if (count === 0 && waiting.length === 0) return;

  const withSteps = tx
    .selectFrom('operations')
    .select(['id', 'route', 'key', 'status', 'updatedAt', 'detail'])
    .where(sql<boolean>`detail like '%"steps":%' and coalesce(reason, '') <> 'reprocessed'`);
  for await (const row of rowsOf(withSteps)) await noteUses(tx, row);
  // A wait may find its signal now that both have one spelling.
  await sql`update waits set "dueAt" = 0 where signal in (select subject from signals)`.execute(tx);
  await rewrite<{ ids: object }>(tx, 'totals', (old) => ({
    ...old,
    ids: { ...old.ids, signals: count },
    nextWaitAt: 0,
  }));
}
