// Rows of a form that several nodes share, and that is therefore built in code.
import { formText } from '../texts';
import { element, icon } from './controls';

export function row(property: string, iconName: string, control: JQuery, hint = ''): JQuery {
  const label = element('label').attr('for', control.attr('id') ?? '');
  label.append(icon(iconName), ` `, element('span', '', formText(property)));
  return element('div', 'form-row').append(label, control, element('div', 'dispatch-hint', hint));
}

export const input = (id: string, value = ''): JQuery => element('input').attr({ id, type: 'text' }).val(value);
