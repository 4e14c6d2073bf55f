import { CHOICES } from '../../lib/model/node-settings';
import { intakeValidators } from '../editor/intake';
import { oversightValidators } from '../editor/oversight';
import { countPortsOnImport } from '../editor/port-count';
import { propertiesOf, showDefaults } from '../editor/properties';
import { RED } from '../editor/red';
import { SECRETS } from '../editor/secrets';
import { nodeValidator, validChoice, validNumber } from '../editor/validators';
import { watchOutputWiring } from './editor/canvas-wiring';
import { offerSavedDraft } from './editor/draft-offer';
import { executes, text, type DispatchNode } from './editor/node';
import { openPanel, type Panel } from './editor/panel';
import { portLabel, portsOf, routingOf } from './editor/ports';
import { saveEdits } from './editor/saved-draft';
import { validateAfterDeploys, validateRules } from './editor/validation';

let panel: Panel | undefined;

RED.nodes.registerType<DispatchNode>('dispatch', {
  category: 'dispatch',
  color: '#8ab8cd',
  icon: 'dispatch.svg',
  inputs: 1,
  outputs: countPortsOnImport<DispatchNode>('dispatch', (node) => portsOf(routingOf(node)).length),
  defaults: {
    ...propertiesOf<DispatchNode>('dispatch', {
      noMatch: validChoice(CHOICES.noMatch, () => text('otherwise.label')),
      match: validChoice(CHOICES.match, () => text('options.match')),
      mode: validChoice(CHOICES.mode, () => text('options.mode')),
      timeout: validNumber('notPositive', () => text('options.timeout')),
      ...intakeValidators,
      ...oversightValidators,
    }),
    rules: { value: [], validate: nodeValidator(validateRules) },
    testMessage: { value: '' },
    testHeaders: { value: '' },
    testProperties: { value: '' },
    tests: { value: [] },
    outputs: { value: 1 },
  },
  credentials: SECRETS,
  paletteLabel: () => text('label.palette'),
  label() {
    return this.name || text(executes(this) ? 'label.palette' : `label.${this.mode}`);
  },
  labelStyle() {
    return this.name ? 'node_label_italic' : '';
  },
  inputLabels: () => text('label.input'),
  outputLabels(port) {
    return portLabel(portsOf(routingOf(this))[port]);
  },
  oneditprepare() {
    showDefaults('dispatch');
    panel = openPanel(this);
  },
  oneditresize: ({ height }) => panel?.resize(height),
  oneditsave() {
    const history = panel?.save() ?? [];
    panel = undefined;
    return { changed: history.length > 0, history };
  },
  oneditcancel: () => void (panel = undefined),
});

validateAfterDeploys();
watchOutputWiring();
saveEdits();
offerSavedDraft();
