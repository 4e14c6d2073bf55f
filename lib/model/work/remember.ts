// The setting `remember` of a call, step or result node. The editor's forms bundle this file.
import { isJsonObject } from '../objects';

/** Before a field, it has that read in the target's reply and not in the message. */
export const IN_REPLY = 'reply:';

/** `key` and `value` are fields, or texts with placeholders. */
export interface RememberRow {
  table: string;
  key: string;
  value: string;
}

export const isRowList = (saved: unknown): boolean => !saved || (Array.isArray(saved) && saved.every(isJsonObject));

/** Without blank rows. */
export function rememberRows(saved: unknown): RememberRow[] {
  const text = (given: unknown): string => (typeof given === 'string' ? given.trim() : '');
  return (Array.isArray(saved) ? saved.filter(isJsonObject) : [])
    .map(({ table, key, value }) => ({ table: text(table), key: text(key), value: text(value) }))
    .filter(({ table, key, value }) => table || key || value);
}
