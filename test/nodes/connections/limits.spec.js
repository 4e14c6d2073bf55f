const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { json, numbered, withConnections } = require('../../support/flows/connection-flows');
const { fn, httpIn, node, route, split } = require('../../support/flows/flows');
const { startTarget } = require('../../support/servers/target');
const { until } = require('../../support/wait');

withConnections('A connection’s limits', (world) => {
  const stockRun = (count, to = world.stock) => [
    node('trigger', 'dispatch-trigger', { to: 'source' }),
    fn('source', `msg.payload = Array.from({ length: ${count} }, (_, id) => ({ id: 'stock' + id })); return msg;`, to),
  ];

  it('count the calls of all routes together', async () => {
    let [open, most] = [0, 0];
    world.target.answer = async () => {
      most = Math.max(most, ++open);
      await sleep(15);
      open -= 1;
      return 200;
    };
    await world.deploy(
      world.orders('a'),
      httpIn('/second', world.stock),
      route(world.stock, 'b', { each: '$[*]' }),
      world.connection({ concurrency: 3 }),
      world.callNode('a'),
      world.callNode('b'),
    );
    await Promise.all([world.send(numbered(120)), world.red.post('/second', numbered(120))]);
    await world.counts({ completed: 120 });
    await world.counts({ completed: 120 }, world.stock);
    assert.equal(most, 3);
    const turns = world.target.calls.slice(40, 140).filter(({ url }) => url === '/a').length;
    assert.ok(turns > 25 && turns < 75, `one route had ${turns} of 100 turns`);
    assert.ok((await world.operations(`route=${world.route}`)).every(({ attempts }) => attempts === 1));
  });

  for (const isSameRoute of [false, true]) {
    it(`let live orders go before a run${isSameRoute ? ' on their own route' : ''}, at an ERP that limits its rate`, async () => {
      const times = [];
      world.target.answer = () => (times.push(Date.now()) > 60 && Date.now() - times.at(-61) < 1000 ? 429 : 200);
      const runRoute = isSameRoute ? world.route : world.stock;
      await world.deploy(
        world.orders('erp'),
        stockRun(3000, runRoute),
        route(world.stock, 'erp', { key: 'id' }),
        world.connection({ rate: 40 }),
        world.callNode('erp'),
      );
      const { id } = await world.call('POST', `routes/${runRoute}/runs`, { type: 'full' });
      await until(() => world.target.calls.length >= 10);
      await world.send(numbered(10));
      const sentAfter = world.target.calls.length;
      const live = () => world.target.calls.flatMap(({ body }, index) => (typeof body.id === 'number' ? index : []));
      await until(() => live().length === 10);
      assert.ok(live().at(-1) - sentAfter < 40, `the last order was call ${live().at(-1) - sentAfter} after they came`);
      assert.ok(world.target.calls.every(({ status }) => status !== 429));
      await world.call('POST', `runs/${id}/cancel`);
      await world.deploy(
        world.orders('erp'),
        stockRun(1, runRoute),
        route(world.stock, 'erp', { key: 'id' }),
        world.connection(),
        world.callNode('erp'),
      );
      await world.shows({ backlog: 0 });
    });
  }

  it('give a run its share beside a flood of live orders', async () => {
    await world.deploy(
      world.orders('erp'),
      stockRun(20),
      route(world.stock, 'erp', { key: 'id' }),
      world.connection({ rate: 100 }),
      world.callNode('erp'),
    );
    await world.send(numbered(300));
    assert.equal((await world.run()).counts.completed, 20);
    assert.ok((await world.card(world.route)).counts.completed < 300);
    await world.counts({ completed: 300 });
  });

  it('do not count the wait of a Split’s parts towards the attempt’s timeout', async () => {
    await world.deploy(
      httpIn('/in', world.route),
      route(world.route, 'parts', { timeout: 1 }),
      split('parts', 'erp'),
      world.connection({ rate: 20 }),
      world.callNode('erp'),
    );
    await world.send(numbered(40));
    await world.counts({ completed: 1 });
    assert.equal((await world.operations(`route=${world.route}`))[0].attempts, 1);
    assert.equal(world.target.calls.length, 40);
  });

  it('do not repeat what another node has done, only because the target is busy', async () => {
    const mail = node('mail', 'http request', { method: 'POST', url: `${world.target.url}/mail`, to: 'keep' });
    await world.deploy(
      world.orders('mail', { repeat: 'always' }),
      mail,
      fn('keep', 'return { payload: {} }', 'erp'),
      world.connection({ rate: 15 }),
      world.callNode('erp'),
    );
    await world.send(numbered(20));
    await world.counts({ completed: 20 });
    assert.equal(world.sentTo('/mail').length, 20);
  });

  describe('with many partners', () => {
    let partners;
    before(async () => (partners = await Promise.all(numbered(6).map(() => startTarget()))));
    after(() => partners.forEach((partner) => partner.close()));
    const many = (properties) => world.connection({ url: '{{to}}', origins: ['http://127.0.0.1:*'], ...properties });

    it('let the others go on while one hangs', async () => {
      const awake = Promise.withResolvers();
      partners[0].answer = () => awake.promise;
      await world.deploy(world.orders('hook'), many(), world.callNode('hook', { path: '' }));
      await world.send(numbered(360, (id) => ({ to: `${partners[id % 6].url}/hooks?partner=${id % 6}` })));
      await until(async () => (await world.card(world.route)).counts.completed === 300);
      assert.ok(partners[0].calls.length <= 10);
      assert.deepEqual(
        (await world.view()).origins.map(({ origin }) => origin),
        [partners[0].url],
      );
      awake.resolve(200);
      await world.counts({ completed: 360 });
      assert.deepEqual(
        partners.map(({ calls }) => [calls.length, calls[0].url]),
        numbered(6).map(({ id }) => [60, `/hooks?partner=${id}`]),
      );
    });

    it('send nothing to an origin that is not allowed, also by a redirect', async () => {
      const [allowed, stranger] = [partners[1], partners[2]];
      stranger.calls.length = 0;
      allowed.answer = () => json({}, 302, { location: `${stranger.url}/secret` });
      const { host } = new URL(stranger.url);
      await world.deploy(
        world.orders('hook', { attempts: 1 }),
        many({ origins: allowed.url }),
        world.callNode('hook', { method: 'GET' }),
      );
      const given = [
        stranger.url,
        `${allowed.url}@${host}`,
        `${allowed.url}0`,
        'file:///etc/hosts',
        `//${host}`,
        allowed.url,
      ];
      await world.send(given.map((to, id) => ({ id, to })));
      await world.counts({ clarification: given.length });
      assert.equal(stranger.calls.length, 0);
    });

    it('need the list of origins, and take no sign-in', async () => {
      for (const [properties, cause] of [
        [{ origins: [] }, /must list the allowed origins/],
        [{ origins: ['https://a.example/path'] }, /is not an origin/],
        [{ auth: 'bearer', credentials: { secret: 'sesame' } }, /can have no sign-in/],
      ]) {
        await world.deploy(world.orders('hook'), many(properties), world.callNode('hook'));
        assert.match((await world.shows({ state: 'invalid' })).problem, cause);
      }
    });
  });
});
