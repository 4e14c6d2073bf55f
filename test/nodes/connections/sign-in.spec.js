const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { json, numbered, withConnections } = require('../../support/flows/connection-flows');
const { createHmac } = require('node:crypto');
const { Webhook } = require('standardwebhooks');
const { node, route } = require('../../support/flows/flows');
const { freePort } = require('../../support/servers/ports');
const { until } = require('../../support/wait');

withConnections('A connection’s sign-in', (world) => {
  const oauth = (properties) => world.connection({ auth: 'oauth2', tokenUrl: `${world.target.url}/token`, credentials: { user: 'shop', secret: 'client-secret' }, ...properties });
  const deploy = (connection, properties) => world.deploy(world.orders('erp', properties), connection, world.callNode('erp'), world.alerting());

  /** The target takes only the last token that it has given. Returns the function that revokes that. */
  function giveTokens(answerOf = (access) => json({ access_token: access, token_type: 'Bearer', expires_in: 3600 }), serve = () => 200) {
    let number = 0;
    let good;
    world.target.answer = (body, call) => {
      if (call.url === '/alert') return 200;
      if (call.url === '/token') return answerOf((good = `access-token-${++number}`), call);
      return call.headers.authorization === `Bearer ${good}` ? serve(body, call) : 401;
    };
    return () => (good = 'revoked');
  }

  it('fetches one token for all callers, and one more when that is revoked', async () => {
    const revoke = giveTokens();
    await deploy(oauth({ scope: 'orders  stock' }));
    await world.send(numbered(30));
    await world.counts({ completed: 30 });
    revoke();
    await world.send(numbered(60));
    await world.counts({ completed: 90 });
    assert.deepEqual(world.sentTo('/token').map(({ raw, headers }) => [raw, atob(headers.authorization.slice(6))]), Array(2).fill(['grant_type=client_credentials&scope=orders+stock', 'shop:client-secret']));
    assert.equal(world.sentTo('/erp').filter(({ status }) => status === 200).length, 90);
    assert.deepEqual(world.alerts(), []);
  });

  it('renews a token that is revoked during a run’s reading', async () => {
    const revoke = giveTokens(undefined, (_, { url }) => {
      const page = Number(new URLSearchParams(url.split('?')[1]).get('page'));
      if (page) revoke();
      return page ? json(page <= 3 ? numbered(20, (id) => ({ id: `${page}-${id}` })) : []) : 200;
    });
    await world.deploy(node('trigger', 'dispatch-trigger', { to: 'list' }), world.callNode('list', { method: 'GET', path: '/list?page={{msg:run.page}}', nextPage: 'page:$', to: world.stock }), route(world.stock, 'erp', { key: 'id' }), world.callNode('erp'), oauth());
    const { inStep, counts } = await world.run();
    assert.deepEqual([inStep, counts.completed], [true, 60]);
  });

  for (const [name, answerOf] of Object.entries({
    'no type or lifetime': (access) => json({ access_token: access }),
    'another type, a lifetime as text and a list of scopes': (access) => json({ access_token: access, token_type: 'BearerToken', expires_in: '3599', scope: ['a'], refresh_token: null }),
    'a form': (access) => ({ headers: { 'content-type': 'application/x-www-form-urlencoded' }, body: `access_token=${access}&token_type=bearer` }),
    'JSON as plain text': (access) => ({ headers: { 'content-type': 'text/plain' }, body: { access_token: access } }),
    'a secret that it does not decode': (access, { headers }) => (atob(headers.authorization.slice(6)) === 'a-b.c:x+y/z=_' ? json({ access_token: access }) : json({ error: 'invalid_client' }, 401)),
  })) {
    it(`takes a token from a server with ${name}`, async () => {
      giveTokens(answerOf);
      await deploy(oauth({ credentials: { user: 'a-b.c', secret: 'x+y/z=_' } }));
      await world.send(numbered(3));
      await world.counts({ completed: 3 });
    });
  }

  for (const [name, connectionOf] of Object.entries({
    'a token': (secret) => world.connection({ auth: 'bearer', credentials: { secret } }),
    'a client secret': (secret) => oauth({ clientAuth: 'body', credentials: { user: 'shop', secret } }),
  })) {
    it(`makes one outage and one alert of ${name} that is refused, and goes on once it is right`, async () => {
      world.target.answer = (_, { url, raw, headers }) => {
        if (url === '/token') return raw.includes('right-secret') ? json({ access_token: 'right-secret' }) : json({ error: 'invalid_client', error_description: `Not ${raw}` }, 400);
        return url === '/alert' || headers.authorization === 'Bearer right-secret' ? 200 : 401;
      };
      await deploy(connectionOf('wrong-secret'), { attempts: 1, outageLimit: 0.1 });
      await world.send(numbered(60));
      const view = await world.shows({ state: 'outage', backlog: 60 });
      await sleep(400);
      await until(() => world.alerts().length > 0);
      assert.deepEqual(world.alerts().map(({ topic, cause }) => [topic, cause.split('.')[0]]), [['outage-started', 'ERP refuses our sign-in']]);
      assert.doesNotMatch(JSON.stringify([view, world.alerts(), await world.operations()]), /wrong-secret/);
      await deploy(connectionOf('right-secret'), { attempts: 1 });
      await world.counts({ completed: 60 });
    });
  }

  it('makes a case of a record that alone is refused with 401', async () => {
    world.target.answer = ({ id }) => (id === 3 ? 401 : 200);
    await deploy(world.connection({ auth: 'bearer', credentials: { secret: 'sesame' } }), { concurrency: 1 });
    await world.send(numbered(10));
    await world.counts({ completed: 9, clarification: 1 });
  });

  it('keeps a token that the target repeats out of the flow, the API and the log', async () => {
    giveTokens(undefined, ({ id }, { headers }) => json({ message: `You are ${headers.authorization}` }, id === 0 ? 422 : 200));
    await deploy(oauth());
    await world.send(numbered(2));
    await world.counts({ completed: 1, clarification: 1 });
    const details = await Promise.all((await world.operations()).map(({ id }) => world.red.get(`operations/${id}`)));
    const shown = JSON.stringify([details, await world.red.get('cases'), await world.view(), world.alerts()]) + world.red.log;
    assert.match(shown, /You are/);
    assert.doesNotMatch(shown, /access-token-\d|client-secret/);
  });

  it('fetches a CSRF token with its session, and another when that is stale', async () => {
    let session = 0;
    world.target.answer = (_, { url, headers }) => {
      if (headers['x-csrf-token'] === 'Fetch') return { headers: { 'x-csrf-token': `csrf-token-${++session}`, 'set-cookie': [`SAP_SESSIONID=session-${session}; path=/`, 'sap-usercontext=100'] } };
      const isGood = headers['x-csrf-token'] === `csrf-token-${session}` && headers.cookie === `SAP_SESSIONID=session-${session}; sap-usercontext=100`;
      return isGood || url === '/alert' ? 201 : { status: 403, headers: { 'x-csrf-token': 'Required' } };
    };
    await deploy(world.connection({ csrf: true }));
    await world.send(numbered(20));
    await world.counts({ completed: 20 });
    session += 1;
    await world.send(numbered(20));
    await world.counts({ completed: 40 });
    assert.equal(world.sentTo('/').length, 2);
  });

  it('signs as the Standard Webhooks library checks, with one id for each write', async () => {
    const signingSecret = `whsec_${btoa('a secret of twenty-four b')}`;
    const answers = [503];
    world.target.answer = () => answers.shift() ?? 200;
    await deploy(world.connection({ sign: 'standard-webhooks', credentials: { signingSecret } }));
    await world.send([{ id: 1, city: 'Köln' }]);
    await world.counts({ completed: 1 });
    const calls = world.sentTo('/erp');
    assert.deepEqual(calls.map(({ raw, headers }) => new Webhook(signingSecret).verify(raw, headers).city), ['Köln', 'Köln']);
    assert.equal(calls[0].headers['webhook-id'], calls[1].headers['webhook-id']);
  });

  it('signs with an HMAC of the body', async () => {
    await deploy(world.connection({ sign: 'hmac', credentials: { signingSecret: 'sesame' } }));
    await world.send([{ id: 1 }]);
    const [{ raw, headers }] = await until(() => world.sentTo('/erp').length > 0 && world.sentTo('/erp'));
    assert.equal(headers['x-signature'], createHmac('sha256', 'sesame').update(raw).digest('hex'));
  });

  it('is tried by Test, which names what is wrong', async () => {
    const { url } = world.target;
    world.target.answer = (_, { url: path, raw, headers }) => {
      if (path === '/token') return raw.includes('scope') ? json({ error: 'invalid_scope' }, 400) : json({ access_token: 'sesame' });
      return { '/open': 200, '/forbidden': 403, '/down': 503 }[path] ?? (headers.authorization === 'Bearer sesame' ? 200 : 401);
    };
    const bearer = (secret, probe) => [{ url, probe, auth: 'bearer' }, { secret }];
    const client = (more) => [{ url, auth: 'oauth2', tokenUrl: `${url}/token`, ...more }, { user: 'shop', secret: 'client-secret' }];
    for (const [[settings, credentials], verdict, message] of [
      [bearer('sesame'), 'works', /status 200/],
      [bearer('wrong'), 'fails', /refuses our sign-in\. The user, password, token or key is wrong/],
      [bearer('wrong', '/open'), 'untried', /does not show whether it takes the sign-in/],
      [bearer('sesame', '/forbidden'), 'fails', /lacks the right/],
      [bearer('sesame', '/down'), 'fails', /counts as down/],
      [client(), 'works', /has given a token/],
      [client({ scope: 'all' }), 'fails', /scope is unknown/],
      [client({ authorizeUrl: `${url}/authorize` }), 'fails', /Nobody has given consent/],
      [[{ url }], 'fails', /asks for a sign-in/],
      [[{ url: url.replace('http', 'https') }], 'fails', /does not speak HTTPS/],
      [[{ url: `http://127.0.0.1:${await freePort()}` }], 'fails', /Nothing listens/],
      [[{ url: 'erp' }], 'fails', /needs a URL/],
    ]) {
      const found = await world.call('POST', `connections/${world.erp}/test`, { settings, credentials });
      assert.match(found.message, message);
      assert.equal(found.verdict, verdict, found.message);
    }
  });
});
