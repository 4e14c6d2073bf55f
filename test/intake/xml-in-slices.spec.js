const assert = require('node:assert/strict');
const { withRows } = require('../../dist/lib/intake/file-rows');
const { RoutePlanner } = require('../../dist/lib/intake/route-planner');

const LIMIT = 16 * 1024 * 1024;

describe('A large XML file', () => {
  const planner = new RoutePlanner('orders', { each: '//Order', key: '/Order/@id' }, LIMIT);
  const orders = Array.from({ length: 5000 }, (_, id) => `<Order id="${id}">😀 &amp; <![CDATA[<ü>]]>\r\n</Order>`);
  const text = `\n<Orders>${orders.join('')}</Orders>`;
  const incoming = (payload) => ({ record: { payload, headers: {}, properties: { filename: 'a.xml' } } });

  it('is read in slices, to the same records', async () => {
    for (const payload of [text, Buffer.from(text), Buffer.from(`\ufeff${text}`, 'utf16le')]) {
      const read = await withRows(planner.intake, incoming(payload), LIMIT);
      assert.equal(read.read.kind, 'xml');
      assert.deepEqual(planner.plan(read), planner.plan(incoming(payload)));
    }
  });

  it('is the same case if it is broken', async () => {
    const broken = incoming(text.slice(0, -20));
    const [arrival] = planner.plan(await withRows(planner.intake, broken, LIMIT));
    assert.equal(arrival.cause.problem.code, 'broken-xml');
    assert.deepEqual([arrival], planner.plan(broken));
  });
});
