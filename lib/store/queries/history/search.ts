// Conditions on text that mean the same in both databases.
import { sql as raw, type RawBuilder } from 'kysely';
import { storable } from '../../../model/work/ids';

/** Whether the column holds `part`, in any letter case. */
export function contains(column: string, part: string): RawBuilder<boolean> {
  const wanted = storable(part).toLowerCase();
  let folded = raw`lower(${raw.ref(column)})`;
  // SQLite lowers only ASCII, so the other capitals that matter to this search are lowered one by one.
  for (const letter of [...new Set(wanted)].filter((char) => char > '\x7f').slice(0, 40)) {
    const capital = letter.toUpperCase();
    if (capital !== letter && capital.length === letter.length) folded = raw`replace(${folded}, ${capital}, ${letter})`;
  }
  return raw<boolean>`${folded} like ${`%${wanted.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
}

/** A text column that the planner cannot use an index for, so that it takes the more selective one. */
export const unindexed = (column: string): RawBuilder<string> => raw<string>`(${raw.ref(column)} || '')`;

/** A term with a space is an id or a digest, whose digits say nothing about the record. */
export const isTypedTerm = raw<boolean>`term not like '% %'`;
