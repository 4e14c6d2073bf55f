// OAuth 2 against a real server whose refresh tokens rotate.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { numbered } = require('../../support/flows/connection-flows');
const { httpIn, node, route, tab } = require('../../support/flows/flows');
const { routeAt, startInstances, stopInstances } = require('../../support/node-red/instances');
const { CLIENT, startOAuth } = require('../../support/servers/oauth');
const { emptySchema } = require('../../support/store/postgres');
const { until } = require('../../support/wait');

const redirectUri = 'http://127.0.0.1:1880/dispatch/consent.html';

describe('OAuth 2', () => {
  let oauth, instances, schema, sent;
  beforeEach(async () => {
    oauth = await startOAuth({ redirectUris: [redirectUri], lifetime: 3600 });
    sent = 0;
  });
  afterEach(async () => {
    await stopInstances(instances);
    await schema?.remove();
    schema = instances = undefined;
    oauth.close();
  });

  async function start(settings, count = 1, more = {}) {
    instances = await startInstances(schema?.location ?? '', Array(count).fill([]));
    const flows = tab(
      httpIn('/in', 'orders'),
      route('orders', 'post', { each: '$[*]', ...more }),
      node('post', 'dispatch-call', { connection: 'erp', path: '/orders' }),
      { id: 'erp', type: 'dispatch-connection', name: 'ERP', ...settings, credentials: CLIENT },
    );
    for (const instance of instances) await instance.deploy(flows);
    return instances;
  }
  async function consent(red) {
    const { url, ticket } = (await red.api('POST', 'connections/erp/consent', { redirectUri })).body;
    assert.deepEqual(
      (await red.api('POST', 'connections/erp/consent/finish', { ticket, code: await oauth.agree(url) })).body,
      { lasts: true },
    );
  }
  async function send(red, count) {
    sent += count;
    assert.equal((await red.post('/in', numbered(count))).status, 202);
  }
  const completed = (red) =>
    until(async () => (await routeAt(red, 'orders')).counts.completed === sent, `${sent} orders`);
  const outage = (red) => until(async () => (await red.get('connections')).items[0].outage);
  const granted = (type) => oauth.granted.filter((each) => each.type === type).length;

  it('renews client credentials before they expire, and after a revocation', async () => {
    oauth.lifetime = 2;
    const [red] = await start(oauth.settings);
    while (granted('client_credentials') < 3) await Promise.all([send(red, 2), sleep(100)]);
    await completed(red);
    await oauth.revokeAccessToken();
    await send(red, 20);
    await completed(red);
    assert.deepEqual([oauth.errors, oauth.erp.calls.filter(({ status }) => status === 200).length], [[], sent]);
  });

  it('waits for consent, keeps it through a crash, stores no token in clear, and asks again when it is revoked', async () => {
    const [red] = await start(oauth.consentSettings);
    await send(red, 5);
    assert.match((await outage(red)).cause, /Nobody has given consent yet/);
    await consent(red);
    await completed(red);
    await red.kill();
    await red.launch();
    await oauth.revokeAccessToken();
    await send(red, 5);
    await completed(red);
    assert.equal(granted('refresh_token'), 1);
    const files = fs.globSync('**/*.{db,sqlite}*', {
      cwd: red.userDir,
      exclude: (name) => /node_modules|core-nodes/.test(name),
    });
    const stored = files.map((file) => fs.readFileSync(path.join(red.userDir, file), 'latin1')).join() + red.log;
    assert.match(stored, /"sealed":"/);
    for (const { access_token: access, refresh_token: refresh } of oauth.granted)
      assert.ok(!stored.includes(access) && !stored.includes(refresh));

    await oauth.revokeConsent();
    await send(red, 30);
    assert.match((await outage(red)).cause, /consent has expired or was revoked/);
    await consent(red);
    await completed(red);
    assert.equal((await red.get('cases')).items.length, 0);
  });

  it('goes on after a kill before the server has seen the refresh, and asks for consent after one that has lost its answer', async () => {
    const [red] = await start(oauth.consentSettings, 1, { concurrency: 1 });
    await consent(red);
    async function killAt(moment) {
      await oauth.revokeAccessToken();
      oauth[moment] = async () => {
        oauth[moment] = undefined;
        await sleep(100);
        await red.kill();
        await new Promise(() => undefined);
      };
      await send(red, 5);
      await until(() => !red.running);
      await red.launch();
    }
    await killAt('beforeToken');
    await completed(red);
    assert.deepEqual(oauth.errors, []);
    await killAt('afterToken');
    assert.match((await outage(red)).cause, /Give consent/);
    await consent(red);
    await completed(red);
  });

  it('rotates with two instances, of which only one refreshes at a time', async function () {
    schema = await emptySchema(this);
    oauth.lifetime = 2;
    oauth.afterToken = () => sleep(150);
    const both = await start(oauth.consentSettings, 2);
    await consent(both[0]);
    while (granted('refresh_token') < 4) await Promise.all([...both.map((red) => send(red, 3)), sleep(50)]);
    await completed(both[0]);
    assert.deepEqual(oauth.errors, []);
  });
});
