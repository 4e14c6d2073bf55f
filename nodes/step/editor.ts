import { SETTINGS } from '../../lib/model/config/node-settings';
import { signalName } from '../editor/canvas/signals';
import { propertiesOf, registerNode } from '../editor/properties';
import { showRemember } from '../editor/remember/rows';
import { validRemember } from '../editor/remember/validation';
import { replyRulesEditor, type ReplyRulesEditor } from '../editor/reply-rules/list';
import { validateReplyRules } from '../editor/reply-rules/validation';
import { keyProblem, takeKey } from '../editor/sections/key-fields';
import { errorsIn, finding } from '../editor/validation/findings';
import { refreshMarkersWithWiring } from '../editor/validation/markers';
import { nodeValidator } from '../editor/validation/validators';
import { durationInWords } from './editor/duration';
import { openForm } from './editor/form';
import { text, waitOf, type StepNode } from './editor/node';
import { feedersOfStep, settingsFindings, wiringFindings } from './editor/validation';

let rulesEditor: ReplyRulesEditor | undefined;
let takeLists: (() => Partial<StepNode>) | undefined;
let takeRemember: (() => unknown) | undefined;

function problemsOf(step: StepNode): string[] {
  const feeders = feedersOfStep(step);
  return errorsIn([
    ...wiringFindings(step, feeders),
    ...settingsFindings(step, feeders),
    ...finding('value', waitOf(step) === 'signal' && keyProblem(step.value)),
  ]);
}

function waitInWords(step: StepNode): string {
  const signal = signalName(step.signal);
  switch (waitOf(step)) {
    case 'time':
      return text('label.time', { duration: durationInWords(step.seconds, SETTINGS['dispatch-step'].seconds) });
    case 'signal':
      return signal ? text('label.signal', { signal }) : text('label.anySignal');
    case 'approval':
      return text('label.approval');
    default:
      return '';
  }
}

registerNode<StepNode>('dispatch-step', {
  outputs: 1,
  defaults: {
    ...propertiesOf<StepNode>('dispatch-step', {
      replyRules: nodeValidator(validateReplyRules),
      remember: validRemember,
    }),
    // It has no input, which the open form would mark by the node's saved settings instead of those being typed.
    outputs: { value: 1, validate: nodeValidator(problemsOf) },
  },
  label() {
    return [this.name, waitInWords(this)].filter(Boolean).join(' · ') || text('label.palette');
  },
  outputLabels: () => text('label.output'),
  oneditprepare() {
    takeLists = openForm(this);
    rulesEditor = replyRulesEditor(this, $('#dispatch-reply-rules'));
    takeRemember = showRemember(this);
  },
  oneditsave() {
    this.value = takeKey('value');
    Object.assign(this, takeLists?.());
    this.remember = takeRemember?.();
    if (rulesEditor?.changed) this.replyRules = rulesEditor.rules;
  },
});

refreshMarkersWithWiring('dispatch-step');
