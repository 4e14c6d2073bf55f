import { CHOICES, isBlank, isOneOf, SETTINGS } from '../../lib/model/config/node-settings';
import { fillSelect, inputText } from '../editor/controls/controls';
import { propertiesOf } from '../editor/properties';
import { RED } from '../editor/red';
import { headerProblems, headersOf, showHeaders } from '../editor/sections/headers';
import { lacksSecret } from '../editor/sections/secrets';
import { errorsIn, explainFindings } from '../editor/validation/findings';
import { nodeValidator } from '../editor/validation/validators';
import { connectionLabel, text, type ConnectionNode } from './editor/node';
import { findingsOf } from './editor/validation';

const DEFAULTS = SETTINGS['dispatch-connection'];
const input = (name: string): JQuery => $(`#node-config-input-${name}`);
const typed = (name: string): string => inputText(input(name));

const usesMore = ({ timeout, idempotencyHeader, headers, tls, proxy }: ConnectionNode): boolean =>
  Boolean(idempotencyHeader || tls || proxy || headersOf(headers).length) ||
  (!isBlank(timeout) && Number(timeout) !== DEFAULTS.timeout);

/** A sign-in that the environment chooses may need any of the rows. */
function showSignIn(): void {
  const auth = typed('auth');
  const isKnown = isOneOf(CHOICES.auth, auth);
  const show = (name: string, isNeeded: boolean): JQuery =>
    input(name)
      .closest('.form-row')
      .prop('hidden', isKnown && !isNeeded);
  show('authHeader', auth === 'header');
  show('user', auth === 'basic');
  show('secret', auth !== 'none')
    .find('label span')
    .text(text(`secret.${isKnown && auth !== 'none' ? auth : 'other'}`));
}

function problemsOf(connection: ConnectionNode): string[] {
  const findings = findingsOf(
    (name) => Reflect.get(connection, name),
    (names) => lacksSecret(connection, names),
  );
  return [...errorsIn(findings), ...headerProblems(connection.headers)];
}

let readHeaders: (() => unknown) | undefined;

RED.nodes.registerType<ConnectionNode>('dispatch-connection', {
  category: 'config',
  defaults: {
    // The headers have no input, which the open form would mark by the saved settings instead of those being typed.
    ...propertiesOf<ConnectionNode>('dispatch-connection', { headers: nodeValidator(problemsOf) }),
    tls: { value: '', type: 'tls-config', required: false },
    proxy: { value: '', type: 'http proxy', required: false },
  },
  credentials: { user: { type: 'text' }, secret: { type: 'password' } },
  paletteLabel: () => text('label'),
  label() {
    return connectionLabel(this);
  },
  oneditprepare() {
    fillSelect(input('auth'), CHOICES.auth, (auth) => text(`auth.${auth}`), this.auth).on('change', showSignIn);
    for (const name of ['authHeader', 'timeout'] as const) input(name).attr('placeholder', DEFAULTS[name]);
    readHeaders = showHeaders($('#dispatch-headers'), this.headers);
    $('#dispatch-connection-more').prop('open', usesMore(this));
    showSignIn();
    explainFindings(() => findingsOf(typed, (names) => names.map(typed).every(isBlank)));
  },
  oneditsave() {
    this.headers = readHeaders?.();
  },
});
