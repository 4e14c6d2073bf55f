// Finds the words of a cause that only repeat its record, such as a customer's name.
import type { Problem } from '../problems/problem';

const MOST_WORDS = 60;
const MOST_LOOKS = 20;
const LETTER = /[\p{L}\p{N}]/u;
/** The name of the field whose value the text ends in, as JSON or XML. */
const FIELD = /([\p{L}_-]+)(?:\\?":\s*\[?\\?"|=\\?"|(?:\s[^<>]*)?>)[^"<>]*$/u;
const OF_A_CODE = /(?:code|type|kind|method|gateway|payment|carrier|currency|country|unit|art|typ|währung|land)$/i;
const OF_A_PERSON = /(?:name|login|user|mail|customer|company|kunde|firma)$/i;

export const wordsOf = (text: string): string[] => text.split(/[\s"'“”„‘’,;:=()[\]{}]+|[.!?]+(?=\s|$)/).filter(Boolean);

/** Where the word stands in the record's values: the field, and whether it is all of the value. */
function* placesOf(word: string, record: string): Iterable<{ field: string; isWhole: boolean }> {
  for (let looks = 0, at = record.indexOf(word); at >= 0 && looks < MOST_LOOKS; looks++) {
    const before = record.charAt(at - 1);
    const after = record.slice(at + word.length, at + word.length + 3).replace('\\"', '"');
    const isFieldName = after.startsWith('":') || /^[</:]$/.test(before) || /^[>=]/.test(after);
    if (!isFieldName && !LETTER.test(before + after.charAt(0))) {
      const field = FIELD.exec(record.slice(Math.max(0, at - 120), at))?.[1] ?? '';
      yield { field, isWhole: /^[">]$/.test(before) && /^["<]/.test(after) };
    }
    at = record.indexOf(word, at + 1);
  }
}

/** A name or an id varies between records with one cause. A code, such as a payment method, is the cause. */
function varies(word: string, record: string, isFirst: boolean): boolean {
  const places = [...placesOf(word, record)];
  if (!/\d/.test(word) && places.some(({ field, isWhole }) => isWhole && OF_A_CODE.test(field))) return false;
  // A sentence's first word has a capital in any case.
  const mayBeName = /^\p{Lu}|\d/u.test(word);
  return places.some(({ field, isWhole }) => (OF_A_PERSON.test(field) ? isWhole || mayBeName : mayBeName && !isFirst));
}

/** Looks only at what others have said. */
export function recordWordsIn({ params, because = [] }: Problem, record: string): string[] {
  const said = params?.text ?? params?.message ?? params?.reason ?? '';
  const own = wordsOf(String(said)).slice(0, MOST_WORDS);
  return [
    ...own.filter((word, index) => varies(word, record, index === 0)),
    ...because.flatMap((cause) => recordWordsIn(cause, record)),
  ];
}
