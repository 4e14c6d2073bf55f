// Which whole values a record holds, whatever its format.
import type { StoredRecord } from '../../model/records/record';
import { searchTerm } from './search-term';

/** What ends a value in XML, and in the other kinds of text. */
const SEPARATORS = [/[<>"]/, /[<>",;:+'\t\r\n]/];

/** As search terms. */
export function valuesHeldBy({ payload, properties, headers }: StoredRecord): Set<string> {
  const terms = new Set<string>();
  const values: unknown[] = [payload, properties, headers];
  for (const value of values) {
    if (typeof value === 'string') {
      const parts = SEPARATORS.flatMap((separator) => (separator.test(value) ? value.split(separator) : []));
      for (const text of [value, ...parts]) terms.add(searchTerm(text));
    } else if (typeof value === 'number') terms.add(searchTerm(String(value)));
    else if (typeof value === 'object' && value && !ArrayBuffer.isView(value)) {
      for (const each of Object.values(value)) values.push(each);
    }
  }
  return terms;
}
