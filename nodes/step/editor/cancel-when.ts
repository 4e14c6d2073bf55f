// The conditions on a newer record that end a step's wait.
import type { Rule } from '../../../lib/model/config/rules';
import { conditionsEditor, groupsOf } from '../../editor/controls/conditions-editor';
import type { FieldChoice } from '../../editor/samples';
import { text, type StepNode } from './node';

export const cancelWhenOf = ({ cancelWhen }: Pick<StepNode, 'cancelWhen'>): Rule['when'] =>
  groupsOf(structuredClone(cancelWhen || []));

/** Returns the function that reads the conditions. Untouched ones keep their saved form. */
export function showCancelWhen(step: StepNode, fields: () => FieldChoice[]): () => unknown {
  const place = $('#dispatch-cancel-when');
  const rule = { when: cancelWhenOf(step) };
  let isTouched = false;
  const changed = (): void => {
    isTouched = true;
    place.trigger('change');
  };
  place.append(conditionsEditor(rule, fields, changed, text('cancelWhen.none')));
  return () => (isTouched ? rule.when : step.cancelWhen);
}
