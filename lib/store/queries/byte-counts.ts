// Sizes, for those who must bound what they read. Both databases know a value's size without reading it.
import { sql as raw } from 'kysely';
import type { Sql } from '../tables';

export interface BodySize {
  body: number;
  size: number;
}

/** Where each case's record is, and its bytes, by the id of the case. */
export async function bodiesOfCases(sql: Sql, ids: number[]): Promise<Map<number, BodySize>> {
  const rows = await sql
    .selectFrom('cases')
    .innerJoin('operations', 'operations.id', 'cases.operation')
    .innerJoin('bodies', 'bodies.id', 'operations.body')
    .select(['cases.id', 'operations.body', raw<number>`octet_length(bodies.record)`.as('size')])
    .where('cases.id', 'in', ids)
    .execute();
  return new Map(rows.map((row) => [row.id, row]));
}

/** The bytes of each case's record, by the id of the case. */
export async function recordBytesOfCases(sql: Sql, ids: number[]): Promise<Map<number, number>> {
  return new Map([...(await bodiesOfCases(sql, ids))].map(([id, { size }]) => [id, size]));
}

/** The bytes of the payload that is kept for each operation's caller, where there is one. */
export async function firstOutputBytes(sql: Sql, ids: number[]): Promise<Map<number, number>> {
  const rows = await sql
    .selectFrom('attempts')
    .select(['operation', raw<number | null>`max(octet_length(output))`.as('size')])
    .where('operation', 'in', ids)
    .groupBy('operation')
    .execute();
  return new Map(rows.map(({ operation, size }) => [operation, size ?? 0]));
}
