// Text with placeholders, such as `/orders/{{id}}`. Each is a field, as in rules.
import { compileField, hitsOf, type Field, type Subject } from '../document/fields/field';
import { splitPlaceholders } from '../document/fields/placeholders';
import { textOf } from '../document/values/text';
import { problem, ProblemError } from '../model/problems/problem';

export class Template {
  /** One more than there are fields. */
  readonly texts: string[];
  private readonly fields: Field[];

  /** Throws if a placeholder is malformed. */
  constructor(text: string) {
    const { texts, fields } = splitPlaceholders(text);
    this.texts = texts;
    this.fields = fields.map(compileField);
  }

  /** Throws unless each field has one value. `node` is named in the cause. */
  fill(
    subject: () => Subject,
    node: string,
    escape: (value: string, field: string, index: number) => string = String,
  ): string {
    let text = this.texts[0] ?? '';
    for (const [index, { locate, text: field }] of this.fields.entries()) {
      const hits = hitsOf(locate(subject())).filter((hit) => hit !== null && hit !== '');
      if (hits.length === 0) throw new ProblemError(problem('data', 'placeholder-empty', { node, field }));
      const value = hits.length === 1 ? textOf(hits[0]) : undefined;
      if (value === undefined) throw new ProblemError(problem('data', 'placeholder-not-one', { node, field }));
      if (value.trim() === '') throw new ProblemError(problem('data', 'placeholder-empty', { node, field }));
      text += escape(value, field, index) + this.texts[index + 1];
    }
    return text;
  }
}
