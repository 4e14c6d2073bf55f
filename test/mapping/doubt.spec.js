// Records from which a map could easily make a plausible and wrong result.
const assert = require('node:assert/strict');
const { apply, fieldsOf, mapped } = require('./apply');

const optional = (from, more) => ({ from, optional: true, ...more });
const lacks = async (...given) => (await apply(...given)).lacks.join(' ');

describe('A map', () => {
  const discounted = { id: 7, l: [{ sku: 'A' }, { sku: 'B', off: 50 }, { sku: 'C' }] };

  it('gives no line the value that an expression has found on another', async () => {
    const fields = (expression) => fieldsOf({ 'l[*].sku': 'l[*].sku', 'l[*].x': { expression, optional: true } });
    assert.match(await lacks(fields('payload.l.off'), discounted), /values \(1\) and of the items \(3\) differ/);
    for (const [expression, x] of [
      ['payload.id', 7],
      ['$sum(payload.l.off)', 50],
    ])
      assert.deepEqual(
        (await mapped(fields(expression), discounted)).l.map((line) => line.x),
        [x, x, x],
      );
  });

  it('reads a search at any depth from the line itself, or from outside all lines', async () => {
    const xml = '<O><Id>7</Id><L><Sku>A</Sku></L><L><Sku>B</Sku><Off>50</Off></L><L><Sku>C</Sku></L></O>';
    for (const [record, sku, off, id] of [
      [xml, '//L[*]/Sku', '//Off', '//Id'],
      [discounted, 'l[*].sku', '$..off', '$..id'],
    ]) {
      const fields = fieldsOf({
        'l[*].sku': sku,
        'l[*].off': optional(off, { as: 'number' }),
        'l[*].id': { from: id, as: 'number' },
      });
      assert.deepEqual(
        (await mapped(fields, record)).l,
        discounted.l.map((line) => ({ ...line, id: 7 })),
      );
    }
  });

  for (const [expression, payload, result] of [
    ['payload.a * payload.b', { a: 19.99, b: 2.5 }, '49.98'],
    ['payload.a * payload.b', { a: 1.15, b: 1.5 }, '1.73'],
    ['(payload.a - payload.b) * 0.05', { a: 100.1, b: 100 }, '0.01'],
  ]) {
    it(`rounds ${expression} of ${JSON.stringify(payload)} to ${result}`, async () =>
      assert.deepEqual(await mapped(fieldsOf({ x: { expression, as: 'text', pattern: '0.00' } }), payload), {
        x: result,
      }));
  }

  it('takes a single object for a list of one', async () => {
    const fields = fieldsOf({
      'l[*].sku': optional('l[*].sku'),
      'l[*].t[*].rate': optional('l[*].t[*].rate'),
      'n[*]': 'n.*',
    });
    const result = await mapped(fields, { l: { sku: 'A', t: { rate: 7 } }, n: { a: 1, b: 2 } });
    assert.deepEqual(result, { l: [{ sku: 'A', t: [{ rate: 7 }] }], n: [1, 2] });
  });

  it('leaves a code out, and does not keep it, where the fallback is empty', async () => {
    const code = (to, from = to) => ({ to, from, table: 't', missing: 'fallback' });
    const date = { to: 'day', from: 'day', as: 'date', optional: true };
    assert.deepEqual(await mapped([code('pay'), date], { id: 1, pay: 'x', day: '' }, { keep: true }), { id: 1 });
    assert.equal(await mapped([code('pay')], { id: 1, pay: 'x' }, { keep: true, format: 'csv' }), 'id,pay\r\n1,\r\n');
    const xml = await mapped([code('/O/Pay'), code('/O/@by')], '<O by="x"><Id>1</Id><Pay>x</Pay></O>', {
      keep: true,
      format: 'xml',
    });
    assert.match(xml, /<O><Id>1<\/Id><\/O>$/);
  });

  for (const [text, pattern, expected] of [
    ['2026-10-25T02:30:00', 'iso Europe/Berlin', /skip or repeat/],
    ['2026-03-29T02:30:00', 'unix Europe/Berlin', /skip or repeat/],
    ['2026-10-25T02:30:00', 'HH:mm Europe/Berlin', '02:30'],
    ['2026-10-25T01:30:00', 'iso Europe/Berlin', '2026-10-25T01:30:00+02:00'],
    ['2026-03-04T23:30:00Z', 'YYYY-MM-DD HH:mm +02:00', '2026-03-05 01:30 +02:00'],
  ]) {
    it(`makes ${expected} of ${text} as ${pattern}`, async () => {
      const fields = fieldsOf({ x: { from: 'x', as: 'date', pattern } });
      if (expected instanceof RegExp) assert.match(await lacks(fields, { x: text }), expected);
      else assert.deepEqual(await mapped(fields, { x: text }), { x: expected });
    });
  }

  it('names the entry whose value does not fit', async () => {
    const fields = fieldsOf({ unit: { from: 'unit', table: 'units', as: 'number' } });
    assert.match(
      await lacks(fields, { unit: 'kg' }, { tables: { units: { kg: 'abc' } } }),
      /“kg” in the table “units”.*“abc” is not/,
    );
  });

  it('counts a nil element as missing', async () =>
    assert.match(await lacks(fieldsOf({ n: '/O/N' }), '<O xmlns:xsi="x"><N xsi:nil="true"/></O>'), /has no value/));
});
