import { CHOICES, isOneOf, SETTINGS } from '../../../lib/model/config/node-settings';
import { offerSignalNames } from '../../editor/canvas/signals';
import { fillSelect, inputText } from '../../editor/controls/controls';
import { lastRecordFields } from '../../editor/samples';
import { showKey, typedKey } from '../../editor/sections/key-fields';
import { showSearchFields } from '../../editor/sections/search-fields';
import { explainFindings } from '../../editor/validation/findings';
import { showCancelWhen } from './cancel-when';
import { showDuration } from './duration';
import { text, type StepNode } from './node';
import { feedersOfStep, settingsFindings, wiringFindings } from './validation';

const typed = (property: string): string => inputText($(`#node-input-${property}`));

/** A wait that the environment chooses may need any of the fields. */
function showFieldsFor(wait: string): void {
  const isKnown = isOneOf(CHOICES.wait, wait);
  $('#dispatch-wait-hint').text(isKnown ? text(`hint.${wait}`) : '');
  for (const section of $('.dispatch-form [data-wait]'))
    section.hidden = isKnown && !section.dataset.wait?.split(' ').includes(wait);
}

/** Returns the function that reads the settings which have no input of their own. */
export function openForm(step: StepNode): () => Partial<StepNode> {
  const feeders = feedersOfStep(step);
  const wiring = wiringFindings(step, feeders);
  const select = fillSelect($('#node-input-wait'), CHOICES.wait, (wait) => text(`wait.${wait}`), step.wait);
  select.on('change', () => showFieldsFor(typed('wait')));
  showFieldsFor(typed('wait'));
  showDuration('seconds', SETTINGS['dispatch-step'].seconds);
  showDuration('waitLimit', SETTINGS['dispatch-step'].waitLimit);
  offerSignalNames(step);
  showKey('value', step.value, lastRecordFields(feeders[0]?.id));
  const takeCancelWhen = showCancelWhen(step, lastRecordFields(feeders[0]?.id));
  const labels = { name: text('show.name'), add: text('show.add'), remove: text('show.remove') };
  const takeShow = showSearchFields($('#dispatch-show'), step.show, lastRecordFields(feeders[0]?.id), labels);
  const take = (): Partial<StepNode> => ({ show: takeShow(), cancelWhen: takeCancelWhen() });
  explainFindings(() => {
    const settings = Object.fromEntries(['wait', 'seconds', 'signal', 'waitLimit'].map((name) => [name, typed(name)]));
    return [...wiring, ...settingsFindings({ ...step, ...settings, ...take(), value: typedKey('value') }, feeders)];
  });
  return take;
}
