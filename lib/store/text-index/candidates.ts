// Which rows a search has to read. The index only rules rows out, so it never decides what is found.
import { sql as raw, type RawBuilder } from 'kysely';
import type { Sql, TextIndexState } from '../tables';
import * as mappings from '../unit-of-work/mappings';
import { blockOf, idsOf, isUsable, KINDS, reachedBy, TEXT_KINDS, type Range, type TextKind } from './blocks';
import { ANY_TEXT, gramsToSeek } from './grams';

const BLOCKS_AT_ONCE = 512;

/** A row may match if it has any of these. Their kinds all belong to one table. */
export type Sought = [kind: TextKind, text: string][];

export interface Candidates {
  /** Highest first. */
  ranges: Range[];
  /** Nothing is known of this id and those before it. It is below the range that was asked for once all is. */
  rest: number;
}

/** node:sqlite binds every number as a real one, by which FTS5 does not seek. */
const whole = (value: number): RawBuilder<number> => raw`cast(${value} as bigint)`;

export const isOfKinds = (column: string, kinds: TextKind[]): RawBuilder<boolean> =>
  raw`${raw.ref(column)} % ${raw.lit(KINDS.length)} in (${raw.join(kinds.map((kind) => raw.lit(TEXT_KINDS[kind].number)))})`;

export async function textIndexState(sql: Sql): Promise<TextIndexState | undefined> {
  const row = await sql.selectFrom('totals').selectAll().executeTakeFirst();
  return row && mappings.totals.fromRow(row).textIndex;
}

/** The lowest id from which on the index cannot rule out anything. */
export function unindexedFrom(state: TextIndexState | undefined, sought: Sought): number {
  const reached = sought.map(([kind, text]) =>
    isUsable(state, kind) && gramsToSeek(kind, text) !== '' ? reachedBy(state, kind) : 0,
  );
  return Math.min(...reached);
}

/** One statement, so that no block is missed while it goes from indexed to stale or back. */
async function blocksWith(sql: Sql, sought: Sought, [low, high]: Range): Promise<number[]> {
  const kinds = [...new Set(sought.map(([kind]) => kind))];
  const first = Math.min(...kinds.map((kind) => blockOf(kind, low)));
  const last = Math.max(...kinds.map((kind) => blockOf(kind, high)));
  const isWanted = (column: string): RawBuilder<boolean> =>
    raw`${raw.ref(column)} between ${whole(first)} and ${whole(last)} and ${isOfKinds(column, kinds)}`;
  const matches = [...new Set([ANY_TEXT, ...sought.map(([kind, text]) => gramsToSeek(kind, text))])].map(
    (grams) => raw`union all select rowid from "textIndex"(${grams}) where ${isWanted('rowid')}`,
  );
  const { rows } = await raw<{ block: number }>`select block from "staleBlocks" where ${isWanted('block')}
    ${raw.join(matches, raw` `)} order by 1 desc limit ${raw.lit(BLOCKS_AT_ONCE)}`.execute(sql);
  return rows.map(({ block }) => block);
}

/** The highest ids within the range that may match. Ranges with at most `gap` ids between them are joined. */
export async function candidatesFor(
  sql: Sql,
  state: TextIndexState | undefined,
  sought: Sought,
  [low, high]: Range,
  gap = 0,
): Promise<Candidates> {
  const tail = unindexedFrom(state, sought);
  const ranges: Range[] = tail <= high ? [[Math.max(low, tail), high]] : [];
  const top = Math.min(high, tail - 1);
  const blocks = low <= top ? await blocksWith(sql, sought, [low, top]) : [];
  for (const [from, to] of blocks.map(idsOf)) {
    const above = ranges.at(-1);
    if (above && above[0] <= to + 1 + gap) above[0] = Math.max(low, from);
    else ranges.push([Math.max(low, from), Math.min(high, to)]);
  }
  return { ranges, rest: (blocks.length === BLOCKS_AT_ONCE ? (ranges.at(-1)?.[0] ?? low) : low) - 1 };
}
