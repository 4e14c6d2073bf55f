import { propertiesOf } from '../editor/properties';
import { RED } from '../editor/red';
import { headerProblems } from '../editor/sections/headers';
import { lacksSecret } from '../editor/sections/secrets';
import { errorsIn } from '../editor/validation/findings';
import { nodeValidator } from '../editor/validation/validators';
import { openForm } from './editor/form';
import { connectionLabel, text, type ConnectionNode } from './editor/node';
import { findingsOf } from './editor/validation';

function problemsOf(connection: ConnectionNode): string[] {
  const findings = findingsOf(
    (name) => Reflect.get(connection, name),
    (names) => lacksSecret(connection, names),
  );
  return [...errorsIn(findings), ...headerProblems(connection.headers)];
}

let takeSettings: (() => Partial<ConnectionNode>) | undefined;

RED.nodes.registerType<ConnectionNode>('dispatch-connection', {
  category: 'config',
  defaults: {
    // The headers have no input, which the open form would mark by the saved settings instead of those being typed.
    ...propertiesOf<ConnectionNode>('dispatch-connection', { headers: nodeValidator(problemsOf) }),
    tls: { value: '', type: 'tls-config', required: false },
    proxy: { value: '', type: 'http proxy', required: false },
  },
  credentials: { user: { type: 'text' }, secret: { type: 'password' }, signingSecret: { type: 'password' } },
  paletteLabel: () => text('label'),
  label() {
    return connectionLabel(this);
  },
  oneditprepare() {
    takeSettings = openForm(this);
  },
  oneditsave() {
    Object.assign(this, takeSettings?.());
  },
});
