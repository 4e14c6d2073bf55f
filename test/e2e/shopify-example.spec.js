const assert = require('node:assert/strict');
const { example } = require('../support/flows/examples');
const { shareNodeRed } = require('../support/node-red/shared-node-red');
const { until } = require('../support/wait');

describe('The example Shopify to ERP', () => {
  const world = shareNodeRed();
  const flow = example('Shopify to ERP');
  const press = (inject) => world.red.admin('POST', `inject/shopify-${inject}`, {});
  const enter = (table, values) =>
    world.red.api('POST', `tables/${encodeURIComponent(table)}/entries`, {
      entries: Object.entries(values).map(([key, value]) => ({ key, value })),
    });
  const reach = (route, expected) =>
    until(async () => {
      const operations = await world.operations(`route=shopify-${route}&view=records`);
      assert.deepEqual(
        operations.map(({ status }) => status),
        expected,
      );
      return operations;
    });
  const booked = async () => JSON.parse((await world.red.admin('GET', 'context/flow/shopify-mock/books')).body.msg);

  it('has at most 12 nodes on its canvas, and no code', () => {
    const nodes = flow.filter(({ z, wires }) => z === 'shopify' && wires);
    assert.ok(nodes.length <= 12);
    assert.deepEqual(
      nodes.filter(({ type }) => !/^(dispatch|http in|comment)/.test(type)),
      [],
    );
    assert.doesNotMatch(JSON.stringify(nodes), /"expression"/);
  });

  it('books an order once its codes are entered, and cancels it though the cancellation came before that', async () => {
    await world.red.deploy(flow);
    assert.equal((await world.red.post('/shopify', { id: 1 }, { 'x-shopify-topic': 'orders/create' })).status, 401);
    await press('new');
    const [stuck] = await reach('orders', ['clarification']);
    assert.match((await world.caseOf(stuck)).cause, /klarna[^]*TEA-GREEN[^]*POT-IRON/);
    await press('withdraw');
    await reach('cancellations', ['waiting']);

    await enter('payment codes', { klarna: 'KL' });
    await enter('articles', { 'TEA-GREEN': '100', 'POT-IRON': '200' });
    await reach('cancellations', ['completed']);
    await press('new');
    const [, second] = await reach('orders', ['completed', 'completed']);

    const { customers, orders } = await booked();
    assert.deepEqual(
      customers.map(({ name }) => name),
      ['Ada Byron'],
    );
    assert.deepEqual(
      orders.map(({ status }) => status),
      ['cancelled', 'confirmed'],
    );
    const { reference: _reference, status: _status, ...order } = orders[1];
    assert.deepEqual(order, {
      number: 'SO-90002',
      customer: 'C-7001',
      date: '2026-04-01',
      payment: 'KL',
      total: 64.7,
      lines: [
        { article: '100', quantity: 2, price: 12.4 },
        { article: '200', quantity: 1, price: 39.9 },
      ],
    });
    const found = await world.operations('view=records&search=SO-90002');
    assert.deepEqual(
      found.map(({ id }) => id),
      [second.id],
    );
    const { items } = await world.red.get('tables/ERP%20orders/entries');
    assert.equal(items.find(({ key }) => key === second.key).value, 'SO-90002');
  });
});
