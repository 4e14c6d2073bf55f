// The form in which a search and what it looks for are compared, however either was typed or pasted.
import { storable } from '../../model/work/ids';
import { composed, folded } from './text';

const PLAIN = /^[ -~]*$/;
const UNSEEN = /[\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]+/gu;
/** Mail and office programs put these in the place of a hyphen and of straight quotation marks. */
const DASH = /[\u2010-\u2015\u2212]/g;
const APOSTROPHE = /[\u2018-\u201b]/g;
const QUOTE = /[\u201c-\u201f]/g;
/** Full-width letters and digits, and ligatures from a PDF. */
const COMPATIBLE = /[\ufb00-\ufb06\uff01-\uff9d]+/g;

/** In capitals, and without spaces or anything invisible. Stored terms depend on it, so a change needs a migration. */
export function searchTerm(text: string): string {
  if (PLAIN.test(text)) return text.replaceAll(' ', '').toUpperCase();
  const plain = storable(text)
    .replace(UNSEEN, '')
    .replace(COMPATIBLE, (part) => part.normalize('NFKC'))
    .replace(DASH, '-')
    .replace(APOSTROPHE, "'")
    .replace(QUOTE, '"');
  return folded(composed(plain));
}

/** The usual ways to write a key with this term: in one letter case, and as one field or several. */
export function keySpellings(term: string): string[] {
  return [...new Set([term, term.replaceAll('/', ' / ')].flatMap((key) => [key, key.toLowerCase()]))];
}

/** Returns nothing for a key in a usual spelling, which the index on keys finds at no further cost. */
export function termOfUnusualKey(key: string): string | undefined {
  const term = searchTerm(key);
  return term === key || keySpellings(term).includes(key) ? undefined : term;
}

/** The number of an operation or case, which is written as `#437`. */
export function numberIn(term: string): number | undefined {
  return /^#\d{1,15}$/.test(term) ? Number(term.slice(1)) : undefined;
}

/** The number of a case as the screens write it: `C-437`. */
export function caseNumberIn(term: string): number | undefined {
  return /^c-\d{1,15}$/i.test(term) ? Number(term.slice(2)) : undefined;
}
