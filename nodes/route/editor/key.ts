// The inputs for a route's business key, which is one field or several.
import { keyFields } from '../../../lib/model/node-settings';
import { button, element, explainProblems, iconButton, inputText, textInput } from '../../editor/controls';
import { fieldProperty, withPickList } from '../../editor/field-input';
import type { Validator } from '../../editor/red';
import type { FieldChoice } from '../../editor/samples';
import { textsOf } from '../../editor/texts';
import { fieldProblem, validator } from '../../editor/validators';

const text = textsOf('dispatch-route');

export const validKey: Validator<unknown> = validator((key) => keyFields(key).map(fieldProblem).find(Boolean));

function addFurtherField(value: string, choices: () => FieldChoice[]): JQuery {
  const input = textInput(text('key.further'), value);
  const field = element('div', 'dispatch-key-field').append(input);
  const row = element('div', 'form-row').append(element('span', 'dispatch-muted', text('key.and')), field);
  $('#dispatch-further-keys').append(row);
  withPickList(input, choices);
  field.append(iconButton('remove', text('key.remove'), () => void row.remove()));
  explainProblems(input, fieldProblem);
  return input;
}

export function showKey(key: unknown, choices: () => FieldChoice[]): void {
  const [first = '', ...further] = keyFields(key);
  $('#node-input-key').val(first).trigger('change');
  fieldProperty('key', '$.orderNumber', choices);
  for (const field of further) addFurtherField(field, choices);
  $('#dispatch-add-key').append(
    button('plus', text('key.add'), () => void addFurtherField('', choices).trigger('focus')),
  );
}

/** Call it once, on saving. One field is saved as text, and several as a list. */
export function takeKey(): string | string[] {
  const inputs = $('#node-input-key, #dispatch-further-keys input');
  const fields = keyFields(inputs.toArray().map((input) => inputText($(input))));
  // Node-RED would otherwise save this input's text as the whole property.
  $('#node-input-key').removeAttr('id');
  return fields.length > 1 ? fields : (fields[0] ?? '');
}
