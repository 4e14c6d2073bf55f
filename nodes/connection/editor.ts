import { CHOICES, isBlank, isOneOf, SETTINGS } from '../../lib/model/config/node-settings';
import { fillSelect, inputText } from '../editor/controls/controls';
import { propertiesOf } from '../editor/properties';
import { RED } from '../editor/red';
import { headersOf, showHeaders } from '../editor/sections/headers';
import { explainFindings, finding, type Finding } from '../editor/validation/findings';
import { connectionLabel, text, type ConnectionNode } from './editor/node';
import { needsSecret, validators } from './editor/validation';

const DEFAULTS = SETTINGS['dispatch-connection'];
const input = (name: string): JQuery => $(`#node-config-input-${name}`);

const usesMore = ({ timeout, idempotencyHeader, headers, tls, proxy }: ConnectionNode): boolean =>
  Boolean(idempotencyHeader || tls || proxy || headersOf(headers).length) ||
  (!isBlank(timeout) && Number(timeout) !== DEFAULTS.timeout);

/** A sign-in that the environment chooses may need any of the rows. */
function showSignIn(): void {
  const auth = inputText(input('auth'));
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

function typedFindings(connection: ConnectionNode): Finding[] {
  const lacksSecret = needsSecret(inputText(input('auth'))) && isBlank(inputText(input('secret')));
  const mistakes = ['url', 'auth', 'authHeader', 'idempotencyHeader', 'timeout'].flatMap((name) => {
    const verdict = validators[name]?.call(connection, inputText(input(name)), {}) ?? true;
    return finding(name, verdict !== true && String(verdict));
  });
  return [...mistakes, ...finding('secret', lacksSecret && text('secret.missing'))];
}

let readHeaders: (() => unknown) | undefined;

RED.nodes.registerType<ConnectionNode>('dispatch-connection', {
  category: 'config',
  defaults: {
    ...propertiesOf<ConnectionNode>('dispatch-connection', validators),
    tls: { value: '', type: 'tls-config', required: false },
    proxy: { value: '', type: 'http proxy', required: false },
  },
  credentials: { user: { type: 'text' }, secret: { type: 'password' } },
  label() {
    return connectionLabel(this);
  },
  oneditprepare() {
    fillSelect(input('auth'), CHOICES.auth, (auth) => text(`auth.${auth}`), this.auth).on('change', showSignIn);
    for (const name of ['authHeader', 'timeout'] as const) input(name).attr('placeholder', DEFAULTS[name]);
    readHeaders = showHeaders($('#dispatch-headers'), this.headers);
    $('#dispatch-connection-more').prop('open', usesMore(this));
    showSignIn();
    explainFindings(() => typedFindings(this));
  },
  oneditsave() {
    this.headers = readHeaders?.();
  },
});
