// Makes an operation findable by its own search values, and by those of the operations that it has come from.
import { searchTerm, termOfUnusualKey } from '../document/search-term';
import {
  allValues,
  findingValues,
  MOST_SEARCH_FIELDS,
  searchValuesOf,
  type SearchValues,
} from '../model/search-values';
import type { Operation } from '../model/work';
import type { Ledger } from '../store/ledger';
import { searchTerms, storedTerm } from '../store/search-terms';

/** A long chain of routes or edits must not pile up values. The nearest are kept. */
const MOST_FIELDS = 3 * MOST_SEARCH_FIELDS;
const MOST_OTHERS = 1000;

/** An own field is shown in the place of an inherited one of its name, whose values stay findable. */
export function mergeSearchValues(own: SearchValues | undefined, inherited: string | null = null): string | null {
  if (!own) return inherited;
  if (!inherited) return JSON.stringify(own);
  const earlier = searchValuesOf({ searchValues: inherited });
  const fields = [...new Map([...earlier.fields, ...own.fields])].slice(-MOST_FIELDS);
  const shown = new Set(allValues({ fields, others: [] }));
  const others = [...new Set([...own.others, ...allValues(earlier)])].filter((value) => !shown.has(value));
  return JSON.stringify({ fields, others: others.slice(0, MOST_OTHERS) } satisfies SearchValues);
}

/** A message that a Join has made of several operations is found by what finds any of them. */
export async function valuesOfBatch(ledger: Ledger, ids: number[], inherited?: string | null): Promise<string | null> {
  await ledger.loadOperations(ids);
  const others = ids.flatMap((id) => ledger.operations.peek(id) ?? []).flatMap(findingValues);
  return mergeSearchValues(others.length > 0 ? { fields: [], others: [...new Set(others)] } : undefined, inherited);
}

/** Call it for a new operation, and when its key has changed. */
export function indexSearchValues(ledger: Ledger, operation: Operation): void {
  const { id, key, searchValues } = operation;
  const terms = searchValues ? allValues(searchValuesOf(operation)).map(searchTerm) : [];
  for (const term of [...terms, key && termOfUnusualKey(key)]) {
    if (term) ledger.table(searchTerms).put({ term: storedTerm(term), operation: id });
  }
}
