const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { checkWebShop, example } = require('../support/examples');
const { root } = require('../support/node-red');
const { shareNodeRed } = require('../support/shared-node-red');
const { until } = require('../support/wait');

describe('The examples', () => {
  const world = shareNodeRed();
  const press = (inject) => world.red.admin('POST', `inject/${inject}`, {});

  it('cover every node, and each explains itself', () => {
    const flows = fs.readdirSync(path.join(root, 'examples')).map((file) => example(path.parse(file).name));
    for (const flow of flows) assert.ok(flow.some(({ type }) => type === 'comment'));
    const used = new Set(flows.flat().map(({ type }) => type));
    const types = Object.keys(require('../../package.json')['node-red'].nodes);
    assert.deepEqual(
      types.filter((type) => !used.has(type)),
      [],
    );
  });

  it('Web shop completes one order, retries one and hands one to a clerk, in few nodes and with no code', async () => {
    const shop = example('Web shop').filter(({ z }) => z === 'shop');
    assert.ok(shop.length < 15 && !shop.some(({ type }) => type === 'function'));
    await world.red.deploy(example('Web shop'));
    await checkWebShop(world.red);
  });

  it('Customer sync transfers three pages, and then only what is new or asked for', async () => {
    await world.red.deploy(example('Customer sync'));
    async function run(request) {
      const { body } = await world.red.api('POST', 'routes/sync-customers/runs', request);
      const { counts } = await until(async () => {
        const found = await world.red.get(`runs/${body.id}`);
        return found.status === 'completed' && found;
      });
      return [counts.completed, counts.unchanged, counts.clarification];
    }
    assert.deepEqual(await run({ type: 'full', force: true }), [24, 0, 1]);
    assert.deepEqual(await run({ type: 'incremental' }), [0, 1, 0]);
    assert.deepEqual(await run({ type: 'keys', keys: '00007' }), [1, 0, 0]);
  });

  it('Supplier XML takes the invoice out of its envelope', async () => {
    await world.red.deploy(example('Supplier XML'));
    await press('supplier-sample');
    const [{ key, record }] = await world.ended('supplier-invoices');
    assert.equal(key, 'R-2044');
    assert.match(record.payload, /^<s:Invoice [^>]*xmlns:s="urn:example:supplier"/);
  });

  it('Transport by vendor sends each order its own way', async () => {
    await world.red.deploy(example('Transport by vendor'));
    await Promise.all([press('vendors-api-order'), press('vendors-mail-order')]);
    assert.equal((await world.ended('vendors-api'))[0].key, 'PO-1');
    assert.deepEqual((await world.ended('vendors-mail'))[0].record.properties, {
      to: 'orders@example.org',
      topic: 'PO-2',
    });
  });

  it('Reply rules completes one invoice, skips one and hands one to a clerk', async () => {
    await world.red.deploy(example('Reply rules'));
    for (const inject of ['good', 'known', 'large']) await press(`replies-${inject}`);
    const [good, known, large] = await world.ended('replies-route', 3);
    assert.deepEqual([good.status, known.status, known.reason], ['completed', 'skipped', 'Booked already']);
    assert.match(good.attemptLog[0].calls[0].reply, /FI-R-1/);
    assert.match((await world.caseOf(large)).cause, /Credit limit exceeded$/);
  });

  it('Batch delivery completes 25 operations with three calls', async () => {
    await world.red.deploy(example('Batch delivery'));
    await press('batches-sample');
    const operations = await world.ended('batches-route', 25);
    assert.deepEqual(
      operations.map(({ status, attemptLog }) => [status, JSON.parse(attemptLog[0].calls[0].reply).received]),
      Array.from({ length: 25 }, (_, index) => ['completed', index < 20 ? 10 : 5]),
    );
  });

  it('Lookup names the approver', async () => {
    await world.red.deploy(
      example('Lookup').map((node) => (node.type === 'debug' ? { ...node, console: true } : node)),
    );
    await press('lookup-large');
    await until(() => /debug:Approver\] board/.test(world.red.log));
  });

  it('Aggregate request answers each call', async () => {
    await world.red.deploy(example('Aggregate request'));
    const { body } = await world.red.post('/calls', { calls: ['price', 'stock'].map((ask) => ({ ask, sku: 'K-5' })) });
    assert.deepEqual(
      body.items.map(({ results }) => results[0].payload),
      [
        { sku: 'K-5', price: 19.9 },
        { sku: 'K-5', stock: 12 },
      ],
    );
  });
});
