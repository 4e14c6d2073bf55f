// The list of headers in the form of a call or connection.
import { isSecretField } from '../../../lib/masking/fields';
import { isJsonObject } from '../../../lib/model/objects';
import { button, element, iconButton, inputText, notice, textInput } from '../controls/controls';
import { withPlaceholderList } from '../controls/field-input';
import type { FieldChoice } from '../samples';
import { textsOf } from '../texts';
import { errorsIn, finding, type Finding } from '../validation/findings';
import { isGiven } from '../validation/validators';

export interface Header {
  name: string;
  value: string;
}

/** What a form allows in values beyond fixed text. */
export interface Placeholders {
  fields?: () => FieldChoice[];
  findings(about: string, template: string): Finding[];
}

const text = textsOf('dispatch-connection');
const AUTOMATIC = /^(?:content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/i;

export const headersOf = (saved: unknown): Header[] =>
  (Array.isArray(saved) ? saved.filter(isJsonObject) : [])
    .map(({ name, value }) => ({ name: String(name ?? '').trim(), value: String(value ?? '').trim() }))
    .filter(({ name, value }) => name || value);

export function headerNameProblem(given: unknown): string | undefined {
  if (!isGiven(given)) return undefined;
  const name = String(given).trim();
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) return text('headers.badName', { name });
  return AUTOMATIC.test(name) ? text('headers.automatic', { name }) : undefined;
}

function findingsIn({ name, value }: Header, placeholders?: Placeholders): Finding[] {
  const fixed = value.replace(/\{\{.*?\}\}/g, '');
  const showsSecret = isGiven(value) && fixed === value && isSecretField(`header:${name}`);
  return [
    ...finding('headers', name ? headerNameProblem(name) : text('headers.noName')),
    ...finding('headers', /[^\t -~\u00a0-\u00ff]/.test(fixed) && text('headers.badValue', { name })),
    ...(placeholders?.findings('headers', value) ?? []),
    ...finding('headers', showsSecret && text('headers.secret'), 'warning'),
  ];
}

export function headerProblems(saved: unknown, placeholders?: Placeholders): string[] {
  if (!isGiven(saved)) return [];
  if (!Array.isArray(saved) || !saved.every(isJsonObject)) return [text('headers.notList')];
  return errorsIn(headersOf(saved).flatMap((header) => findingsIn(header, placeholders)));
}

function headersIn(rows: JQuery): Header[] {
  const inputs = rows.toArray().map((row) => $(row).find('input'));
  return headersOf(inputs.map((pair) => ({ name: inputText(pair.eq(0)), value: inputText(pair.eq(1)) })));
}

function headerRow(header: Header, placeholders?: Placeholders): JQuery {
  const input = (part: keyof Header): JQuery =>
    textInput(text(`headers.${part}`), header[part])
      .attr('placeholder', text(`headers.${part}`))
      .addClass('dispatch-code');
  const value = input('value');
  const complaints = element('div', 'dispatch-hint');
  const remove = iconButton('remove', text('headers.remove'), () => void row.remove());
  const row = element('div', 'dispatch-pair').append(input('name'), value, remove, complaints);
  if (placeholders?.fields) withPlaceholderList(value, placeholders.fields);
  const explain = (): void => {
    const findings = headersIn(row).flatMap((typed) => findingsIn(typed, placeholders));
    complaints.empty().append(findings.map((found) => notice(found.level, found.text)));
  };
  explain();
  return row.on('input change keyup', explain);
}

/** Returns the function that reads the list. One that was not touched keeps its saved form. */
export function showHeaders(place: JQuery, saved: unknown, placeholders?: Placeholders): () => unknown {
  const shown = headersOf(saved);
  const list = element('div').append(shown.map((header) => headerRow(header, placeholders)));
  const add = (): void =>
    void headerRow({ name: '', value: '' }, placeholders).appendTo(list).find('input').first().trigger('focus');
  place.append(list, button('plus', text('headers.add'), add));
  return () => {
    const headers = headersIn(list.children());
    const isUntouched = JSON.stringify(headers) === JSON.stringify(shown);
    return isUntouched && headerProblems(saved).length === 0 ? saved : headers;
  };
}
