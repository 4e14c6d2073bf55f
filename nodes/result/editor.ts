import { CHOICES, isOneOf } from '../../lib/model/node-settings';
import { fillSelect, inputText } from '../editor/controls';
import { propertiesOf, showDefaults } from '../editor/properties';
import { RED } from '../editor/red';
import { nodeValidator, validChoice } from '../editor/validators';
import { text, type ResultNode } from './editor/node';
import { replyRulesEditor, type ReplyRulesEditor } from './editor/reply-rules';
import { validateReplyRules } from './editor/validation';

let rulesEditor: ReplyRulesEditor | undefined;

RED.nodes.registerType<ResultNode>('dispatch-result', {
  category: 'dispatch',
  color: '#8ab8cd',
  icon: 'dispatch-result.svg',
  align: 'right',
  inputs: 1,
  outputs: 0,
  defaults: {
    ...propertiesOf<ResultNode>('dispatch-result', {
      outcome: validChoice(CHOICES.outcome, () => text('outcome.label')),
      replyRules: nodeValidator(validateReplyRules),
    }),
  },
  paletteLabel: () => text('label.palette'),
  label() {
    const { name, outcome = CHOICES.outcome[0] } = this;
    return (
      name || text(outcome !== 'auto' && isOneOf(CHOICES.outcome, outcome) ? `outcome.${outcome}` : 'label.palette')
    );
  },
  labelStyle() {
    return this.name ? 'node_label_italic' : '';
  },
  inputLabels: () => text('label.input'),
  oneditprepare() {
    showDefaults('dispatch-result');
    const select = fillSelect(
      $('#node-input-outcome'),
      CHOICES.outcome,
      (choice) => text(`outcome.${choice}`),
      this.outcome,
    );
    select.on('change', () => {
      const outcome = inputText(select);
      $('#dispatch-outcome-hint').text(isOneOf(CHOICES.outcome, outcome) ? text(`hint.${outcome}`) : '');
    });
    rulesEditor = replyRulesEditor(this, $('#dispatch-reply-rules'));
  },
  oneditsave() {
    if (rulesEditor?.changed) this.replyRules = rulesEditor.rules;
  },
});
