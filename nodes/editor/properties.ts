import { SETTINGS, type ConfiguredType } from '../../lib/model/node-settings';
import type { Property, Validator } from './red';

/** The `defaults` of a node type: its name, and each of its settings with the validator given for it. */
export function propertiesOf<Node>(
  type: ConfiguredType,
  validators: Record<string, Validator<Node>>,
): Record<string, Property<Node>> {
  const settings = Object.entries({ name: '', ...SETTINGS[type] });
  return Object.fromEntries(
    settings.map(([name, value]) => [name, { value, ...(validators[name] && { validate: validators[name] }) }]),
  );
}

/** A number that is left blank takes its default, so the open form shows that in its place. */
export function showDefaults(type: ConfiguredType): void {
  for (const [name, value] of Object.entries(SETTINGS[type])) {
    if (typeof value === 'number') $(`#node-input-${name}`).attr('placeholder', value);
  }
}
