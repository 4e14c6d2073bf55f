const assert = require('node:assert/strict');
const { RoutePlanner } = require('../../dist/lib/intake/route-planner');
const { describe: inWords } = require('../../dist/lib/model/problems/problem');

/** The record's key, or the cause of its case. */
function keyOf(key, payload, headers = {}) {
  const [arrival] = new RoutePlanner('route', { key }, 1e6).plan({ record: { payload, headers, properties: {} } });
  return arrival.cause ? inWords(arrival.cause.problem) : arrival.key;
}

describe('A business key', () => {
  it('is made of several fields, of which each is needed', () => {
    const key = ['sku', '$.store', ' '];
    assert.equal(keyOf(key, { sku: 'A-1', store: 7 }), 'A-1 / 7');
    assert.equal(keyOf(key, { sku: '1/2', store: false }), '1/2 / false');
    assert.equal(keyOf(key, { sku: 'A-1' }), 'The record has no business key at $.store.');
    assert.equal(keyOf(['/o/@sku', '/o/store'], '<o sku="A-1"><store>7</store></o>'), 'A-1 / 7');
  });

  it('is never the same for different values', () => {
    const values = ['a', 'b', 'a / b', 'a /', '/ b', '/', '"a', 'b"', '"a / b"'];
    const keys = values.flatMap((x) => values.map((y) => keyOf(['x', 'y'], { x, y })));
    assert.equal(new Set(keys).size, keys.length);
  });

  it('is no value that names nothing', () => {
    const written = [
      'null',
      'undefined',
      'NaN',
      'None',
      '[object Object]',
      '#N/A',
      'n/a',
      '-',
      '{{id}}',
      '${id}',
      'TRUE',
    ];
    for (const id of [
      ...written,
      '00000000-0000-0000-0000-000000000000',
      true,
      false,
      NaN,
      Infinity,
      {},
      new Date(NaN),
    ]) {
      assert.match(
        keyOf('id', { id }),
        /^The record has no business key at id\. It has “.+” there, which names no record\.$/,
      );
    }
    for (const id of [null, '', ' ', '\u200b', [], [null]])
      assert.equal(keyOf('id', { id }), 'The record has no business key at id.');
    for (const id of [0, '0', 'NA', 'NAN', 'nullable', '-1']) assert.equal(keyOf('id', { id }), String(id));
  });

  it('is the same with hidden characters around it', () => {
    assert.equal(keyOf('id', { id: '\u200b\u00a0 4711\u200e\r\n' }), '4711');
  });

  for (const [field, payload, hint, headers] of [
    ['orderId', { orderID: 1 }, 'orderID'],
    ['orderId', { order_id: 1 }, 'order_id'],
    ['orderId', { oderId: 1 }, 'oderId'],
    ['orderId', { order: { orderId: 1 } }, 'order.orderId'],
    ['payload.id', { id: 1 }, 'id'],
    ['id', { '\ufeffid': 1 }, "$['<U+FEFF>id']"],
    ['id', { 'id ': 1 }, "$['id<U+0020>']"],
    ['order no', { 'order\u00a0no': 1 }, "$['order<U+00A0>no']"],
    ['/Order/Id', '<Order><ID>1</ID></Order>', '/Order/ID'],
    ['header:x-orderid', {}, 'header:x-order-id', { 'x-order-id': '1' }],
  ]) {
    it(`that is missing at ${field} points to ${hint}`, () => {
      const cause = keyOf(field, payload, headers);
      assert.equal(cause, `The record has no business key at ${field}. It does have ${hint}.`);
    });
  }

  it('is needed for a version', () => {
    assert.throws(() => new RoutePlanner('route', { version: 'at' }, 1e6), /A version needs a business key/);
  });
});
