// Finds the words of a cause that only repeat its record, such as a customer's name.
import type { Problem } from '../problems/problem';

const MOST_WORDS = 60;
const MOST_LOOKS = 20;
const LETTER = /[\p{L}\p{N}]/u;

export const wordsOf = (text: string): string[] => text.split(/[\s"'“”„‘’,;:=()[\]{}]+|[.!?]+(?=\s|$)/).filter(Boolean);

/** Whether the word is a whole value of the record or, if it could be a name or an id, a word in one. */
function isInValue(word: string, record: string): boolean {
  const mayBeName = /^\p{Lu}|\d/u.test(word);
  for (let looks = 0, at = record.indexOf(word); at >= 0 && looks < MOST_LOOKS; looks++) {
    const before = record.charAt(at - 1);
    const after = record.slice(at + word.length, at + word.length + 2);
    const isFieldName = after === '":' || /^[</:]$/.test(before) || /^[>=]/.test(after);
    const isWhole = /^[">]$/.test(before) && /^["<]/.test(after);
    if (!isFieldName && (isWhole || (mayBeName && !LETTER.test(before + after.charAt(0))))) return true;
    at = record.indexOf(word, at + 1);
  }
  return false;
}

/** Looks only at what others have said, and not at its first word, which has a capital in any case. */
export function recordWordsIn({ params, because = [] }: Problem, record: string): string[] {
  const said = params?.text ?? params?.message ?? params?.reason ?? '';
  const own = wordsOf(String(said)).slice(1, MOST_WORDS);
  return [
    ...own.filter((word) => isInValue(word, record)),
    ...because.flatMap((cause) => recordWordsIn(cause, record)),
  ];
}
