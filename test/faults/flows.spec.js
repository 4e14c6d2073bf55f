const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { call, fn, node, rawIn, result, route, tab } = require('../support/flows/flows');
const { audit } = require('../support/store/audit');
const { until } = require('../support/wait');
const { booking, range, useShop } = require('./support/shop');

describe('Faults in and around the flows', () => {
  const shop = useShop();

  it('an order that ends the process becomes a case at the fourth time, and its neighbours are booked', async () => {
    const poison = fn(
      'poison',
      'if (msg.payload.id === 3) setTimeout(() => { Promise.reject(new Error("boom")); }); else return msg;',
      'book',
    );
    const red = await shop.open({ flows: shop.flows({}, [poison]) });
    await shop.automate(false);
    await shop.order(...range(1, 14));
    // Slow enough for the neighbours to be under way whenever the process ends.
    shop.erp.answer = () => sleep(200, 200);
    await shop.automate(true).catch(() => undefined);
    for (let deaths = 0; deaths < 4; deaths++) {
      await until(() => !red.running, 'the process to end');
      await red.launch();
    }
    await shop.reaches({ completed: 13, clarification: 1 });
    const [item] = (await red.get('cases')).items;
    assert.deepEqual([item.key, item.error.code], ['3', 'crashes-process']);
    const { operations } = await audit(shop.file);
    assert.equal(operations.length, 14);
    assert.ok(operations.every(({ key, attempts }) => (key === '3' ? attempts === 4 : attempts <= 3)));
  });

  it('no kind of deploy, nor a stop, repeats an attempt, even one that crosses to another tab', async () => {
    const flows = (version) => [
      ...tab(
        rawIn('/orders', 'orders'),
        route('orders', 'erp', { key: 'id' }),
        call('erp', shop.erp.url, 'out', { name: `ERP ${version}` }),
        node('out', 'link out', { mode: 'link', links: ['in'], wires: [] }),
      ),
      { id: 'other', type: 'tab' },
      node('in', 'link in', { z: 'other', links: ['out'], to: 'end' }),
      result('end', { z: 'other' }),
    ];
    const red = await shop.open({ flows: flows(0) });
    const interruptions = [
      ...['full', 'flows', 'nodes'].map((type) => () => red.deploy(flows(type), type)),
      () => red.kill('SIGTERM').then(() => red.launch()),
    ];
    for (const [round, interrupt] of interruptions.entries()) {
      const from = red.log.length;
      const stopping = until(() => red.log.includes('Stopping', from));
      shop.erp.answer = () => stopping.then(() => sleep(100, 200));
      await shop.order(...range(round * 15 + 1, round * 15 + 15));
      await interrupt();
      await shop.reaches({ completed: round * 15 + 15 });
    }
    assert.deepEqual(shop.called(), range(1, 60));
    const { attempts } = await audit(shop.file);
    assert.deepEqual(
      attempts.map(({ outcome }) => outcome),
      Array(60).fill('completed'),
    );
  });

  it('the work of a deleted, disabled or rewired route stays visible, and can be moved or closed', async () => {
    const names = ['deleted', 'disabled', 'rewired'];
    const rest = [route('spare', 'book', { key: 'id' }), booking(shop.erp.url)];
    const before = names.flatMap((id) => [rawIn(`/${id}`, id), route(id, 'book', { key: 'id', retryDelay: 600 })]);
    const red = await shop.open({ flows: tab(before, ...rest) });
    shop.erp.answer = () => 503;
    for (const id of names) for (const n of [1, 2, 3]) await red.post(`/${id}`, { id, n });
    await shop.reaches({ retrying: 3, queued: 6 });
    shop.erp.answer = () => 200;

    await red.deploy(tab(route('disabled', 'book', { d: true }), route('rewired', []), ...rest), 'nodes');
    const { items } = await red.get('routes');
    assert.deepEqual(
      names.map((id) => items.find((item) => item.id === id)).map(({ state, backlog }) => [state, backlog]),
      [
        ['gone', 3],
        ['gone', 3],
        ['stopped', 3],
      ],
    );
    assert.equal((await red.get('operations?route=deleted')).items.length, 3);
    for (const id of ['deleted', 'rewired']) {
      assert.deepEqual((await red.api('POST', `routes/${id}/backlog/move`, { to: 'spare' })).body, { count: 3 });
    }
    assert.deepEqual((await red.api('POST', 'routes/disabled/backlog/close', {})).body, { count: 3 });
    await shop.reaches({ completed: 6, failed: 9, queued: 0, retrying: 0 });
    for (const id of ['deleted', 'rewired']) {
      assert.deepEqual(
        shop.erp.booked().flatMap((order) => (order.id === id ? order.n : [])),
        [1, 2, 3],
      );
      const keys = shop.erp.calls
        .filter(({ body }) => body.id === id && body.n === 1)
        .map(({ headers }) => headers['idempotency-key']);
      assert.deepEqual(keys, [keys[0], keys[0]]);
    }
    await audit(shop.file);
  });

  it('an outage shows in Execution, status and metrics, is announced, and outlasts a restart', async () => {
    const announcer = [
      node('news', 'dispatch-clarification', { wires: [['say'], []] }),
      fn('say', 'node.log(`announces ${msg.topic}`)', []),
    ];
    const red = await shop.open({
      flows: [...shop.flows({ attempts: 2, retryDelay: 1, repeat: 'always' }), ...announcer],
    });
    await shop.automate(false);
    await shop.order(...range(1, 60));
    shop.erp.answer = () => 503;
    await shop.automate(true);
    await shop.logs(/announces outage-started/);
    await red.kill();
    await red.launch();
    await shop.logs(/Started flows[^]*Started flows[^]*shows target down: 60/);
    assert.match((await red.get('routes')).items[0].outage.cause, /status 503/);
    const metrics = await red.get('metrics');
    assert.match(metrics, /^dispatch_outage\{route="orders",name="orders"\} 1$/m);
    assert.ok(Number(/^dispatch_oldest_waiting_seconds\S+ (\S+)$/m.exec(metrics)[1]) > 0);
    shop.erp.answer = () => 200;
    await shop.reaches({ completed: 60, clarification: 0 });
    await shop.logs(/announces outage-ended/);
  });
});
