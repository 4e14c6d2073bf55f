// The buttons Test and Give consent. Both work on the settings as they are typed, and need no deploy.
import { isBlank, SETTINGS } from '../../../lib/model/config/node-settings';
import { messageOf } from '../../../lib/model/problems/problem';
import { callApi } from '../../editor/api';
import { button, element, icon, inputText, notice } from '../../editor/controls/controls';
import { input, text, type ConnectionNode } from './node';

/** What Node-RED's forms show for a password that stays as it is. */
const UNCHANGED = '__PWRD__';
/** `consent.js` tells it what the sign-in server has answered. A server may cut the popup's tie to its opener. */
const CHANNEL = 'dispatch-consent';

const redirectUri = (): string =>
  new URL('dispatch/consent.html', location.origin + location.pathname.replace(/\/?$/, '/')).href;

function typedCredentials({ credentials }: ConnectionNode): Record<string, string> {
  const typed = ['user', 'secret', 'signingSecret'].map((name): [string, string | undefined] => {
    const value = inputText(input(name));
    return [name, value === UNCHANGED ? (credentials as Record<string, string> | undefined)?.[name] : value];
  });
  return Object.fromEntries(typed.filter(([, value]) => value !== undefined && value !== UNCHANGED)) as Record<
    string,
    string
  >;
}

let channel: BroadcastChannel | undefined;

function answerTo(state: string): Promise<Record<string, string | undefined>> {
  channel?.close();
  const own = (channel = new BroadcastChannel(CHANNEL));
  return new Promise((resolve) =>
    own.addEventListener('message', ({ data }: MessageEvent<Record<string, string>>) => {
      if (data.state !== state) return;
      own.postMessage({ taken: state });
      resolve(data);
    }),
  );
}

/** Returns the function to call when a setting has changed. */
export function showTrials(connection: ConnectionNode, valueOf: (name: string) => unknown): () => void {
  const result = $('#dispatch-connection-result');
  const path = `connections/${encodeURIComponent(connection.id)}` as const;
  const form = (): object => ({
    settings: Object.fromEntries(
      ['name', ...Object.keys(SETTINGS['dispatch-connection'])].map((name) => [name, valueOf(name)]),
    ),
    credentials: typedCredentials(connection),
    ...(connection.z && { flow: connection.z }),
  });
  const said = (name: string, words: string): JQuery =>
    element('div', 'dispatch-notice').append(icon(name), element('span', '', words));
  let latest = 0;
  let tried = '';

  function show(waiting: string, work: () => Promise<JQuery>): void {
    const own = ++latest;
    tried = JSON.stringify(form());
    result.empty().append(said('spinner fa-spin', waiting));
    void work()
      .catch((error: unknown) => notice('error', messageOf(error)))
      .then((shown) => own === latest && result.empty().append(shown));
  }

  async function test(): Promise<JQuery> {
    const { verdict, message } = await callApi(`${path}/test`, form());
    return verdict === 'works'
      ? said('check-circle', message)
      : notice(verdict === 'fails' ? 'error' : 'warning', message);
  }

  async function consent(): Promise<JQuery> {
    // A browser opens a window only at the click itself.
    const popup = window.open('', CHANNEL, 'popup,width=620,height=760');
    if (!popup) return notice('error', text('consent.blocked'));
    const settings = form();
    const { url, state, ticket } = await callApi(`${path}/consent`, { ...settings, redirectUri: redirectUri() }).catch(
      (error: unknown) => {
        popup.close();
        throw error;
      },
    );
    popup.opener = null;
    popup.location.href = url;
    const { code, error, error_description: description } = await answerTo(state);
    if (!code) return notice('error', text('consent.refused', { said: description ?? error ?? '' }));
    const { lasts } = await callApi(`${path}/consent/finish`, { ...settings, ticket, code });
    return lasts ? said('check-circle', text('consent.given')) : notice('warning', text('consent.brief'));
  }

  const consentButton = button('handshake-o', text('consent.give'), () => show(text('consent.waiting'), consent));
  $('#dispatch-connection-buttons').append(
    consentButton,
    button('plug', text('test.label'), () => show(text('test.waiting'), test)),
  );
  const redirect = $('#dispatch-connection-redirect').append(
    `${text('consent.redirect')} `,
    element('code', '', redirectUri()),
  );
  return () => {
    const needsConsent = valueOf('auth') === 'oauth2' && !isBlank(valueOf('authorizeUrl'));
    consentButton.toggle(needsConsent);
    redirect.prop('hidden', !needsConsent);
    if (tried === '' || tried === JSON.stringify(form())) return;
    // The result was about other settings.
    [latest, tried] = [latest + 1, ''];
    result.empty();
  };
}
