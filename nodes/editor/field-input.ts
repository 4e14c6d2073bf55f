import { excerpt } from '../../lib/model/problem';
import { element, explainProblems, iconButton, inputText } from './controls';
import type { Completion } from './red';
import type { FieldChoice } from './samples';
import { formText } from './texts';
import { fieldProblem } from './validators';

const MOST_SHOWN = 200;

function completions(choices: FieldChoice[], typed: string): Completion[] {
  const sought = typed.trim().toLowerCase();
  const bare = ({ field }: FieldChoice): string => field.toLowerCase().replace(/^\$\./, '');
  const isExact = (choice: FieldChoice): boolean => bare(choice) === sought.replace(/^\$\./, '');
  // Tab and Enter take the first entry, which must not replace a field that is already complete.
  if (choices.some(isExact)) return [];
  return choices
    .filter(({ field }) => field.toLowerCase().includes(sought))
    .slice(0, MOST_SHOWN)
    .map(({ field, example }) => ({
      value: field,
      label: element('div', 'dispatch-choice').append(
        element('span', 'dispatch-code', field),
        element('span', 'dispatch-muted', excerpt(example, 40)),
      ),
    }));
}

/** Gives a text input a pick list of fields, and returns the box that now holds both. */
export function withPickList(
  input: JQuery,
  choices: () => FieldChoice[],
  titles = { pick: formText('pick'), none: formText('noFields') },
): JQuery {
  const box = element('span', 'dispatch-field').insertBefore(input);
  let showAll = false;
  input.addClass('dispatch-code').attr('spellcheck', 'false');
  // The list sets the value without an event when Tab or Enter takes an entry.
  let before = '';
  input.on('keydown', () => void (before = inputText(input)));
  input.autoComplete({ minLength: 0, search: (typed) => completions(choices(), showAll ? '' : typed) });
  input.on('keydown', () => {
    if (before !== inputText(input)) input.trigger('change');
  });

  const pick = iconButton('caret-down', titles.pick, () => {
    showAll = true;
    input.trigger('focus').trigger('keyup');
    showAll = false;
  });
  const explain = (): void => void pick.attr('title', choices().length ? titles.pick : titles.none);
  pick.attr('tabindex', -1).on('mouseenter', explain);

  return box.append(input, pick);
}

/** Turns the input of a node property into a field input. */
export function fieldProperty(property: string, example: string, choices: () => FieldChoice[]): void {
  const input = $(`#node-input-${property}`).attr('placeholder', formText('example', { example }));
  withPickList(input, choices);
  explainProblems(input, fieldProblem);
}
