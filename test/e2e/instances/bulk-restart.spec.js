const assert = require('node:assert/strict');
const { until } = require('../../support/wait');
const { Shop } = require('../views/shop');

describe('A bulk reprocess in a Node-RED that is killed', () => {
  let shop;
  after(() => shop?.close());

  it('goes on after the restart, and books each record once', async () => {
    shop = await Shop.open();
    await shop.red.deploy(
      shop.flows.map((each) => (each.type === 'dispatch-route' ? { ...each, repeat: 'always' } : each)),
    );
    const keys = Array.from({ length: 15 }, (_, index) => `order-${index + 10}`);
    for (const key of keys) await shop.stuckOrder(key);
    const asked = Promise.withResolvers();
    shop.refusal = () => new Promise(() => asked.resolve());
    const { id } = (await shop.red.api('POST', 'cases/reprocess', { filter: {} })).body;
    await asked.promise;
    await shop.red.kill();
    shop.refusal = () => undefined;
    await shop.red.launch();
    await until(async () => (await shop.red.get(`bulks/${id}`)).status !== 'running');
    const { status, done, succeeded } = await shop.red.get(`bulks/${id}`);
    assert.deepEqual([status, done, succeeded], ['completed', 15, 15]);
    assert.deepEqual(shop.booked.map((record) => record.id).sort(), keys);
  });
});
