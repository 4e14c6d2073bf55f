const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { checkWebShop, example } = require('../support/flows/examples');
const { root } = require('../support/node-red/node-red');
const { shareNodeRed } = require('../support/node-red/shared-node-red');
const { until } = require('../support/wait');

describe('The examples', () => {
  const world = shareNodeRed({ env: { CXML_SECRET: 'abracadabra' } });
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

  it('Customer and order creates the customer once, and finds an order whose answer was lost', async () => {
    const flow = example('Customer and order');
    assert.ok(!flow.some(({ z, type }) => z === 'booking' && ['function', 'change', 'switch'].includes(type)));
    await world.red.deploy(flow);
    await press('booking-order');
    await world.ended('booking-route');
    await press('booking-rush');
    const operations = await world.ended('booking-route', 2);
    const { orders } = await (await fetch(`${world.red.url}/plain-erp/orders`)).json();
    assert.deepEqual(
      orders.map(({ customer }) => ['C-100', customer, 'completed']),
      operations.map(({ key, status }) => [key, '7001', status]),
    );
    assert.deepEqual(
      operations.map(({ attemptLog }) =>
        attemptLog[0].calls.map(({ status, recorded }) => (recorded ? 'found' : status)),
      ),
      [
        [404, 201, 201],
        [200, 'found'],
      ],
    );
  });

  it('Customer sync transfers three pages, and then only what is new or asked for', async () => {
    assert.ok(!example('Customer sync').some(({ type }) => type === 'function'));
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

  it('Supplier catalogue reads a semicolon CSV in Windows-1252 with no code, and reports a removed article', async () => {
    const flow = example('Supplier catalogue');
    assert.ok(!flow.some(({ type }) => type === 'function'));
    const file = path.join(world.red.userDir, 'supplier-inbox/articles.csv');
    for (const node of flow)
      Object.assign(node, node.filename && { filename: file }, node.type === 'debug' && { console: true });
    await world.red.deploy(flow);
    await press('catalogue-first');
    await until(() => world.red.log.includes('run-completed: 6 sent, 0 unchanged. Removed: none'));
    assert.ok(fs.readFileSync(file).includes(Buffer.from('3,49 \x80', 'latin1')));
    const [first] = await world.ended('catalogue-articles', 6);
    assert.deepEqual(first.record.payload, {
      Artikelnummer: '00101',
      Bezeichnung: 'Müsli Früchte 500 g',
      Preis: '3,49 €',
    });
    await press('catalogue-later');
    await until(() => world.red.log.includes('run-completed: 1 sent, 4 unchanged. Removed: 00105'));
  });

  it('Case alerts sends its alert through a route, with a link to the case', async () => {
    await world.red.deploy(example('Case alerts'));
    await press('alerts-invoice');
    const [alert] = await world.ended('alerts-send');
    const [invoice] = await world.ended('alerts-route');
    const link = `http://127.0.0.1:1880/dispatch/?view=clarification&case=${invoice.case}`;
    assert.deepEqual(
      [alert.status, alert.record.payload],
      ['completed', `Invoices, R-1001: The invoice needs approval. ${link}`],
    );
  });

  it('Order with steps confirms a small order after the callback, and a large one once it is approved', async () => {
    const flow = example('Order with steps');
    assert.ok(!flow.some(({ z, type }) => z === 'steps' && type === 'function'));
    await world.red.deploy(flow);
    const operationWith = (status, key) =>
      until(async () => {
        const found = (await world.operations('route=steps-route')).find(
          (each) => each.status === status && key.test(each.key),
        );
        return found && world.red.get(`operations/${found.id}`);
      }, `an order that is ${status}`);
    const callsOf = ({ attemptLog }) =>
      attemptLog.flatMap(({ calls = [] }) => calls.map(({ reply }) => JSON.parse(reply)));

    await press('steps-small');
    await world.red.post('/sales-orders', { id: '5001', customer: 'Example Ltd', total: 2400 });
    const small = await operationWith('completed', /^S-/);
    assert.deepEqual(callsOf(small), [
      { id: small.key, customer: 'Example Ltd', total: 120 },
      { order: small.key, document: `SO-${small.key}` },
    ]);

    const held = await operationWith('clarification', /5001/);
    assert.equal(callsOf(held).length, 1);
    assert.equal((await world.red.api('POST', `cases/${held.case}/approve`, {})).status, 200);
    const { approvedAt, ...confirmation } = callsOf(await operationWith('completed', /5001/)).at(-1);
    assert.deepEqual([confirmation, Date.parse(approvedAt) > 0], [{ order: '5001', document: 'SO-5001' }, true]);
  });

  it('Supplier XML takes the invoice out of its envelope', async () => {
    await world.red.deploy(example('Supplier XML'));
    await press('supplier-sample');
    const [{ key, record }] = await world.ended('supplier-invoices');
    assert.equal(key, 'R-2044');
    assert.match(record.payload, /^<s:Invoice [^>]*xmlns:s="urn:example:supplier"/);
  });

  it('Supplier XML answers SOAP with an envelope, and cXML with a response', async () => {
    const flows = example('Supplier XML');
    const sample = (id) => flows.find((node) => node.id === id).testMessage;
    const post = (path, body) => world.red.post(path, body, { 'content-type': 'text/xml' });
    await world.red.deploy(flows);
    assert.match((await post('/supplier', sample('supplier-dispatch'))).body, /<soap:Body\/><\/soap:Envelope>$/);
    const header =
      '<Header><Sender><Credential><SharedSecret>abracadabra</SharedSecret></Credential></Sender></Header>';
    const confirmation = sample('supplier-cxml').replace('<Request>', `${header}<Request>`);
    assert.match((await post('/supplier/cxml', confirmation)).body, /<Status code="200" text="OK"\/>/);
    assert.equal((await world.ended('supplier-confirmations'))[0].key, 'PO-7');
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

  it('Batch delivery delivers 25 records, and makes a case of the refused one', async () => {
    await world.red.deploy(example('Batch delivery'));
    await press('batches-sample');
    const operations = await world.ended('batches-route', 25);
    assert.deepEqual(
      operations.map(({ status, attemptLog }) => [status, JSON.parse(attemptLog[0].calls[0].reply).sku]),
      Array.from({ length: 25 }, (_, index) => [index === 12 ? 'clarification' : 'completed', `K-${index + 1}`]),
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
