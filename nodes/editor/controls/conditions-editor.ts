// The conditions of a dispatch's rule or a reply rule. Those joined by AND share a box.
import { OPERATORS, type Condition, type Operator, type Rule } from '../../../lib/model/config/rules';
import { isJsonObject, tryParseJson } from '../../../lib/model/objects';
import './conditions.css';
import type { FieldChoice } from '../samples';
import { textsOf } from '../texts';
import { button, element, fillSelect, iconButton, inputText, jsonInput, textInput } from './controls';
import { withPickList } from './field-input';
import { readValues, writeValues } from './value-list';

const text = textsOf('dispatch');

/** A field of more characters gets a line of its own. */
const LONG_FIELD = 28;
const TEXT_OPERATORS: Operator[] = ['eq', 'neq', 'contains', 'startsWith', 'endsWith', 'in', 'regex'];

export const takesValue = (op: string): boolean => !['empty', 'notEmpty', 'exists', 'notExists'].includes(op);

export const operatorInWords = (op: string): string =>
  OPERATORS.some((known) => known === op) ? text(`operator.${op}`) : op;

/** What is malformed becomes a blank condition, which the form flags. It must never turn into a catch-all. */
export function groupsOf(when: unknown): Condition[][] {
  const listed: unknown[] = [when ?? []].flat();
  const groups: unknown[][] = listed.every(Array.isArray) ? listed : [listed.flat()];
  if (groups.length === 1 && !groups[0]?.length) return [];
  return groups.map((group) =>
    (group.length ? group : [{}]).map((condition) => ({
      field: '',
      op: 'eq',
      ...(isJsonObject(condition) && condition),
    })),
  );
}

export const valueText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? '');

/** Keeps as much of the value as the new operator can use. */
function changeOperator(condition: Condition, op: Operator): void {
  const values: unknown[] = condition.op === 'schema' ? [] : [condition.value ?? []].flat();
  condition.op = op;
  if (!TEXT_OPERATORS.includes(op)) delete condition.ignoreCase;
  if (!takesValue(op)) delete condition.value;
  else if (op === 'schema') condition.value = { type: 'object' };
  else if (op === 'in') condition.value = values.filter((value) => value !== '');
  else condition.value = values[0] ?? '';
}

function showValue(place: JQuery, condition: Condition, changed: () => void): void {
  const { op, value } = condition;
  const follow = (input: JQuery, read: (typed: string) => unknown, event = 'input'): JQuery =>
    input.on(event, () => {
      condition.value = read(inputText(input));
      changed();
    });
  place.empty();
  if (op === 'in') {
    const lines = element('textarea').val(writeValues([value ?? []].flat().map(valueText)));
    lines.attr({ rows: 3, placeholder: text('details.valuesHint'), 'aria-label': text('details.values') });
    place.append(follow(lines, readValues));
  } else if (op === 'schema') {
    const input = textInput(text('details.value'), valueText(value)).appendTo(place);
    jsonInput(input, (typed) => tryParseJson(typed) !== undefined);
    follow(input, (typed) => tryParseJson(typed) ?? typed, 'change');
  } else if (takesValue(op)) {
    const input = textInput(text('details.value'), valueText(value)).attr('placeholder', text('details.value'));
    place.append(follow(input, (typed) => typed));
  }
  if (!TEXT_OPERATORS.includes(op)) return;
  const anyCase = iconButton('font', text('details.ignoreCase'), () => {
    if (condition.ignoreCase) delete condition.ignoreCase;
    else condition.ignoreCase = true;
    anyCase.attr('aria-pressed', String(Boolean(condition.ignoreCase)));
    changed();
  });
  place.append(
    anyCase
      .text('a=A')
      .addClass('dispatch-any-case')
      .attr('aria-pressed', String(Boolean(condition.ignoreCase))),
  );
}

/** Changes `rule.when` in place, and calls `changed` after each change. */
export function conditionsEditor(
  rule: Pick<Rule, 'when'>,
  fields: () => FieldChoice[],
  changed: () => void,
  withoutAny = text('details.catchAll'),
): JQuery {
  const editor = element('div', 'dispatch-conditions');

  const regroup = (when: Condition[][], focus: string): void => {
    rule.when = when.filter((group) => group.length);
    draw();
    changed();
    editor.find(focus).last().trigger('focus');
  };

  const line = (condition: Condition, place: string): JQuery => {
    const field = textInput(text('details.field'), condition.field).attr('placeholder', text('details.field'));
    const operator = element('select').attr('aria-label', text('details.operator'));
    const value = element('span', 'dispatch-line');
    field.on('input change', () => {
      condition.field = inputText(field).trim();
      changed();
    });
    fillSelect(operator, OPERATORS, operatorInWords, condition.op).on('change', () => {
      changeOperator(condition, inputText(operator) as Operator);
      showValue(value, condition, changed);
      changed();
    });
    const remove = iconButton('times', text('details.removeCondition'), () =>
      regroup(
        rule.when.map((group) => group.filter((other) => other !== condition)),
        '.dispatch-add',
      ),
    );
    showValue(value, condition, changed);
    const row = element('div', 'dispatch-condition');
    const fit = (): void => void row.toggleClass('dispatch-long-field', String(condition.field).length > LONG_FIELD);
    field.on('input change', fit);
    fit();
    return row.attr('data-place', place).append(withPickList(field, fields), operator, value, remove);
  };

  /** The button before a condition. AND splits its group there, and OR merges the group with the one before. */
  const join = (group: number, index: number): JQuery => {
    const own = rule.when[group] ?? [];
    const position = rule.when.slice(0, group).flat().length + index;
    const switched = (): Condition[][] =>
      index
        ? rule.when.toSpliced(group, 1, own.slice(0, index), own.slice(index))
        : rule.when.toSpliced(group - 1, 2, rule.when.slice(group - 1, group + 1).flat());
    return element(
      'button',
      'red-ui-button red-ui-button-small dispatch-join',
      text(index ? 'details.and' : 'details.or'),
    )
      .attr({ type: 'button', title: text('details.join'), 'data-join': position })
      .on('click', () => regroup(switched(), `[data-join=${position}]`));
  };

  const add = (): void => {
    const last: Condition[] = [...(rule.when.at(-1) ?? []), { field: '', op: 'eq', value: '' }];
    regroup([...rule.when.slice(0, -1), last], '.dispatch-field input');
  };

  function draw(): void {
    editor.empty();
    rule.when.forEach((conditions, group) => {
      const box = element('div', 'dispatch-group');
      conditions.forEach((condition, index) => {
        if (index) box.append(join(group, index));
        box.append(line(condition, `${group}-${index}`));
      });
      editor.append(group ? join(group, 0) : [], box);
    });
    if (!rule.when.length) editor.append(element('div', 'dispatch-muted', withoutAny));
    editor.append(button('plus', text('details.addCondition'), add).addClass('dispatch-add'));
  }

  draw();
  return editor;
}
