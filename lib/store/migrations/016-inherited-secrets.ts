// Children and the messages at steps get the secrets of the records that they have come from. What was said about them
// is then masked again, and cases that differed only by a secret share a group.
import { sql } from 'kysely';
import { searchTerm } from '../../document/values/search-term';
import { Censor } from '../../masking/censor';
import { mayHoldSecrets, secretsOfRecord } from '../../masking/collect';
import { Inheritance } from '../../masking/inheritance';
import type { Alert } from '../../model/cases/alerts';
import type { CaseDetail } from '../../model/cases/cases';
import type { StoredRecord } from '../../model/records/record';
import type { SearchValues } from '../../model/records/search-values';
import type { Result } from '../../model/work/attempts';
import type { TargetState } from '../../model/work/targets';
import type { Dialect } from '../database';
import { decode, encode } from '../encoding';
import { storedTerm } from '../statements/search-terms';
import type { Sql } from '../tables';
import { maskStoredCauses } from './004-masked-causes';

const ROWS_AT_ONCE = 500;

interface Heir {
  id: number;
  body: number;
  searchValues: string | null;
  /** The body of the operation that has stored it, or that it replaces. */
  source: number | null;
  detail: string | null;
}

async function recordOf(tx: Sql, id: number): Promise<string | undefined> {
  return (await tx.selectFrom('bodies').select('record').where('id', '=', id).executeTakeFirst())?.record;
}

async function inheritanceOf(tx: Sql, body: number): Promise<Inheritance | undefined> {
  const record = await recordOf(tx, body);
  const secrets = record !== undefined && mayHoldSecrets(record) ? secretsOfRecord(decode<StoredRecord>(record)) : [];
  return secrets.length > 0 ? new Inheritance(secrets) : undefined;
}

async function pass(tx: Sql, inheritance: Inheritance | undefined, body: number): Promise<string[]> {
  const stored = inheritance && (await recordOf(tx, body));
  const record = stored ? inheritance.passTo(decode<StoredRecord>(stored)) : undefined;
  if (!record?.secrets) return [];
  await tx
    .updateTable('bodies')
    .set({ record: encode(record) })
    .where('id', '=', body)
    .execute();
  return record.secrets;
}

async function dropSearchValues(tx: Sql, { id, searchValues }: Heir, secrets: string[]): Promise<void> {
  if (!searchValues || secrets.length === 0) return;
  const censor = new Censor(() => secrets);
  const { fields, others } = JSON.parse(searchValues) as SearchValues;
  const hidden = new Set(fields.flatMap(([, values]) => values).filter((value) => censor.text(value) !== value));
  if (hidden.size === 0) return;
  const open = fields.map(([name, values]) => [name, values.filter((value) => !hidden.has(value))] as const);
  const kept = { searchValues: JSON.stringify({ fields: open.filter(([, { length }]) => length > 0), others }) };
  await tx.updateTable('operations').set(kept).where('id', '=', id).execute();
  await tx.updateTable('cases').set(kept).where('operation', '=', id).execute();
  const terms = [...hidden].map((value) => storedTerm(searchTerm(value)));
  await tx.deleteFrom('searchTerms').where('operation', '=', id).where('term', 'in', terms).execute();
}

/** In the order of their ids, so that a grandchild finds its parent's secrets. */
async function passSecrets(tx: Sql): Promise<void> {
  let last: { body: number; inheritance?: Inheritance } | undefined;
  for (let after = 0; ;) {
    const { rows }: { rows: Heir[] } = await sql<Heir>`select id, body, "searchValues", detail,
        (select body from operations as earlier where earlier.id = coalesce(own.origin, own.parent)) as source
      from operations as own
      where id > ${after} and (parent is not null or origin is not null or detail like '%"checkpoint":%')
      order by id limit ${sql.lit(ROWS_AT_ONCE)}`.execute(tx);
    if (rows.length === 0) return;
    for (const heir of rows) {
      const { id, body, source, detail } = heir;
      if (source !== null && source !== body) {
        if (last?.body !== source) last = { body: source, inheritance: await inheritanceOf(tx, source) };
        await dropSearchValues(tx, heir, await pass(tx, last.inheritance, body));
      }
      const atStep = (JSON.parse(detail ?? '{}') as { checkpoint?: { body: number } }).checkpoint?.body;
      if (atStep !== undefined) await pass(tx, await inheritanceOf(tx, body), atStep);
      after = id;
    }
  }
}

async function joinGroups(tx: Sql): Promise<void> {
  const groups = new Map<string, string>();
  const masked = tx.selectFrom('cases').select(['id', 'route', 'causeGroup', 'detail']);
  for (let after = 0; ;) {
    const rows = await masked
      .where('id', '>', after)
      .where('detail', 'like', '%********%')
      .orderBy('id')
      .limit(ROWS_AT_ONCE)
      .execute();
    if (rows.length === 0) return;
    for (const { id, route, causeGroup, detail } of rows) {
      const { problem, reply, nearMiss } = JSON.parse(detail) as CaseDetail;
      const cause = JSON.stringify([route, problem, reply?.status, nearMiss]);
      const group = groups.get(cause) ?? causeGroup;
      groups.set(cause, group);
      if (group !== causeGroup) await tx.updateTable('cases').set({ causeGroup: group }).where('id', '=', id).execute();
      after = id;
    }
  }
}

/** A route's last failure is a copy from an attempt. That of any operation which is being retried serves as well. */
async function maskLastFailures(tx: Sql): Promise<void> {
  for (const { id, state } of await tx.selectFrom('routes').selectAll().execute()) {
    const route = JSON.parse(state) as TargetState;
    if (!route.lastFailure) continue;
    const attempt = await tx
      .selectFrom('operations')
      .innerJoin('attempts', (join) => join.onRef('operation', '=', 'id').onRef('number', '=', 'operations.attempts'))
      .select('attempts.detail')
      .where('route', '=', id)
      .where('status', '=', 'retrying')
      .orderBy('id', 'desc')
      .limit(1)
      .executeTakeFirst();
    route.lastFailure = (JSON.parse(attempt?.detail ?? '{}') as Partial<Result>).problem;
    await tx
      .updateTable('routes')
      .set({ state: JSON.stringify(route) })
      .where('id', '=', id)
      .execute();
  }
}

/** An alert that has yet to be sent has a copy of its case's or outage's cause. */
async function maskAlerts(tx: Sql): Promise<void> {
  for (const { id, state } of await tx.selectFrom('alerts').select(['id', 'state']).execute()) {
    const alert = JSON.parse(state) as { announcement: Alert['event'] };
    const { announcement } = alert;
    if (announcement.kind === 'case') {
      const { item } = announcement;
      const found = tx.selectFrom('cases').select(['detail', 'searchValues']).where('id', '=', item.id);
      const { detail = '{}', searchValues = null } = (await found.executeTakeFirst()) ?? {};
      const { problem = item.detail.problem, reply, nearMiss } = JSON.parse(detail) as Partial<CaseDetail>;
      Object.assign(item, { searchValues, detail: { ...item.detail, problem, reply, nearMiss } });
    } else if (announcement.kind === 'outage') {
      const route = await tx
        .selectFrom('routes')
        .select('state')
        .where('id', '=', announcement.route)
        .executeTakeFirst();
      announcement.outage.problem = (JSON.parse(route?.state ?? '{}') as Partial<TargetState>).outage?.problem;
    }
    await tx
      .updateTable('alerts')
      .set({ state: JSON.stringify(alert) })
      .where('id', '=', id)
      .execute();
  }
}

export async function inheritSecrets(tx: Sql, dialect: Dialect): Promise<void> {
  await passSecrets(tx);
  await maskStoredCauses(tx, dialect);
  await joinGroups(tx);
  await maskLastFailures(tx);
  await maskAlerts(tx);
}
