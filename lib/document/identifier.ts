import { excerpt, problem, ProblemError, type Problem, type ProblemCode } from '../model/problem';
import { hitsOf, type Field, type Subject } from './field';
import { isRounded } from './json';
import { composed, textOf } from './text';

const MAX_LENGTH = 512;

/** Reads a business key or delivery id. Records that share one count as the same, so a doubtful value is refused. */
export function readIdentifier(field: Field, subject: Subject): string | undefined {
  const refusal = (code: ProblemCode, params?: Problem['params']): ProblemError =>
    new ProblemError(problem('data', code, { field: field.text, ...params }));

  let identifier: string | undefined;
  for (const hit of hitsOf(field.locate(subject))) {
    if (hit === null || hit === undefined) continue;
    if (isRounded(hit)) throw refusal('rounded-number', { value: String(hit) });
    const written = Number.isNaN(hit) ? undefined : textOf(hit);
    if (written === undefined) throw refusal('identifier-not-text');
    const text = composed(written.trim());
    if (text.length > MAX_LENGTH) throw refusal('identifier-too-long', { limit: MAX_LENGTH });
    if (!text || text === identifier) continue;
    if (identifier) throw refusal('several-identifiers', { first: excerpt(identifier, 60), second: excerpt(text, 60) });
    identifier = text;
  }
  return identifier;
}
