// How far each source has been read: a route's cursor becomes its trigger's, and MQTT topics get a table.
import { sql } from 'kysely';
import type { Dialect } from '../database';
import { rewrite, rowsOf, type Sql } from './rows';

interface Route {
  id: string;
  cursor?: object | null;
  fired?: Record<string, number>;
  fullRuns?: Record<string, unknown>;
  sources?: { trigger: string }[];
  unread?: Record<string, string>;
}

interface SnapshotNode {
  id: string;
  type: string;
  settings: { changeFilter?: unknown };
  ports: { targets: string[] }[];
}

interface Trigger {
  hasFilter: boolean;
  /** The routes that it has fed with a change filter. */
  routes: Set<string>;
}

async function triggersInSnapshots(tx: Sql): Promise<Map<string, Trigger>> {
  const triggers = new Map<string, Trigger>();
  for (const { id: snapshot } of await tx.selectFrom('snapshots').select('id').execute()) {
    const row = await tx.selectFrom('snapshots').select('nodes').where('id', '=', snapshot).executeTakeFirstOrThrow();
    for (const { id, type, settings, ports } of JSON.parse(row.nodes) as SnapshotNode[]) {
      if (type !== 'dispatch-trigger') continue;
      const trigger = triggers.get(id) ?? { hasFilter: false, routes: new Set<string>() };
      triggers.set(id, trigger);
      if (!settings.changeFilter) continue;
      trigger.hasFilter = true;
      for (const route of ports.flatMap(({ targets }) => targets)) trigger.routes.add(route);
    }
  }
  return triggers;
}

/** By trigger: whether one of its runs was incremental. */
async function readersOf(tx: Sql, route: string): Promise<Map<string, boolean>> {
  const readers = new Map<string, boolean>();
  for await (const { state } of rowsOf(tx.selectFrom('runs').select(['id', 'state']).where('route', '=', route))) {
    const { trigger, type } = JSON.parse(state) as { trigger: string; type: string };
    if (type !== 'keys') readers.set(trigger, type === 'incremental' || readers.get(trigger) === true);
  }
  return readers;
}

/** A cursor that several triggers may have moved has passed records of some of them, so each reads everything again. */
async function giveCursorsToTriggers(tx: Sql): Promise<void> {
  const triggers = await triggersInSnapshots(tx);
  const { count, last } = await tx
    .selectFrom('runs')
    .select(({ fn }) => [fn.countAll<number>().as('count'), fn.max('id').as('last')])
    .executeTakeFirstOrThrow();
  const hasAllRuns = Number(count) > 0 && Number(count) === Number(last);

  await rewrite<Route>(tx, 'routes', async ({ cursor, ...route }) => {
    const readers = cursor ? await readersOf(tx, route.id) : new Map<string, boolean>();
    const suspected = [
      ...Object.keys({ ...route.fired, ...route.fullRuns }),
      ...(route.sources ?? []).map(({ trigger }) => trigger),
      ...[...triggers].flatMap(([trigger, { routes }]) => (routes.has(route.id) ? trigger : [])),
    ];
    const [owner, ...others] = [...new Set([...readers.keys(), ...(hasAllRuns ? [] : suspected)])].filter(
      (trigger) => trigger !== '' && triggers.get(trigger)?.hasFilter !== false,
    );
    for (const [trigger, wasIncremental] of others.length > 0 ? readers : [])
      if (wasIncremental) route.unread = { [trigger]: 'incremental', ...route.unread };
    const cursors = cursor && owner !== undefined && others.length === 0 ? { [owner]: cursor } : undefined;
    return { ...route, cursors };
  });
}

export async function addSourcePositions(tx: Sql, { idType, clustered }: Dialect): Promise<void> {
  await giveCursorsToTriggers(tx);
  await tx.schema
    .createTable('topics')
    .addColumn('id', 'text', (column) => column.primaryKey())
    .addColumn('touchedAt', idType)
    .addColumn('state', 'text', (column) => column.notNull())
    .modifyEnd(sql.raw(clustered))
    .execute();
  await tx.schema.createIndex('topics_by_touchedAt').on('topics').column('touchedAt').execute();
}
