// The forms in which a table's name, keys and values are stored and compared. A change needs a migration.
import { foldKey } from '../../model/records/keys';
import { storable } from '../../model/work/ids';
import type { Entry, EntryName } from '../../model/work/tables';
import { trimmed } from './identifier';
import { searchTerm } from './search-term';
import { composed, folded } from './text';

const LONGEST_TERM = 200;

export const entryText = (text: string): string => storable(composed(trimmed(text)));

/** As a business key is read. */
export const entryKey = (text: string): string => foldKey(entryText(text));

export const entryName = ({ table, key }: EntryName): EntryName => ({ table: entryText(table), key: entryKey(key) });

/** The same for all spellings that can match each other. */
export const entryTerm = (text: string): string => searchTerm(text).slice(0, LONGEST_TERM).toWellFormed();

/** The entry with that very key or else, in another letter case, the only one that a person has entered. */
export function matchingEntry<Found extends Pick<Entry, 'key' | 'route'>>(
  key: string,
  candidates: readonly Found[],
): Found | undefined {
  const exact = candidates.find((entry) => entry.key === key);
  if (exact) return exact;
  const alike = candidates.filter((entry) => entry.route === null && folded(entry.key) === folded(key));
  return alike.length === 1 ? alike[0] : undefined;
}
