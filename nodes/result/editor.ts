import { fillSelect, textOf } from '../flow/editor/controls';
import { RED, type CanvasNode } from '../flow/editor/red';
import { textsOf } from '../flow/editor/texts';
import { validChoice } from '../flow/editor/validators';

interface ResultNode extends CanvasNode {
  outcome?: string;
}

const OUTCOMES = ['auto', 'completed', 'skipped', 'retry', 'clarify', 'failed'];
const text = textsOf('dispatch-result');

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
  },
});
