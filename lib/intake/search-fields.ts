// Reads the values by which people look for a record. Whatever is wrong with a field or a value, the record goes on.
import { compileField, hitsOf, type Field, type Subject } from '../document/fields/field';
import { checkField } from '../document/fields/field-syntax';
import { searchTerm } from '../document/values/search-term';
import { textOf } from '../document/values/text';
import { Censor } from '../masking/censor';
import { isSecretField } from '../masking/fields';
import { unlessProblem } from '../model/problems/problem';
import {
  LONGEST_FIELD_NAME,
  MOST_HITS,
  MOST_SEARCH_FIELDS,
  searchFieldsOf,
  type SearchValues,
} from '../model/records/search-values';
import { storable } from '../model/work/ids';

const LONGEST_VALUE = 256;

function located(field: Field, subject: Subject): unknown[] {
  return unlessProblem(() => field.locate(subject)) ?? [];
}

function valuesAt(fields: Field[], subject: Subject): string[] {
  const values = new Set<string>();
  for (const hit of fields.flatMap((field) => hitsOf(located(field, subject)))) {
    const text = textOf(hit)?.trim() ?? '';
    if (text.length <= LONGEST_VALUE && searchTerm(text)) values.add(storable(text));
    if (values.size === MOST_HITS) break;
  }
  return [...values];
}

export class SearchFields {
  /** Entries with the same name make one column, say for a record that comes as JSON or as XML. */
  private readonly byName = new Map<string, Field[]>();

  /** Leaves out the entries that the form marks as wrong. */
  constructor(setting: unknown) {
    for (const { name: given, field } of searchFieldsOf(setting).slice(0, MOST_SEARCH_FIELDS)) {
      if (!field || checkField(field) || isSecretField(field)) continue;
      const name = storable(given.slice(0, LONGEST_FIELD_NAME));
      this.byName.set(name, [...(this.byName.get(name) ?? []), compileField(field)]);
    }
  }

  get names(): string[] {
    return [...this.byName.keys()];
  }

  get isSet(): boolean {
    return this.byName.size > 0;
  }

  /** A wildcard may hit a secret, and a link may hold one. Such a value is left out. */
  read(subject: Subject, secrets: string[]): SearchValues['fields'] {
    const censor = new Censor(() => secrets);
    const hidden = new Set(secrets.map((secret) => secret.trim()));
    const isOpen = (value: string): boolean => !hidden.has(value) && censor.text(value) === value;
    return [...this.byName]
      .map(([name, fields]): [string, string[]] => [name, valuesAt(fields, subject).filter(isOpen)])
      .filter(([, values]) => values.length > 0);
  }
}
