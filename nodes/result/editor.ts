import { REPLY_OUTCOMES } from '../../lib/model/rules';
import { fillSelect, textOf } from '../editor/controls';
import { RED } from '../editor/red';
import { nodeValidator, validChoice } from '../editor/validators';
import { text, type ResultNode } from './editor/node';
import { validateReplyRules } from './editor/validation';
import { replyRulesEditor, type ReplyRulesEditor } from './editor/reply-rules';

const OUTCOMES = ['auto', ...REPLY_OUTCOMES];

let rulesEditor: ReplyRulesEditor | undefined;

RED.nodes.registerType<ResultNode>('dispatch-result', {
  category: 'dispatch',
  color: '#8ab8cd',
  icon: 'dispatch-result.svg',
  align: 'right',
  inputs: 1,
  outputs: 0,
  defaults: {
    name: { value: '' },
    outcome: { value: 'auto', validate: validChoice(OUTCOMES, () => text('outcome.label')) },
    reason: { value: '' },
    replyRules: { value: [], validate: nodeValidator(validateReplyRules) },
  },
  paletteLabel: () => text('label.palette'),
  label() {
    const { name, outcome = 'auto' } = this;
    return name || text(outcome !== 'auto' && OUTCOMES.includes(outcome) ? `outcome.${outcome}` : 'label.palette');
  },
  labelStyle() {
    return this.name ? 'node_label_italic' : '';
  },
  inputLabels: () => text('label.input'),
  oneditprepare() {
    const select = fillSelect($('#node-input-outcome'), OUTCOMES, (choice) => text(`outcome.${choice}`), this.outcome);
    select.on('change', () => {
      const outcome = textOf(select);
      $('#dispatch-outcome-hint').text(OUTCOMES.includes(outcome) ? text(`hint.${outcome}`) : '');
    });
    rulesEditor = replyRulesEditor(this, $('#dispatch-reply-rules'));
  },
  oneditsave() {
    if (rulesEditor?.changed) this.replyRules = rulesEditor.rules;
  },
});
