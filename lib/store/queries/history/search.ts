// Conditions on text that mean the same in both databases.
import { sql as raw, type RawBuilder } from 'kysely';
import { storable } from '../../../model/work/ids';

const DOT_ABOVE = '\u0307';
/** Further spellings of a letter. A Turkish İ leaves its dot behind when it is lowered. */
const SPELLINGS: Record<string, [from: string, to: string][]> = {
  i: [
    ['İ', 'i'],
    [DOT_ABOVE, ''],
  ],
  σ: [['ς', 'σ']],
};

/** Whether the column holds `part`, in any letter case. */
export function contains(column: string, part: string): RawBuilder<boolean> {
  const wanted = storable(part).toLowerCase().replaceAll(`i${DOT_ABOVE}`, 'i').replaceAll('ς', 'σ');
  const letters = [...new Set(wanted)];
  const changes = letters.flatMap((letter) => SPELLINGS[letter] ?? []);
  // SQLite lowers only ASCII, so the other capitals that matter to this search are lowered one by one.
  for (const letter of letters.filter((char) => char > '\x7f').slice(0, 40)) {
    const capital = letter.toUpperCase();
    if (capital !== letter && capital.length === letter.length && capital > '\x7f') changes.push([capital, letter]);
  }
  let text: RawBuilder<unknown> = raw.ref(column);
  for (const [from, to] of changes) text = raw`replace(${text}, ${from}, ${to})`;
  return raw<boolean>`lower(${text}) like ${`%${wanted.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
}

/** A text column that the planner cannot use an index for, so that it takes the more selective one. */
export const unindexed = (column: string): RawBuilder<string> => raw<string>`(${raw.ref(column)} || '')`;

/** A term with a space is an id or a digest, whose digits say nothing about the record. */
export const isTypedTerm = raw<boolean>`term not like '% %'`;
