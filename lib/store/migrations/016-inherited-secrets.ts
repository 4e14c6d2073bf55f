// Children and the messages at steps get the secrets of the records that they have come from. What was said about them
// is then masked again, and cases that differed only by a secret share a group. It calls today's masking,
// and test/upgrade/pinned.spec.js pins the result.
import { sql } from 'kysely';
import { Censor } from '../../masking/censor';
import { mayHoldSecrets, secretsOfRecord } from '../../masking/collect';
import { Inheritance } from '../../masking/inheritance';
import type { StoredRecord } from '../../model/records/record';
import type { Dialect } from '../database';
import { decode, encode } from '../encoding';
import { maskStoredCauses } from './004-masked-causes';
import { rewrite, rowsOf, update, type Sql } from './rows';
import { searchTerm, stored } from './spellings';

type Cause = { problem?: object; reply?: { status: number }; nearMiss?: object };
type Announcement =
  { kind: 'case'; item: { id: number; detail: Cause } } | { kind: 'outage'; route: string; outage: Cause };

async function recordOf(tx: Sql, id: number): Promise<string | undefined> {
  return (await tx.selectFrom('bodies').select('record').where('id', '=', id).executeTakeFirst())?.record;
}

async function inheritanceOf(tx: Sql, body: number): Promise<Inheritance | undefined> {
  const record = await recordOf(tx, body);
  const secrets = record !== undefined && mayHoldSecrets(record) ? secretsOfRecord(decode<StoredRecord>(record)) : [];
  return secrets.length > 0 ? new Inheritance(secrets) : undefined;
}

async function pass(tx: Sql, inheritance: Inheritance | undefined, body: number): Promise<string[]> {
  const text = inheritance && (await recordOf(tx, body));
  const record = text ? inheritance.passTo(decode<StoredRecord>(text)) : undefined;
  if (!record?.secrets) return [];
  await update(tx, 'bodies', body, { record: encode(record) });
  return record.secrets;
}

async function dropSearchValues(tx: Sql, id: number, searchValues: string | null, secrets: string[]): Promise<void> {
  if (!searchValues || secrets.length === 0) return;
  const censor = new Censor(() => secrets);
  const { fields, others } = JSON.parse(searchValues) as { fields: [string, string[]][]; others: unknown };
  const hidden = new Set(fields.flatMap(([, values]) => values).filter((value) => censor.text(value) !== value));
  if (hidden.size === 0) return;
  const open = fields.map(([name, values]) => [name, values.filter((value) => !hidden.has(value))] as const);
  const kept = { searchValues: JSON.stringify({ fields: open.filter(([, { length }]) => length > 0), others }) };
  await update(tx, 'operations', id, kept);
  await tx.updateTable('cases').set(kept).where('operation', '=', id).execute();
  const terms = [...hidden].map((value) => stored(searchTerm(value)));
  await tx.deleteFrom('searchTerms').where('operation', '=', id).where('term', 'in', terms).execute();
}

/** In the order of their ids, so that a grandchild finds its parent's secrets. */
async function passSecrets(tx: Sql): Promise<void> {
  /** The body of the operation that has stored it, or that it replaces. */
  const giver = sql<number | null>`(select body from operations as earlier
    where earlier.id = coalesce(operations.origin, operations.parent))`;
  const heirs = tx
    .selectFrom('operations')
    .select(['id', 'body', 'searchValues', 'detail', giver.as('source')])
    .where(sql<boolean>`(parent is not null or origin is not null or detail like '%"checkpoint":%')`);
  let last: { body: number; inheritance?: Inheritance } | undefined;
  for await (const { id, body, searchValues, detail, source } of rowsOf(heirs)) {
    if (source !== null && source !== body) {
      if (last?.body !== source) last = { body: source, inheritance: await inheritanceOf(tx, source) };
      await dropSearchValues(tx, id, searchValues, await pass(tx, last.inheritance, body));
    }
    const atStep = (JSON.parse(detail ?? '{}') as { checkpoint?: { body: number } }).checkpoint?.body;
    if (atStep !== undefined) await pass(tx, await inheritanceOf(tx, body), atStep);
  }
}

async function joinGroups(tx: Sql): Promise<void> {
  const groups = new Map<string, string>();
  const cases = tx.selectFrom('cases').select(['id', 'route', 'causeGroup', 'detail']);
  for await (const { id, route, causeGroup, detail } of rowsOf(cases.where('detail', 'like', '%********%'))) {
    const { problem, reply, nearMiss } = JSON.parse(detail) as Cause;
    const cause = JSON.stringify([route, problem, reply?.status, nearMiss]);
    const group = groups.get(cause) ?? causeGroup;
    groups.set(cause, group);
    if (group !== causeGroup) await update(tx, 'cases', id, { causeGroup: group });
  }
}

/** A route's last failure is a copy from an attempt. That of any operation which is being retried serves as well. */
async function withMaskedFailure(tx: Sql, route: { id: string; lastFailure?: object }): Promise<object> {
  if (!route.lastFailure) return route;
  const attempt = await tx
    .selectFrom('operations')
    .innerJoin('attempts', (join) => join.onRef('operation', '=', 'id').onRef('number', '=', 'operations.attempts'))
    .select('attempts.detail')
    .where('route', '=', route.id)
    .where('status', '=', 'retrying')
    .orderBy('id', 'desc')
    .limit(1)
    .executeTakeFirst();
  return { ...route, lastFailure: (JSON.parse(attempt?.detail ?? '{}') as Cause).problem };
}

/** An alert that has yet to be sent has a copy of its case's or outage's cause. */
async function withMaskedCause(tx: Sql, alert: { announcement: Announcement }): Promise<object> {
  const { announcement } = alert;
  if (announcement.kind === 'case') {
    const { item } = announcement;
    const found = tx.selectFrom('cases').select(['detail', 'searchValues']).where('id', '=', item.id);
    const { detail = '{}', searchValues = null } = (await found.executeTakeFirst()) ?? {};
    const { problem = item.detail.problem, reply, nearMiss } = JSON.parse(detail) as Cause;
    Object.assign(item, { searchValues, detail: { ...item.detail, problem, reply, nearMiss } });
  } else if (announcement.kind === 'outage') {
    const route = await tx.selectFrom('routes').select('state').where('id', '=', announcement.route).executeTakeFirst();
    announcement.outage.problem = (JSON.parse(route?.state ?? '{}') as { outage?: Cause }).outage?.problem;
  }
  return alert;
}

export async function inheritSecrets(tx: Sql, dialect: Dialect): Promise<void> {
  await passSecrets(tx);
  await maskStoredCauses(tx, dialect);
  await joinGroups(tx);
  await rewrite<{ id: string }>(tx, 'routes', (route) => withMaskedFailure(tx, route));
  await rewrite<{ announcement: Announcement }>(tx, 'alerts', (alert) => withMaskedCause(tx, alert));
}
