// The list of search fields in the Intake section: a column's name, and the field that fills it.
import { isSecretField } from '../../../lib/masking/fields';
import { isJsonObject } from '../../../lib/model/objects';
import {
  LONGEST_FIELD_NAME,
  MOST_SEARCH_FIELDS,
  searchFieldsOf,
  type SearchField,
} from '../../../lib/model/records/search-values';
import { button, element, iconButton, inputText, notice, textInput } from '../controls/controls';
import { withPickList } from '../controls/field-input';
import type { Validator } from '../red';
import type { FieldChoice } from '../samples';
import { formText } from '../texts';
import { fieldProblem, validator } from '../validation/validators';

function entryProblem({ field }: SearchField): string | undefined {
  if (!field) return formText('searchFieldMissing');
  return fieldProblem(field) ?? (isSecretField(field) ? formText('searchFieldSecret') : undefined);
}

export const validSearchFields: Validator<unknown> = validator((given) => {
  if (!Array.isArray(given) || !given.every(isJsonObject)) return formText('notSearchFields');
  const entries = searchFieldsOf(given);
  if (entries.length > MOST_SEARCH_FIELDS) return formText('searchFieldsTooMany', { most: MOST_SEARCH_FIELDS });
  return entries.map(entryProblem).find(Boolean);
});

function entriesIn(rows: JQuery): SearchField[] {
  const typed = rows.toArray().map((row) => {
    const inputs = $(row).find('input');
    return { name: inputText(inputs.eq(0)), field: inputText(inputs.eq(1)) };
  });
  return searchFieldsOf(typed);
}

/** The list's labels, which differ where its entries are no columns. */
type Labels = Record<'name' | 'add' | 'remove', string>;

const columnLabels = (): Labels => ({
  name: formText('searchFieldName'),
  add: formText('searchFieldAdd'),
  remove: formText('searchFieldRemove'),
});

function entryRow(entry: SearchField, choices: () => FieldChoice[], labels: Labels, removed: () => void): JQuery {
  const input = (label: string, value: string): JQuery => textInput(label, value).attr('placeholder', label);
  const name = input(labels.name, entry.name).attr('maxlength', LONGEST_FIELD_NAME);
  const field = input(formText('searchFieldField'), entry.field);
  const complaint = element('div', 'dispatch-hint');
  const remove = iconButton('remove', labels.remove, () => {
    row.remove();
    removed();
  });
  const row = element('div', 'dispatch-pair').append(name, field, remove, complaint);
  withPickList(field, choices);
  const explain = (): void => {
    const problem = entriesIn(row).map(entryProblem).find(Boolean);
    complaint.empty();
    if (problem) complaint.append(notice('error', problem));
  };
  field.on('input change keyup', explain);
  explain();
  return row;
}

/** Returns the function that reads the list. One that was not touched keeps its saved form. */
export function showSearchFields(
  place: JQuery,
  saved: unknown,
  choices: () => FieldChoice[],
  labels = columnLabels(),
): () => unknown {
  const list = element('div');
  const limit = (): void => void add.prop('disabled', list.children().length >= MOST_SEARCH_FIELDS);
  const add = button('plus', labels.add, () => {
    entryRow({ name: '', field: '' }, choices, labels, limit).appendTo(list).find('input').first().trigger('focus');
    limit();
  });
  const shown = searchFieldsOf(saved);
  place.append(list.append(shown.map((entry) => entryRow(entry, choices, labels, limit))), add);
  limit();
  return () => {
    const entries = entriesIn(list.children());
    const isUntouched = JSON.stringify(entries) === JSON.stringify(shown);
    return isUntouched && validSearchFields.call(undefined, saved, {}) === true ? saved : entries;
  };
}
