// Snapshots, drafts, and the stored messages that a replay reads.
import { sql as raw } from 'kysely';
import type { Draft, Snapshot, SnapshotHead } from '../../model/config/snapshots';
import { selectRows } from '../bulk';
import { notCompleted } from '../partial-index';
import type { Sql } from '../tables';
import * as mappings from '../unit-of-work/mappings';
import { firstRecords, type OperationWithRecord } from './work';

const PAGE_MESSAGES = 200;

export async function snapshotHeads(sql: Sql, range: { limit: number; before?: number }): Promise<SnapshotHead[]> {
  const rows = await sql
    .selectFrom('snapshots')
    .select('state')
    .where('id', '<', range.before ?? Number.MAX_SAFE_INTEGER)
    .orderBy('id', 'desc')
    .limit(range.limit)
    .execute();
  return rows.map(({ state }) => JSON.parse(state) as SnapshotHead);
}

export async function snapshotById(sql: Sql, id: number | null): Promise<Snapshot | undefined> {
  const [row] = await selectRows(sql, 'snapshots', id === null ? [] : [id]);
  return row && { ...(JSON.parse(row.state) as SnapshotHead), nodes: JSON.parse(row.nodes) as Snapshot['nodes'] };
}

export async function draftById(sql: Sql, id: string): Promise<Draft | undefined> {
  const [row] = await selectRows(sql, 'drafts', [id]);
  return row && mappings.drafts.fromRow(row);
}

export interface MessageFilter {
  route: string;
  /** Only those that wait as open cases. */
  open?: boolean;
  /** Only those of the open cases with this cause. */
  causeGroup?: string;
  before?: number;
}

/**
 * A dispatch's messages, newest first: a page of bounded size, but at least one. Each message comes once, so there
 * are no repeated deliveries, no operations that Reprocess has replaced, and none that only serve a further output.
 */
export async function storedMessages(sql: Sql, filter: MessageFilter): Promise<OperationWithRecord[]> {
  const { route, open, causeGroup, before = Number.MAX_SAFE_INTEGER } = filter;
  const candidates = await sql
    .selectFrom('operations as own')
    .select('own.id')
    .select(raw<number>`(select octet_length(record) from bodies where bodies.id = own.body)`.as('size'))
    .where('own.route', '=', route)
    .where('own.id', '<', before)
    .whereRef('own.body', '=', 'own.id')
    .where(raw<boolean>`not (own.status = 'failed' and coalesce(own.reason, '') = 'reprocessed')`)
    .where(
      raw<boolean>`(own.origin is null or (coalesce(own.reason, '') <> 'duplicate' and not exists
        (select 1 from operations as above where above.id = own.parent and above.route = own.route)))`,
    )
    .$if(Boolean(open ?? causeGroup), (query) => query.where(notCompleted).where('own.status', '=', 'clarification'))
    .$if(causeGroup !== undefined, (query) =>
      query.where(raw`(select "causeGroup" from cases where cases.id = own."caseId")`, '=', causeGroup),
    )
    .orderBy('own.id', 'desc')
    .limit(PAGE_MESSAGES)
    .execute();
  return (await firstRecords(sql, candidates)).reverse();
}
