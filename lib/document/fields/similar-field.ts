// Finds the field that a person probably meant, where a message has nothing at the one they gave.
import { folded } from '../values/text';
import type { Field, Subject } from './field';
import { parseField, type FieldSyntax } from './field-syntax';
import { listFields } from './outline';

/** What cannot be seen, or looks like a space without being one. */
const HIDDEN = /(?! )[\p{Cf}\p{Cc}\p{Z}]/gu;

function lastName(syntax: FieldSyntax): string {
  if (syntax.form === 'header') return syntax.name;
  if (syntax.form === 'search') return syntax.attribute ?? syntax.levels.at(-1)?.name ?? '';
  const keys = syntax.steps.flatMap((step) => (step.kind === 'keys' ? step.keys : []));
  return keys.findLast((key) => typeof key === 'string') ?? '';
}

const bare = (name: string): string => folded(name).replace(/[^\p{L}\p{N}]/gu, '');

/** Whether one letter added, left out or changed, or two swapped, make the difference. */
export function isOneSlipAway(a: string, b: string): boolean {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const restMatches = (skipA: number, skipB: number): boolean => a.slice(at + skipA) === b.slice(at + skipB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && restMatches(2, 2);
  return a.length > 3 && (restMatches(1, 1) || restMatches(1, 0) || restMatches(0, 1) || swapped);
}

function codePoint(char: string): string {
  return `<U+${(char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}>`;
}

/** Shows a field's hidden characters, and spaces at either end of a quoted name, by their code points. */
export const visible = (text: string): string =>
  text.replace(HIDDEN, codePoint).replace(/(?<=\[['"]) | (?=['"]\])/g, codePoint);

/** The message's field whose name is the same as that of `field`, or nearly. */
export function similarField(field: Field, { document, headers }: Subject): string | undefined {
  const wanted = bare(lastName(field.syntax));
  const candidates = [
    ...listFields(document).map((found) => ({ field: found.field, name: lastName(parseField(found.field)) })),
    ...Object.keys(headers).map((name) => ({ field: `header:${name}`, name })),
  ];
  const similar =
    candidates.find(({ name }) => bare(name) === wanted) ??
    candidates.find(({ name }) => isOneSlipAway(wanted, bare(name)));
  return similar?.field;
}
