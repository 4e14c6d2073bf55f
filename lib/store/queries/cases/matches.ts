// What it means that a case has a text. The database holds a cause as a code with parameters, and a record with its secrets.
import { caseNumberIn, numberIn, searchTerm } from '../../../document/values/search-term';
import { folded } from '../../../document/values/text';
import { ownPartOf } from '../../../masking/own-part';
import { mayHaveTerm, searchableTexts } from '../../../masking/searchable';
import type { Case } from '../../../model/cases/cases';
import { describe, type Language } from '../../../model/problems/problem';
import type { StoredRecord } from '../../../model/records/record';
import { allValues, searchValuesOf } from '../../../model/records/search-values';
import { decode, hasTaggedValues } from '../../encoding';
import type { Sought } from '../../text-index/candidates';
import { numberText } from '../../text-index/texts';

/** A case must have each that is given. */
export interface CaseTexts {
  /** Any text in the record, key or cause, a whole search value, or a number as `#437`. */
  search?: string;
  /** An error code, or words of the cause. */
  words?: string;
  /** Those, part of a key, or an id. */
  q?: string;
  language: Language;
  /** Those of whoever searches, unless they see all routes. */
  teams?: readonly string[];
}

export function causeMatches({ code, detail }: Case, words: string, language: Language): boolean {
  const sentences = [...new Set([language, 'en-US'] as const)].map((spoken) => describe(detail.problem, spoken));
  return code === words || sentences.some((sentence) => folded(sentence).includes(folded(words)));
}

const idIn = (q: string): number | undefined => (/^#?\d+$/.test(q) ? Number(q.replace('#', '')) : undefined);

export function matchesQuery(item: Case, q: string, language: Language): boolean {
  return (
    item.id === idIn(q) ||
    item.id === caseNumberIn(q) ||
    item.operation === idIn(q) ||
    folded(item.key ?? '').includes(folded(q)) ||
    causeMatches(item, q, language)
  );
}

/** Whether it has the term outside its record. */
export function isNamed(item: Case, term: string, language: Language): boolean {
  if (item.id === caseNumberIn(term)) return true;
  const number = numberIn(term);
  if (item.id === number || item.operation === number || searchTerm(item.key ?? '').includes(term)) return true;
  if (allValues(searchValuesOf(item)).some((value) => searchTerm(value) === term)) return true;
  // The numbers in a cause are statuses, positions and other operations, which nobody means by a bare number.
  return /[\p{L}%€$£]/u.test(term) && searchTerm(describe(item.detail.problem, language)).includes(term);
}

/** Returns the test of an encoded record. */
export function recordTest(term: string, teams: CaseTexts['teams']): (record: string) => boolean {
  const mayHave = mayHaveTerm(term);
  return (record) => {
    if (!hasTaggedValues(record) && !mayHave(record)) return false;
    for (const text of searchableTexts(ownPartOf(decode<StoredRecord>(record), teams)))
      if (searchTerm(text).includes(term)) return true;
    return false;
  };
}

const numbered = (id: number | undefined): Sought => (id === undefined ? [] : [['causes', numberText(id)]]);

/** What the text index has of every case that matches. */
export function soughtBy({ search, q, words = '' }: CaseTexts): Sought {
  if (search !== undefined) {
    const term = searchTerm(search);
    return [['causes', term], ['records', term], ...numbered(numberIn(term) ?? caseNumberIn(term))];
  }
  if (q !== undefined) return [['causes', folded(q)], ...numbered(idIn(q) ?? caseNumberIn(q))];
  return [['causes', folded(words)]];
}
