// The connection's open form.
import { listedOrigins } from '../../../lib/model/config/call-settings';
import { CHOICES, isBlank, isOneOf, SETTINGS } from '../../../lib/model/config/node-settings';
import { fillSelect, inputText } from '../../editor/controls/controls';
import { headersOf, showHeaders } from '../../editor/sections/headers';
import { explainFindings } from '../../editor/validation/findings';
import { isFromEnvironment } from '../../editor/validation/validators';
import './form.css';
import { hasManyOrigins, input, text, type ConnectionNode } from './node';
import { showTrials } from './trials';
import { findingsOf } from './validation';

const DEFAULTS = SETTINGS['dispatch-connection'];
const typed = (name: string): string => inputText(input(name));

/** A folded section opens if anything in it is set. */
function unfold(connection: ConnectionNode): void {
  const isSet = (
    name: 'timeout' | 'concurrency' | 'rate' | 'probe' | 'sign' | 'idempotencyHeader' | 'tls' | 'proxy',
  ): boolean => !isBlank(connection[name]) && String(connection[name]) !== String(DEFAULTS[name]);
  const sections = {
    limits: isSet('concurrency') || isSet('rate') || isSet('probe'),
    signing: isSet('sign') || connection.csrf === true,
    more:
      isSet('timeout') ||
      isSet('idempotencyHeader') ||
      isSet('tls') ||
      isSet('proxy') ||
      headersOf(connection.headers).length > 0,
  };
  for (const [name, isUsed] of Object.entries(sections)) $(`#dispatch-connection-${name}`).prop('open', isUsed);
}

/** A choice that the environment makes may need any of its rows. */
function showNeededRows(): void {
  const show = (field: JQuery, isNeeded: boolean): JQuery => field.closest('.form-row').prop('hidden', !isNeeded);
  const mayBe = (name: 'auth' | 'sign', ...choices: string[]): boolean =>
    choices.includes(typed(name)) || !isOneOf(CHOICES[name], typed(name));
  const auth = typed('auth');
  show($('#dispatch-origins'), hasManyOrigins(typed('url')));
  show(input('authHeader'), mayBe('auth', 'header'));
  for (const name of ['tokenUrl', 'scope', 'clientAuth', 'authorizeUrl']) show(input(name), mayBe('auth', 'oauth2'));
  show(input('user'), mayBe('auth', 'basic', 'oauth2'))
    .find('label span')
    .text(text(auth === 'oauth2' ? 'user.oauth2' : 'user.label'));
  show(input('secret'), auth !== 'none')
    .find('label span')
    .text(text(`secret.${isOneOf(CHOICES.auth, auth) && auth !== 'none' ? auth : 'other'}`));
  show(input('signingSecret'), typed('sign') !== 'none');
  for (const name of ['hmacHeader', 'hmacAlgorithm']) show(input(name), mayBe('sign', 'hmac'));
}

/** Returns the function that takes, on saving, the settings that Node-RED does not read from an input itself. */
export function openForm(connection: ConnectionNode): () => Partial<ConnectionNode> {
  for (const name of ['auth', 'clientAuth', 'sign'] as const)
    fillSelect(input(name), CHOICES[name], (choice) => text(`${name}.${choice}`), connection[name]);
  fillSelect(
    input('hmacAlgorithm'),
    CHOICES.hmacAlgorithm,
    (name) => name.replace('sha', 'SHA-'),
    connection.hmacAlgorithm,
  );
  for (const name of ['authHeader', 'timeout', 'concurrency', 'probe', 'hmacHeader'] as const)
    input(name).attr('placeholder', DEFAULTS[name]);
  const origins = $('#dispatch-origins').val(listedOrigins(connection.origins).join('\n'));
  const readHeaders = showHeaders($('#dispatch-headers'), connection.headers);
  unfold(connection);

  const readOrigins = (given = inputText(origins).trim()): unknown =>
    isFromEnvironment(given) ? given : listedOrigins(given);
  const take = (): Partial<ConnectionNode> => ({ headers: readHeaders(), origins: readOrigins() });
  function valueOf(name: string): unknown {
    if (name === 'csrf') return input(name).prop('checked');
    if (name === 'headers' || name === 'origins') return take()[name];
    // Node-RED's own entry for no configuration.
    return typed(name) === '_ADD_' ? '' : typed(name);
  }
  const refreshTrials = showTrials(connection, valueOf);
  explainFindings(() => {
    showNeededRows();
    refreshTrials();
    return findingsOf(valueOf, (names) => names.map(typed).every(isBlank));
  });
  return take;
}
