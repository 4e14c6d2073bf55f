// Search terms and UUID keys as the migrations know them. A change to the product's own needs a migration of its own.
import { hash } from 'node:crypto';

const UUID = /^(?:\{|(?:urn:)?uuid:)?[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\}?$/i;

export const fold = (key: string): string =>
  key
    .split(' / ')
    .map((part) => (UUID.test(part) ? part.toLowerCase() : part))
    .join(' / ');

const composed = (text: string): string => (/\p{M}{31}/u.test(text) ? text : text.normalize());

export function searchTerm(text: string): string {
  const plain = text
    .toWellFormed()
    .replaceAll('\0', '\u2400')
    .replace(/[\s\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]+/gu, '')
    .replace(/[\ufb00-\ufb06\uff01-\uff9d]+/g, (part) => part.normalize('NFKC'))
    .replace(/[\u2010-\u2015\u2212]/g, '-')
    .replace(/[\u2018-\u201b]/g, "'")
    .replace(/[\u201c-\u201f]/g, '"');
  return composed(composed(plain).toLowerCase().toUpperCase());
}

export const stored = (term: string): string => (term.length <= 100 ? term : ` ${hash('sha256', term, 'base64url')}`);

/** A key in a usual spelling needs none. */
export function termOfKey(key: string): string | undefined {
  const term = searchTerm(key);
  const isUsual = [term, term.replaceAll('/', ' / ')].some((each) => key === each || key === each.toLowerCase());
  return isUsual || term === '' ? undefined : stored(term);
}
