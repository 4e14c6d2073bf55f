const assert = require('node:assert/strict');
const { editorSuite, eventually, onTab, tab } = require('../../support/browser/editor');
const { CLIENT, startOAuth } = require('../../support/servers/oauth');

const node = (id, type, to = [], more = {}) => ({ id, type, wires: [[to].flat()], ...more });
const flows = [
  tab('shop'),
  ...onTab('shop', [
    node('in', 'http in', 'Orders', { url: '/orders', method: 'post' }),
    node('Orders', 'dispatch-route', 'post'),
    node('post', 'dispatch-call', [], { path: '/orders' }),
  ]),
];

describe('the editor: a connection’s sign-in', () => {
  const suite = editorSuite();
  let oauth;
  before(
    async () =>
      (oauth = await startOAuth({ redirectUris: [`${suite.red.url}/dispatch/consent.html`], lifetime: 3600 })),
  );
  after(() => oauth?.close());

  const field = ({ page }, label) =>
    page
      .locator('.red-ui-tray')
      .last()
      .getByLabel(new RegExp(`^\\s*${label}$`));
  const press = ({ page }, name) => page.locator('.red-ui-tray').getByRole('button', { name }).click();
  const says = ({ page }, text) => page.locator('#dispatch-connection-result').getByText(text).waitFor();

  it('is given by consent and tried by Test, before any deploy', async () => {
    const editor = await suite.show(flows);
    const { page } = editor;
    const { url, tokenUrl, authorizeUrl, scope } = oauth.consentSettings;
    await editor.open('post');
    await editor.addConfig('Connection');
    await field(editor, 'URL').fill(url);
    await field(editor, 'Sign-in').selectOption('oauth2');
    await field(editor, 'Token URL').fill(tokenUrl);
    await field(editor, 'Client ID').fill(CLIENT.user);
    await field(editor, 'Client secret').fill('mistyped');
    await press(editor, 'Test');
    await says(editor, /client id or secret is wrong/);
    await field(editor, 'Client secret').fill(CLIENT.secret);
    await field(editor, 'Scope').fill(scope);
    await field(editor, 'Consent URL').fill(authorizeUrl);
    await page.getByText(`${suite.red.url}/dispatch/consent.html`).waitFor();
    await press(editor, 'Test');
    await says(editor, /Nobody has given consent yet/);

    const [popup] = await Promise.all([page.context().waitForEvent('page'), press(editor, 'Give consent')]);
    await popup.getByRole('button', { name: 'Agree' }).click();
    await says(editor, /^Consent is given\./);
    await press(editor, 'Test');
    await says(editor, /status 200/);
    await editor.closeConfig();
    await editor.close();
    await editor.deploy();
    await oauth.revokeAccessToken();
    await suite.red.post('/orders', { id: 1 });
    await eventually(async () => (await suite.red.get('operations')).items.map(({ status }) => status), ['completed']);
    assert.deepEqual(
      oauth.granted.map(({ type }) => type),
      ['authorization_code', 'refresh_token'],
    );
    const exported = JSON.stringify(await editor.flows());
    for (const secret of [CLIENT.secret, ...oauth.granted.map(({ refresh_token: token }) => token)])
      assert.ok(!exported.includes(secret));
  });

  it('asks for the allowed origins where the URL comes from the record', async () => {
    const editor = await suite.show(flows);
    const notices = () => editor.page.locator('.red-ui-tray').last().locator('.dispatch-notice').allTextContents();
    await editor.open('post');
    await editor.addConfig('Connection');
    await field(editor, 'URL').fill('{{partner.url}}');
    await eventually(notices, ['List the origins that a record may name.']);
    await field(editor, 'Allowed origins').fill('*.example.com\n\n https://a.example:8443/ ');
    await eventually(notices, []);
    await editor.closeConfig();
    await editor.close();
    const saved = (await editor.flows()).find(({ type }) => type === 'dispatch-connection');
    assert.deepEqual(saved.origins, ['*.example.com', 'https://a.example:8443/']);
  });
});
