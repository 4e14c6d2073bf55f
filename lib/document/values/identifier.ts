import { isJsonObject } from '../../model/objects';
import { excerpt, problem, ProblemError, type Problem, type ProblemCode } from '../../model/problems/problem';
import { hitsOf, type Field, type Subject } from '../fields/field';
import { isRounded } from './decimal';
import { composed, textOf } from './text';

const MAX_LENGTH = 512;
const PADDING = /[\s\p{Cf}\p{Cc}]/u;
const BOOLEAN = /^(?:true|false)$/i;

/** What programs, spreadsheets and templates write where they have no value. Every record may have the same. */
const PLACEHOLDER = new RegExp(
  `^(?:${[
    'null|Null|NULL|\\(null\\)|<nil>|nil|None|undefined|NaN|-?Infinity|Invalid Date',
    '\\[object \\w+\\]|\\{\\}|\\[\\]|""|\'\'',
    '[nN]/[aA]|#(?:N/A|NV|REF!|VALUE!|WERT!|BEZUG!|NAME\\?)',
    '\\$?\\{\\{?[^{}]*\\}\\}|\\$\\{[^{}]*\\}',
    '\\{?0{8}-0{4}-0{4}-0{4}-0{12}\\}?',
    '[-–—?]+',
  ].join('|')})$`,
);

/** What a spreadsheet leaves of a long number, or of a formula that has failed. */
const SPOILT = /^(?:-?\d(?:[.,]\d+)?E\+\d+|#(?:N\/A|NV|[A-Z/0]{3,8}[!?]|#{2,}))$/;

export const isSpoilt = (text: string): boolean => SPOILT.test(text);
export const isPlaceholder = (text: string): boolean => PLACEHOLDER.test(text);

/** Also removes what cannot be seen, such as a zero-width space that was copied with a number. */
export function trimmed(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && PADDING.test(text.charAt(start))) start++;
  while (start < end && PADDING.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

function writtenAs(hit: unknown): string | undefined {
  if (hit instanceof Date && Number.isNaN(hit.getTime())) return String(hit);
  const isEmpty = isJsonObject(hit) && !(hit instanceof Date) && Object.keys(hit).length === 0;
  return isEmpty ? '{}' : textOf(hit);
}

export interface Identifier {
  value?: string;
  /** What the field holds in place of a value. */
  placeholder?: string;
}

/**
 * Reads a business key or delivery id. Records that share one count as the same, so a doubtful value is refused. True
 * and false identify nothing, except as one of several fields.
 */
export function readIdentifier(field: Field, subject: Subject, oneOfSeveral = false): Identifier {
  const refusal = (code: ProblemCode, params?: Problem['params']): ProblemError =>
    new ProblemError(problem('data', code, { field: field.text, ...params }));

  const found: Identifier = {};
  for (const hit of hitsOf(field.locate(subject))) {
    if (hit === null || hit === undefined) continue;
    if (isRounded(hit) && Number.isFinite(hit)) throw refusal('rounded-number', { value: String(hit) });
    const written = writtenAs(hit);
    if (written === undefined) throw refusal('identifier-not-text');
    const text = composed(trimmed(written));
    if (text.length > MAX_LENGTH) throw refusal('identifier-too-long', { limit: MAX_LENGTH });
    if (!text || text === found.value) continue;
    if (isPlaceholder(text) || (!oneOfSeveral && BOOLEAN.test(text))) found.placeholder = text;
    else if (isSpoilt(text)) throw refusal('identifier-spoilt', { value: excerpt(text, 60) });
    else if (found.value === undefined) found.value = text;
    else throw refusal('several-identifiers', { first: excerpt(found.value, 60), second: excerpt(text, 60) });
  }
  return found;
}
