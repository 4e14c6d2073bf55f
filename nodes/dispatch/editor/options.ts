// The Options tab, and the choice of what happens when no rule matches.
import { CHOICES, isOneOf, SETTINGS } from '../../../lib/model/config/node-settings';
import { fillSelect, inputText } from '../../editor/controls/controls';
import { showIntake, type IntakeSection } from '../../editor/sections/intake';
import { showOversight } from '../../editor/sections/oversight';
import { executes, isCatchAll, ruleLabel, text, type Options } from './node';
import { onAnyChange, type PanelState } from './state';

function whyUnused(state: PanelState): string {
  if (state.options.get().mode === 'lookup') return text('otherwise.lookup');
  const rules = state.rules.get();
  const index = rules.findIndex(isCatchAll);
  return rules[index] ? text('otherwise.unreachable', { rule: ruleLabel(rules[index], index) }) : '';
}

export function showOptions(state: PanelState): IntakeSection {
  const { node } = state;
  const mode = fillSelect($('#node-input-mode'), CHOICES.mode, (choice) => text(`options.${choice}`), node.mode);
  fillSelect($('#node-input-match'), CHOICES.match, (choice) => text(`options.${choice}`), node.match);
  const noMatch = fillSelect(
    $('#node-input-noMatch'),
    CHOICES.noMatch,
    (choice) => text(`otherwise.${choice}`),
    node.noMatch,
  );
  const section = $('#dispatch-intake');
  const intake = showIntake(section, node, () => state.fields);
  const oversight = $('#dispatch-oversight');
  showOversight(oversight, node);
  // Looked up once: the form is out of the document while the JSON editor reports a change.
  const inputs = ['name', ...Object.keys(SETTINGS.dispatch)].map((name) => ({ name, input: $(`#node-input-${name}`) }));
  const otherwiseNote = $('#dispatch-otherwise-note');
  const modeHint = $('#dispatch-mode-hint');

  const refresh = (): void => {
    const why = whyUnused(state);
    noMatch.prop('disabled', Boolean(why));
    otherwiseNote.text(why);
    modeHint.text(isOneOf(CHOICES.mode, inputText(mode)) ? text(`options.${inputText(mode)}Hint`) : '');
    section.prop('hidden', !executes(state.options.get()));
    oversight.prop('hidden', state.options.get().mode === 'lookup');
  };
  $('#dispatch-tab-options')
    .add(noMatch)
    .add('#node-input-name')
    .on('change', () => {
      const typed = inputs.filter(({ input }) => input.length > 0).map(({ name, input }) => [name, inputText(input)]);
      state.options.set({ ...(Object.fromEntries(typed) as Options), ...intake.read() });
    });
  onAnyChange([state.rules, state.options], refresh);
  refresh();
  return intake;
}
