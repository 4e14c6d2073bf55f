// Reads only those operations of which the text index cannot rule out that they have a text.
import { sql as raw } from 'kysely';
import { searchTerm } from '../../../document/values/search-term';
import { chunksOf } from '../../../model/protocol/chunks';
import { storable } from '../../../model/work/ids';
import type { Sql } from '../../tables';
import type { Range } from '../../text-index/blocks';
import { candidatesFor, textIndexState, unindexedFrom, type Sought } from '../../text-index/candidates';
import { opaque, type Condition } from './stretches';

/** Reading so many operations costs about as much as one more statement. */
const FEW_IDS = 1024;
/** So many of the newest are read without asking the index, since a common text fills the page from them. */
const READ_FIRST = 256;
const RANGES_AT_ONCE = 16;

export interface PartReading {
  text: string;
  /** Whether it may be in a search term, too. */
  inTerms: boolean;
  /** The whole filter, with the text. */
  condition: Condition;
  limit: number;
  /** Reads a long range through the filter's own indexes. */
  readRange(range: Range): Promise<number[]>;
}

async function readShort(sql: Sql, ranges: Range[], condition: Condition): Promise<number[]> {
  const each = ranges.map(([low, high]) => raw`select * from operations where id between ${low} and ${high}`);
  const { rows } = await raw<{ id: number }>`select id from (${raw.join(each, raw` union all `)}) as operations
    where ${opaque(condition)}`.execute(sql);
  return rows.map(({ id }) => id);
}

/** Returns at least the newest `limit` matches, in any order. */
export async function readParts(sql: Sql, reading: PartReading, [low, high]: Range): Promise<number[]> {
  const { text, inTerms, condition, limit } = reading;
  const sought: Sought = [
    ['keys', storable(text)],
    ['reasons', storable(text)],
  ];
  if (inTerms) sought.push(['keys', searchTerm(text)]);
  const state = await textIndexState(sql);
  const newest = Math.max(low, Math.min(high, unindexedFrom(state, sought)) - READ_FIRST);
  const found = new Set(await reading.readRange([newest, high]));
  const isLong = ([from, to]: Range): boolean => to - from >= FEW_IDS;
  for (let below = newest - 1; below >= low && found.size < limit;) {
    const { ranges, rest } = await candidatesFor(sql, state, sought, [low, below], FEW_IDS);
    for (const some of chunksOf(ranges, (range) => (isLong(range) ? RANGES_AT_ONCE : 1), RANGES_AT_ONCE)) {
      const long = some.find(isLong);
      for (const id of await (long ? reading.readRange(long) : readShort(sql, some, condition))) found.add(id);
      if (found.size >= limit) break;
    }
    below = rest;
  }
  return [...found];
}
