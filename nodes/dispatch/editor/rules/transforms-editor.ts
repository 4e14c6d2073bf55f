// The transforms in a rule's details.
import { TRANSFORM_TARGETS, type Rule, type Transform } from '../../../../lib/model/config/rules';
import { tryParseJson } from '../../../../lib/model/objects';
import { valueText } from '../../../editor/controls/conditions-editor';
import { button, element, fillSelect, iconButton, inputText, textInput } from '../../../editor/controls/controls';
import { withPickList } from '../../../editor/controls/field-input';
import type { FieldChoice } from '../../../editor/samples';
import { text } from '../node';

type Target = Transform['target'];

const isNamed = (target: Target): boolean => target === 'child' || target === 'property' || target === 'msg';

function originsFor(target: Target): string[] {
  if (target === 'root') return ['field', 'nothing'];
  if (target === 'child') return ['field'];
  return isNamed(target) ? ['field', 'text', 'json'] : ['field', 'text'];
}

function originOf({ target, source, value }: Transform): string {
  if (source) return 'field';
  if (value === undefined) return target === 'root' && source === undefined ? 'nothing' : 'field';
  return typeof value === 'string' ? 'text' : 'json';
}

function line(transform: Transform, fields: () => FieldChoice[], changed: () => void): JQuery {
  const label = (choice: string): string => text(`transform.${choice}`);
  const target = element('select').attr('aria-label', label('target'));
  const name = textInput(label('name'), transform.name).attr('placeholder', label('name'));
  const origin = element('select', 'dispatch-origin').attr('aria-label', label('from'));
  const source = textInput(text('details.field'), transform.source).attr('placeholder', text('details.field'));
  const sourceBox = withPickList(source, fields);
  const value = textInput(text('details.value'), valueText(transform.value)).attr('placeholder', text('details.value'));

  const offer = (chosen: string): void => {
    const origins = originsFor(transform.target);
    const from = inputText(fillSelect(origin, origins, label, origins.includes(chosen) ? chosen : 'field'));
    const notJson = from === 'json' && tryParseJson(inputText(value)) === undefined;
    name.prop('hidden', !isNamed(transform.target));
    sourceBox.prop('hidden', from !== 'field');
    value.prop('hidden', from !== 'text' && from !== 'json');
    value.toggleClass('input-error', notJson).attr('title', notJson ? label('notJson') : null);
  };
  const read = (): void => {
    transform.target = inputText(target) as Target;
    offer(inputText(origin));
    const from = inputText(origin);
    const parsed = from === 'json' ? tryParseJson(inputText(value)) : undefined;
    delete transform.name;
    delete transform.source;
    delete transform.value;
    if (isNamed(transform.target) && inputText(name).trim()) transform.name = inputText(name).trim();
    if (from === 'field') transform.source = inputText(source).trim();
    else if (from !== 'nothing') transform.value = parsed === undefined ? inputText(value) : parsed;
    changed();
  };

  fillSelect(target, TRANSFORM_TARGETS, label, transform.target);
  offer(originOf(transform));
  return element('div', 'dispatch-line dispatch-transform')
    .append(target, name, origin, sourceBox, value)
    .on('input change', read);
}

/** Changes `rule.transforms` in place, and calls `changed` after each change. */
export function transformsEditor(rule: Rule, fields: () => FieldChoice[], changed: () => void): JQuery {
  const editor = element('div', 'dispatch-conditions');

  const replace = (transforms: Transform[]): void => {
    if (transforms.length) rule.transforms = transforms;
    else delete rule.transforms;
    draw();
    changed();
  };

  function draw(): void {
    const transforms = rule.transforms ?? [];
    const target = transforms.length ? 'property' : 'root';
    editor.empty().append(
      transforms.map((transform, index) =>
        line(transform, fields, changed)
          .attr('data-place', index)
          .append(iconButton('times', text('transform.remove'), () => replace(transforms.toSpliced(index, 1)))),
      ),
      button('plus', text('transform.add'), () => replace([...transforms, { target, source: '' }])),
    );
  }

  draw();
  return editor;
}
