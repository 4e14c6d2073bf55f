import { SETTINGS, type TypeWithSettings } from '../../lib/model/config/node-settings';
import type { NodeType } from '../../lib/model/config/node-types';
import { explainProblems } from './controls/controls';
import { RED, type CanvasNode, type NodeDefinition, type Property, type Validator } from './red';
import { textsOf } from './texts';

/** The `defaults` of a node type: its name, and each of its settings with the validator given for it. */
export function propertiesOf<Node>(
  type: TypeWithSettings,
  validators: Record<string, Validator<Node>>,
): Record<string, Property<Node>> {
  const settings = Object.entries({ name: '', ...SETTINGS[type] });
  return Object.fromEntries(
    settings.map(([name, value]) => [name, { value, ...(validators[name] && { validate: validators[name] }) }]),
  );
}

/** Says under a setting's input what its validator has against the typed value. */
export function explainSetting(type: string, name: string): void {
  const validate = RED.nodes.getType(type)?.defaults[name]?.validate;
  explainProblems($(`#node-input-${name}`), (typed) => {
    const verdict = validate?.call(undefined, typed, {}) ?? true;
    return verdict === true ? undefined : String(verdict);
  });
}

/** Explains mistakes in the open form's numbers and choices. A blank number takes its default, so that is shown. */
export function showDefaults(type: TypeWithSettings): void {
  for (const [name, value] of Object.entries(SETTINGS[type])) {
    const input = $(`.form-row #node-input-${name}`);
    if (typeof value === 'number') input.attr('placeholder', value);
    if (input.is('select, .dispatch-amount > input')) explainSetting(type, name);
  }
}

/** Registers a node type with the look that all of this package's share, unless its definition has another. */
export function registerNode<Node extends CanvasNode>(
  type: NodeType,
  definition: Partial<NodeDefinition<Node>> & Pick<NodeDefinition<Node>, 'outputs' | 'defaults'>,
): void {
  const text = textsOf(type);
  RED.nodes.registerType<Node>(type, {
    category: 'dispatch',
    color: '#8ab8cd',
    icon: `${type}.svg`,
    inputs: 1,
    paletteLabel: () => text('label.palette'),
    label() {
      return this.name || text('label.palette');
    },
    labelStyle() {
      return this.name ? 'node_label_italic' : '';
    },
    inputLabels: () => text('label.input'),
    ...definition,
  });
}
