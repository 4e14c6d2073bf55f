// Tables map keys to values: payment codes, article numbers, a target's id for each customer.
import { excerpt, problem, type Problem } from '../problems/problem';

export const LONGEST_TABLE_NAME = 100;
/** As long as a business key may be. */
export const LONGEST_KEY = 512;
export const LONGEST_VALUE = 4000;
/** How many entries one commit changes. */
export const ENTRIES_PER_COMMIT = 250;

export interface EntryName {
  table: string;
  key: string;
}

/** A table has this row from its first change on. */
export interface TableState {
  /** Its name. */
  id: string;
  size: number;
  /** The number of its last change. */
  revision: number;
  changedAt: number;
}

export interface Entry {
  tableName: string;
  key: string;
  value: string;
  /** Both from `entryTerm`. */
  keyTerm: string;
  valueTerm: string;
  /** The route that has remembered it, or '' outside any. Null if a person has entered its key. */
  route: string | null;
  /** The number of its last change. */
  revision: number;
  changedAt: number;
  changedBy: string | null;
}

export const ENTRY_SOURCES = ['entered', 'imported', 'remembered'] as const;

/** One line of a table's trail. A null `before` is a new entry, and a null `value` a deletion. */
export interface EntryChange extends Pick<Entry, 'tableName' | 'key' | 'keyTerm' | 'revision' | 'changedAt'> {
  changedBy: string | null;
  before: string | null;
  value: string | null;
  source: (typeof ENTRY_SOURCES)[number];
  /** The operation that has remembered it. */
  operation: number | null;
  note: string | null;
}

export interface EntryEdit {
  key: string;
  /** Null deletes the entry. */
  value: string | null;
  /** The one that the editor has seen, or null if they have seen no entry. Without it, any entry is overwritten. */
  revision?: number | null;
}

export interface EditCounts {
  added: number;
  changed: number;
  deleted: number;
  unchanged: number;
}

/** An operation cannot go on without this entry. */
export interface Lack extends Pick<Entry, 'tableName' | 'key' | 'keyTerm'> {
  operation: number;
  route: string;
}

/** In the result of an attempt that has missed entries. */
export interface MissingEntries {
  entries: EntryName[];
  /** For how many milliseconds the record waits for them before it becomes a case. */
  waitLimit?: number;
}

/** The `signal` in the `WaitEntry` of an operation that lacks entries. A real one has a line break. */
export const ENTRY_SIGNAL = 'entry';

export const isTableName = (name: string): boolean =>
  name !== '' && name.length <= LONGEST_TABLE_NAME && !/\p{Cc}/u.test(name);

export const idOfEntry = ({ table, key }: EntryName): string => `${table}\n${key}`;

/** For an editor who has not seen the entry as it is now. */
export function overwriteRefusal(table: string, key: string, present: Entry | undefined): Problem {
  const user = present?.changedBy;
  return problem('data', 'entry-changed', { table, key: excerpt(key) }, [
    present ? problem('data', 'entry-is-now', { value: excerpt(present.value) }) : problem('data', 'entry-is-deleted'),
    ...(user ? [problem('data', 'entry-changed-by', { user })] : []),
  ]);
}
