const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { call, dispatch, fn, gather, httpIn, node, result, route, rule, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { onEachStore } = require('../../support/node-red/on-each-store');
const { audit } = require('../../support/store/audit');
const { until } = require('../../support/wait');

const BRIEF =
  'return { payload: { topic: msg.topic, id: msg.payload.id, route: msg.payload.route, alert: msg.alert } }';

onEachStore('Alerts', (world, kind) => {
  const { http, called, openCase, card } = world;
  let count = 0;
  const listener = (id, to, routes) => node(id, 'dispatch-clarification', { routes, wires: [[to], []] });
  const refusing = (id) => [
    httpIn('/in', id),
    route(id, 'refuse', { each: '$[*]' }),
    result('refuse', { outcome: 'clarify' }),
  ];
  const location = () => world.red.options.env?.DISPATCH_DATABASE ?? `${world.red.userDir}/dispatch.sqlite`;
  const allSent = (of) =>
    until(async () =>
      (await audit(location())).totals[0].listeners.every(({ id, pending }) => !id.endsWith(of) || pending === 0),
    );

  it('of 1,500 cases all arrive across kill -9', async () => {
    const id = `many${++count}`;
    await world.red.deploy(
      tab(refusing(id), listener(`of ${id}`, 'brief', [id]), fn('brief', BRIEF, 'tell'), http('tell', '200/20', [])),
    );
    await world.red.post(
      '/in',
      Array.from({ length: 1500 }, (_, n) => ({ n })),
    );
    const told = () => new Set(called('tell').map((alert) => alert.id)).size;
    await until(() => told() > 200);
    await world.red.kill();
    assert.ok(told() < 1500);
    await world.red.launch();
    await until(() => told() === 1500, 'all alerts', 55_000);
    assert.equal(new Set(called('tell').map(({ alert }) => alert)).size, 1500);
    await allSent(id);
  }).timeout(120_000);

  it('that a Join holds before their route outlast kill -9, and do not hold up later ones', async () => {
    const id = `digest${++count}`;
    await world.red.deploy(
      tab(
        refusing(id),
        listener(`of ${id}`, 'number', [id]),
        fn('number', 'msg.payload = msg.payload.id; return msg', 'gather'),
        gather('gather', 250, `${id} digests`),
        route(`${id} digests`, 'end'),
        result('end'),
      ),
    );
    const refuse = (length) =>
      world.red.post(
        '/in',
        Array.from({ length }, (_, n) => ({ n })),
      );
    await refuse(130);
    await sleep(3000);
    await world.red.kill();
    await world.red.launch();
    await refuse(120);
    const [{ record }] = await world.ended(`${id} digests`, 1);
    assert.equal(new Set(record.payload).size, 250);
    await allSent(id);
  }).timeout(120_000);

  it('that a Join holds with no route behind it outlast kill -9, and are removed once it has sent them', async () => {
    const id = `mail${++count}`;
    await world.red.deploy(
      tab(
        refusing(id),
        listener(`of ${id}`, 'number', [id]),
        fn('number', 'msg.payload = msg.payload.id; return msg', 'gather'),
        gather('gather', 3, 'mail'),
        call('mail', world.target.url, []),
      ),
    );
    await world.red.post('/in', [{ n: 1 }, { n: 2 }]);
    await sleep(2000);
    await world.red.kill();
    await world.red.launch();
    await world.red.post('/in', [{ n: 3 }]);
    await until(() => world.target.calls.length > 0, 'the digest');
    await allSent(id);
    assert.deepEqual(
      world.target.calls.map(({ body }) => new Set(body).size),
      [3],
    );
  }).timeout(120_000);

  it('wait for a node that is away, and keep their order', async () => {
    const id = `away${++count}`;
    const alerting = [
      listener(`of ${id}`, 'brief', [id]),
      fn('brief', BRIEF, `${id} alerts`),
      route(`${id} alerts`, 'end', { deliveryId: 'alert' }),
    ];
    await world.red.deploy(tab(refusing(id), alerting, result('end')));
    await until(async () => (await audit(location())).totals[0].listeners.some((each) => each.id === `of ${id}`));
    await world.red.deploy(tab(refusing(id)));
    await world.red.post('/in', [{}]);
    await world.call('POST', `cases/${(await openCase(id)).id}/close`, {});
    await world.red.deploy(tab(refusing(id), alerting, result('end')));
    assert.deepEqual(
      (await world.ended(`${id} alerts`, 2)).map(({ record }) => record.payload.topic),
      ['opened', 'closed'],
    );
  });

  it('that fail raise none about themselves, also between two nodes', async () => {
    const id = `loop${++count}`;
    const failing = (name) => [
      listener(`${name} of ${id}`, `${name} text`),
      fn(`${name} text`, BRIEF, `${id} ${name}`),
      route(`${id} ${name}`, 'refuse'),
    ];
    await world.red.deploy(tab(refusing(id), failing('mail'), failing('chat')));
    await world.red.post('/in', [{}]);
    // Each tells of the case, and of the other's failure to do so.
    await until(async () => (await world.operations('status=clarification')).length === 5);
    await allSent(id);
    await sleep(300);
    assert.equal((await world.operations()).length, 5);
  });

  for (const mode of ['execute', 'forward']) {
    it(`say that a sender has stopped, and is back, in the mode ${mode}`, async () => {
      const id = `shop${++count}`;
      await world.red.deploy(
        tab(
          httpIn('/in', id),
          dispatch(id, [rule('all')], [[mode === 'forward' ? 'answer' : `${id} orders`]], { mode, expectEvery: '1,5' }),
          node('answer', 'http response', { wires: [] }),
          route(`${id} orders`, 'end'),
          result('end'),
          listener(`of ${id}`, 'brief', [id]),
          fn('brief', BRIEF, 'tell'),
          http('tell', 200, []),
        ),
      );
      const topics = () => called('tell').map(({ topic }) => topic);
      await until(() => topics().length === 1);
      assert.ok((await card(id)).expected.silentSince);
      assert.match(await world.red.get('metrics'), new RegExp(`dispatch_silent{route="${id}".*} 1`));
      await world.red.post('/in', {});
      await until(() => topics().length === 3);
      assert.deepEqual(topics(), ['silence-started', 'silence-ended', 'silence-started']);
    });
  }

  it('end a silence when a longer one is allowed, and report none of a deleted route', async () => {
    const id = `relaxed${++count}`;
    const flows = (expectEvery, ...more) =>
      tab(
        route(id, 'end', { expectEvery }),
        result('end'),
        listener(`of ${id}`, 'brief', [id]),
        fn('brief', BRIEF, 'tell'),
        http('tell', 200, []),
        more,
      );
    await world.red.deploy(flows(1, route(`${id} old`, 'end', { expectEvery: 1 })));
    await until(async () => (await card(`${id} old`)).expected.silentSince && called('tell').length === 1);
    await world.red.deploy(flows(3600));
    await until(() => called('tell').at(-1).topic === 'silence-ended');
    assert.equal((await card(id)).expected.silentSince, null);
    await until(
      async () => !new RegExp(`dispatch_silent{route="${id}.*} 1`).test(await world.red.get('metrics')),
      'no silence',
      30_000,
    );
  });

  if (kind !== 'PostgreSQL') return;

  it('are sent by one of the instances that share a store, and by the other once that has died', async () => {
    const id = `shared${++count}`;
    const flows = tab(
      refusing(id),
      listener(`of ${id}`, 'brief', [id]),
      fn('brief', BRIEF, 'tell'),
      call('tell', `${world.target.url}/200?tell`, []),
    );
    const other = await NodeRed.start({ flows, env: world.red.options.env });
    try {
      await until(async () => (await audit(location())).totals[0].listeners.some((each) => each.id === `of ${id}`));
      await world.red.deploy(flows);
      await world.red.post(
        '/in',
        Array.from({ length: 20 }, () => ({})),
      );
      await until(() => called('tell').length >= 20);
      await allSent(id);
      await other.kill();
      await world.red.post('/in', [{}]);
      await world.call('POST', `cases/${called('tell')[0].id}/close`, {});
      await until(() => called('tell').some(({ topic }) => topic === 'closed'));
      assert.equal(new Set(called('tell').map(({ alert }) => alert)).size, called('tell').length);
    } finally {
      await other.stop();
    }
  });
});
