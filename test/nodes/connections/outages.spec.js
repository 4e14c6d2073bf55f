const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { numbered, withConnections } = require('../../support/flows/connection-flows');
const { branch, call: httpRequest, fn, node, result } = require('../../support/flows/flows');
const { startTarget } = require('../../support/servers/target');
const { until } = require('../../support/wait');

withConnections('A target that is down', (world) => {
  let other;
  before(async () => (other = await startTarget()));
  after(() => other.close());
  const down = (isDown) => (world.target.answer = (_, { url }) => (url !== '/alert' && isDown() ? 503 : 200));
  const outages = () => world.alerts().filter(({ topic }) => topic.startsWith('outage'));

  for (const [kind, nodes] of [
    [
      'calls',
      () => [
        world.connection(),
        { ...world.connection(), id: `${world.erp}b`, name: 'Shop', url: other.url },
        world.callNode('erp'),
        world.callNode('shop', { connection: `${world.erp}b` }),
      ],
    ],
    [
      'HTTP Request',
      () => [
        httpRequest('erp', `${world.target.url}/erp`, 'end'),
        httpRequest('shop', `${other.url}/shop`, 'end'),
        result('end'),
      ],
    ],
  ]) {
    it(`is one outage and no case, while the route’s other target goes on (${kind})`, async () => {
      let isDown = true;
      down(() => isDown);
      const choice = branch('choice', 'payload.to', [
        ['erp', 'erp'],
        ['shop', 'shop'],
      ]);
      await world.deploy(world.orders('choice', { attempts: 3 }), choice, nodes(), world.alerting());
      await world.send(numbered(188, (id) => ({ to: id % 2 ? 'erp' : 'shop' })));
      const card = await until(async () => {
        const found = await world.card(world.route);
        return found.waitsFor[0]?.count === 94 && found.counts.completed === 94 && found;
      });
      assert.match(card.outage.cause, /503/);
      assert.equal(card.counts.clarification, 0);
      await world.send([{ id: 'late', to: 'shop' }]);
      await until(async () => (await world.card(world.route)).counts.completed === 95);
      isDown = false;
      await world.counts({ completed: 189 });
      assert.equal(world.sentTo('/erp').filter(({ status }) => status === 200).length, 94);
      await until(() => outages().length === 2);
      assert.deepEqual(
        outages().map(({ topic, connectionName, origin }) => [topic, connectionName ?? origin]),
        ['outage-started', 'outage-ended'].map((topic) => [topic, kind === 'calls' ? 'ERP' : world.target.url]),
      );
    });
  }

  it('gets only probes, also after a restart, and work that waits takes no attempt', async () => {
    let isDown = true;
    down(() => isDown);
    await world.deploy(world.orders('erp'), world.connection({ probe: '/health' }), world.callNode('erp'));
    await world.send(numbered(60));
    await world.shows({ state: 'outage', backlog: 60 });
    await world.red.kill();
    await world.red.launch();
    world.target.calls.length = 0;
    await world.send([{ id: 'late' }]);
    await world.shows({ state: 'outage', backlog: 61 });
    await until(() => world.target.calls.length >= 3);
    assert.deepEqual([...new Set(world.target.calls.map(({ url }) => url))], ['/health']);
    const late = (await world.operations(`route=${world.route}`)).at(-1);
    assert.deepEqual([late.status, late.attempts], ['queued', 0]);
    assert.match(late.explanation.message, /waits for ERP.*503/);
    assert.match(
      (await world.red.api('GET', 'metrics')).body,
      new RegExp(`dispatch_connection_outage\\{connection="${world.erp}",name="ERP"\\} 1`),
    );
    isDown = false;
    await world.counts({ completed: 61 });
    assert.equal((await world.red.get(`operations/${late.id}`)).attemptLog.length, 1);
  });

  it('is not back while only its probe and its reads are answered', async () => {
    let isDown = true;
    world.target.answer = (_, { url }) => (url === '/write' && isDown ? 503 : 200);
    await world.deploy(
      world.orders('read', { attempts: 2 }),
      world.connection(),
      world.callNode('read', { method: 'GET', to: 'write' }),
      world.callNode('write'),
      world.alerting(),
    );
    await world.send(numbered(40));
    await world.shows({ state: 'outage' });
    await until(() => world.sentTo('/').length >= 5);
    assert.equal((await world.card(world.route)).counts.clarification, 0);
    isDown = false;
    await world.counts({ completed: 40 });
    await until(() => outages().length >= 2);
    assert.equal(outages().length, 2);
  });

  it('is told from a series of bad records, which then become cases', async () => {
    world.target.answer = ({ id }) => (id < 40 ? 500 : 200);
    await world.deploy(world.orders('erp', { attempts: 2 }), world.connection(), world.callNode('erp'));
    await world.send(numbered(70));
    await world.counts({ completed: 30, clarification: 40 });
  });

  it('holds a route’s work no longer than its `outageLimit`', async () => {
    down(() => true);
    await world.deploy(
      world.orders('erp', { attempts: 2, outageLimit: 0.5 }),
      world.connection(),
      world.callNode('erp'),
    );
    await world.send(numbered(25));
    await world.counts({ clarification: 25 });
  });

  it('gets no further write after a lost answer, until a probe has been answered', async () => {
    const back = Promise.withResolvers();
    world.target.answer = ({ id }, { url }) => (url === '/' ? back.promise : id === 0 ? 504 : 200);
    await world.deploy(world.orders('erp', { concurrency: 1 }), world.connection(), world.callNode('erp'));
    await world.send(numbered(5));
    await world.shows({ backlog: 4 });
    assert.equal(world.sentTo('/erp').length, 1);
    back.resolve(404);
    await world.counts({ completed: 4, clarification: 1 });
  });

  it('holds all routes for its `Retry-After`, which uses up no attempt', async () => {
    let opensAt;
    world.target.answer = () => {
      opensAt ??= Date.now() + 1000;
      return Date.now() < opensAt ? { status: 429, headers: { 'retry-after': '1' } } : 200;
    };
    const second = [
      node('in2', 'http in', { url: '/second', method: 'post', to: world.stock }),
      node(world.stock, 'dispatch-route', { to: 'erp' }),
    ];
    await world.deploy(world.orders('erp', { attempts: 1 }), second, world.connection(), world.callNode('erp'));
    await world.send([{ id: 1 }]);
    await world.shows({ state: 'waiting' });
    await world.red.post('/second', { id: 2 });
    await world.counts({ completed: 1 });
    await world.counts({ completed: 1 }, world.stock);
    assert.deepEqual(
      world.target.calls.map(({ status }) => status),
      [429, 200, 200],
    );
  });

  it('can be paused, for good or until a time, and what has been written stays written', async () => {
    const shop = [
      { ...world.connection(), id: `${world.erp}b`, name: 'Shop' },
      world.callNode('shop', { connection: `${world.erp}b`, to: 'erp' }),
    ];
    await world.deploy(world.orders('shop'), world.connection(), shop, world.callNode('erp'));
    const pause = (body) => world.red.api('PUT', `connections/${world.erp}/automation`, body);
    assert.equal((await pause({ on: false, until: '2020-01-01T00:00:00Z' })).body.code, 'pause-ends-in-past');
    assert.equal((await pause({ on: false })).body.state, 'paused');
    await world.send(numbered(30));
    await world.shows({ backlog: 30 });
    await world.red.kill();
    await world.red.launch();
    await sleep(300);
    assert.equal(world.sentTo('/erp').length, 0);
    await world.shows({ state: 'paused' });
    const end = Date.now() + 1500;
    await pause({ on: false, until: new Date(end).toISOString() });
    await world.counts({ completed: 30 });
    assert.ok(world.sentTo('/erp')[0].at >= end);
    assert.deepEqual([world.sentTo('/shop').length, world.sentTo('/erp').length], [30, 30]);
    await world.shows({ state: 'active', automation: true, backlog: 0 });
  });

  it('lets its work go on when the connection is replaced, and keeps the order of a key', async () => {
    await world.deploy(world.orders('erp'), world.connection(), world.callNode('erp'));
    await world.call('PUT', `connections/${world.erp}/automation`, { on: false });
    for (const version of [1, 2, 3]) await world.send(numbered(4, () => ({ version })));
    await world.shows({ backlog: 4 });
    world.erp += 'new';
    await world.deploy(world.orders('erp'), world.connection(), world.callNode('erp'));
    await world.counts({ completed: 12 });
    assert.deepEqual(
      world.target
        .booked()
        .filter(({ id }) => id === 2)
        .map(({ version }) => version),
      [1, 2, 3],
    );
    assert.deepEqual((await world.card(world.route)).waitsFor, []);
  });

  it('lets its work go on when the call is given another connection', async () => {
    const spare = { ...world.connection(), id: `${world.erp}b`, url: other.url };
    await world.deploy(world.orders('erp'), world.connection(), spare, world.callNode('erp'));
    await world.call('PUT', `connections/${world.erp}/automation`, { on: false });
    await world.send(numbered(6));
    await world.shows({ backlog: 6 });
    await world.deploy(world.orders('erp'), world.connection(), spare, world.callNode('erp', { connection: spare.id }));
    await world.counts({ completed: 6 });
    assert.equal(world.sentTo('/erp').length, 0);
  });

  it('is no longer held by `Retry-After` once a person resumes it', async () => {
    world.target.answer = () =>
      world.target.calls.length > 1 ? 200 : { status: 429, headers: { 'retry-after': '3600' } };
    await world.deploy(world.orders('erp'), world.connection(), world.callNode('erp'));
    await world.send(numbered(1));
    await world.shows({ state: 'waiting', backlog: 1 });
    await world.call('PUT', `connections/${world.erp}/automation`, { on: true });
    await world.counts({ completed: 1 });
  });

  it('makes no error of the Link Call that a waiting record has passed', async () => {
    const linked = [
      node('link', 'link call', { links: ['link in'], linkType: 'static', timeout: '0.2', to: 'end' }),
      node('link in', 'link in', { links: [], to: 'erp' }),
      world.callNode('erp', { to: 'return' }),
      node('return', 'link out', { mode: 'return', links: [] }),
      node('catch', 'catch', { scope: null, to: 'fallback' }),
      httpRequest('fallback', `${world.target.url}/fallback`, 'end'),
      result('end'),
    ];
    await world.deploy(world.orders('link'), world.connection(), linked);
    await world.call('PUT', `connections/${world.erp}/automation`, { on: false });
    await world.send(numbered(2));
    await world.shows({ backlog: 2 });
    await sleep(500);
    await world.call('PUT', `connections/${world.erp}/automation`, { on: true });
    await world.counts({ completed: 2 });
    assert.deepEqual([world.sentTo('/erp').length, world.sentTo('/fallback').length], [2, 0]);
  });

  it('still gets the rest of a record that is partly written when its run is cancelled', async () => {
    const shop = [
      { ...world.connection(), id: `${world.erp}b` },
      world.callNode('shop', { connection: `${world.erp}b`, to: 'erp' }),
    ];
    const source = [
      node('trigger', 'dispatch-trigger', { to: 'list' }),
      fn('list', 'msg.payload = [{ id: 1 }, { id: 2 }]; return msg', world.stock),
    ];
    await world.deploy(
      source,
      node(world.stock, 'dispatch-route', { key: 'id', to: 'shop' }),
      shop,
      world.connection(),
      world.callNode('erp'),
    );
    await world.call('PUT', `connections/${world.erp}/automation`, { on: false });
    const { id } = await world.call('POST', `routes/${world.stock}/runs`, { type: 'full' });
    await until(async () => world.sentTo('/shop').length === 2 && (await world.view()).backlog === 2);
    await world.call('POST', `runs/${id}/cancel`, {});
    await world.call('PUT', `connections/${world.erp}/automation`, { on: true });
    await world.counts({ completed: 2 }, world.stock);
    assert.deepEqual([world.sentTo('/shop').length, world.sentTo('/erp').length], [2, 2]);
  });

  it('fails a plain request at once, with the reason', async () => {
    const answer = [
      node('catch', 'catch', { to: 'say' }),
      fn('say', 'msg.payload = msg.error.message; return msg', 'out'),
      node('out', 'http response', { wires: [] }),
    ];
    await world.deploy(
      node('plain', 'http in', { url: '/plain', method: 'post', to: 'erp' }),
      world.connection(),
      world.callNode('erp', { to: 'out' }),
      answer,
    );
    await world.call('PUT', `connections/${world.erp}/automation`, { on: false });
    assert.match((await world.red.post('/plain', {})).body, /not sent\. ERP is paused/);
  });
});
