import { CHOICES } from '../../lib/model/config/node-settings';
import { countPortsOnImport } from '../editor/canvas/port-count';
import { propertiesOf, showDefaults } from '../editor/properties';
import { RED } from '../editor/red';
import { intakeValidators } from '../editor/sections/intake';
import { oversightValidators } from '../editor/sections/oversight';
import { SECRETS } from '../editor/sections/secrets';
import { nodeValidator, validChoice, validNumber } from '../editor/validation/validators';
import { offerSavedDraft } from './editor/drafts/draft-offer';
import { saveEdits } from './editor/drafts/saved-draft';
import { executes, text, type DispatchNode } from './editor/node';
import { openPanel, type Panel } from './editor/panel';
import { portLabel, portsOf, routingOf } from './editor/ports';
import { validateAfterDeploys, validateRules } from './editor/validation';
import { watchOutputWiring } from './editor/wiring/canvas-wiring';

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
