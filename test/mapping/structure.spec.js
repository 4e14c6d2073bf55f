const assert = require('node:assert/strict');
const fc = require('fast-check');
const { apply, compile, fieldsOf, mapped } = require('./apply');

const order = {
  id: 4711,
  customer: { first: 'Ada', last: 'Byron' },
  tags: ['b2b', 'rush'],
  items: [
    { sku: 'A', quantity: 2, price: 1.5, taxes: [{ rate: 19 }, { rate: 7 }] },
    { quantity: 0, price: 4, taxes: [] },
    { sku: 'C', quantity: 1, price: 3, taxes: [{ rate: 7 }] },
  ],
};
const from = (field, more) => ({ from: field, ...more });
const optional = (field) => from(field, { optional: true });

describe('A map’s structure', () => {
  it('builds objects from fields, constants, texts, headers and other properties', async () => {
    const fields = fieldsOf({
      'head.number': 'id',
      'head.name': { value: '{{customer.last}}, {{ customer.first }}' },
      'head.channel': { value: 'web' },
      blank: { value: '' },
      nothing: { value: null },
      'parties[0].id': 'msg:reply.id',
      shop: 'header:X-Shop',
      "['Price (net)']": 'items[0].price',
      tags: 'tags',
    });
    assert.deepEqual(await mapped(fields, order, { msg: { reply: { id: 7 } }, headers: { 'x-shop': 'eu' } }), {
      head: { number: 4711, name: 'Byron, Ada', channel: 'web' },
      blank: '',
      nothing: null,
      parties: [{ id: 7 }],
      shop: 'eu',
      'Price (net)': 1.5,
      tags: ['b2b', 'rush'],
    });
  });

  it('keeps nested lists aligned, and repeats what is above them', async () => {
    const fields = fieldsOf({
      'lines[*].article': optional('items[*].sku'),
      'lines[*].order': 'id',
      'lines[*].taxes[*].rate': 'items[*].taxes[*].rate',
      'lines[*].taxes[*].of': { value: '{{items[*].quantity}} × {{items[*].price}}' },
      'labels[*]': 'tags',
    });
    assert.deepEqual(await mapped(fields, order), {
      lines: [
        {
          article: 'A',
          order: 4711,
          taxes: [
            { rate: 19, of: '2 × 1.5' },
            { rate: 7, of: '2 × 1.5' },
          ],
        },
        { order: 4711, taxes: [] },
        { article: 'C', order: 4711, taxes: [{ rate: 7, of: '1 × 3' }] },
      ],
      labels: ['b2b', 'rush'],
    });
  });

  it('gives each item its own values, whichever are missing, from JSON and from XML', async () => {
    const value = fc.stringMatching(/^[a-z]{1,4}$/);
    const lines = fc.array(fc.record({ a: value, b: value, c: value }, { requiredKeys: [], noNullPrototype: true }), {
      minLength: 2,
      maxLength: 6,
    });
    const fields = (path) =>
      ['a', 'b', 'c'].map((name) => ({ to: `out[*].${name}`, from: path + name, optional: true }));
    const element = (line) =>
      `<line>${Object.entries(line)
        .map(([name, text]) => `<${name}>${text}</${name}>`)
        .join('')}</line>`;
    const holds = async (list) => {
      assert.deepEqual(await mapped(fields('list[*].'), { list }), { out: list });
      assert.deepEqual(await mapped(fields('/doc/line/'), `<doc>${list.map(element).join('')}</doc>`), { out: list });
    };
    await fc.assert(fc.asyncProperty(lines, holds), { seed: 32, numRuns: 100 });
  });

  it('follows the list that a field names, to filter it or to flatten it', async () => {
    const filtered = fieldsOf({ 'lines[*]': 'items[?(@.quantity > 0)]', 'lines[*].article': 'items[*].sku' });
    assert.deepEqual(await mapped(filtered, order), { lines: [{ article: 'A' }, { article: 'C' }] });
    const flat = fieldsOf({
      '[*].article': 'items[*].sku',
      '[*].rate': 'items[*].taxes[*].rate',
      '[*]': 'items[*].taxes',
    });
    assert.deepEqual(await mapped(flat, order), [
      { article: 'A', rate: 19 },
      { article: 'A', rate: 7 },
      { article: 'C', rate: 7 },
    ]);
  });

  it('finds the repeating element in XML, with one line or many, beside fields of the head', async () => {
    const fields = fieldsOf({
      'lines[*].id': '/Invoice/Line/ID',
      'lines[*].name': '/Invoice/Line/Item/Name',
      'lines[*].unit': optional('/Invoice/Line/Quantity/@unit'),
      'lines[*].invoice': '/Invoice/ID',
      'lines[*].notes[*]': '/Invoice/Line/Note',
    });
    const one = '<Line><ID>1</ID><Note>x</Note><Note>y</Note><Item><Name>Nut</Name></Item></Line>';
    const two = '<Line><ID>2</ID><Quantity unit="KG">3</Quantity><Item><Name>Salt</Name></Item></Line>';
    const invoice = (lines) => `<u:Invoice xmlns:u="urn:u"><ID>R1</ID>${lines}</u:Invoice>`;
    const first = { id: '1', name: 'Nut', invoice: 'R1', notes: ['x', 'y'] };
    assert.deepEqual(await mapped(fields, invoice(one)), { lines: [first] });
    assert.deepEqual(await mapped(fields, invoice(one + two)), {
      lines: [first, { id: '2', name: 'Salt', unit: 'KG', invoice: 'R1', notes: [] }],
    });
    const marked = fieldsOf({ 'lines[*].note': '/Invoice/Line[*]/Note' });
    assert.match((await apply(marked, invoice(one))).lacks[0], /item 1: \S+ has 2 values where one is needed/);
  });

  it('neither loses nor doubles the only line for what is below it', async () => {
    const fields = (name) =>
      fieldsOf({
        'lines[*].id': optional(`/d/${name}/id`),
        'lines[*].a': optional(`/d/${name}/part/a`),
        'lines[*].b': optional(`/d/${name}/part/b`),
      });
    assert.deepEqual(await mapped(fields('row'), '<d><row><id>1</id></row></d>'), { lines: [{ id: '1' }] });
    const { lacks } = await apply(fields('Line'), '<d><Line><part><a>1</a></part><part><a>2</a></part></Line></d>');
    assert.match(lacks[0], /has 2 values/);
  });

  it('says why a payload cannot be read, unless no field reads it', async () => {
    await assert.rejects(apply(fieldsOf({ a: optional('id') }), '<a/>'), /those of JSON or CSV rows/);
    await assert.rejects(apply(fieldsOf({ a: '/a' }), { a: 1 }), /no XML text/);
    await assert.rejects(apply(fieldsOf({ a: '[0].a' }), 'a,b\r1,2\r1,2\r3,4,5'), /line 4/);
    assert.deepEqual(await mapped(fieldsOf({ a: 'msg:topic' }), '{"broken', { msg: { topic: 't' } }), { a: 't' });
  });

  it('reads CSV rows, parsed or as text', async () => {
    const fields = fieldsOf({ 'rows[*].sku': "[*]['Art. Nr.']", 'rows[*].price': from('[*].Preis', { as: 'number' }) });
    const expected = { rows: [{ sku: '007', price: 1234.5 }] };
    assert.deepEqual(await mapped(fields, Buffer.from('\ufeffArt. Nr.;Preis\r\n007;1.234,50\r\n')), expected);
    assert.deepEqual(await mapped(fields, [{ 'Art. Nr.': '007', Preis: '1.234,50' }]), expected);
  });

  it('evaluates JSONata once, or for each item', async () => {
    const fields = fieldsOf({
      total: { expression: '$sum(payload.items.(price * quantity))' },
      'lines[*].quantity': 'items[*].quantity',
      'lines[*].net': { expression: 'payload.items.(price * quantity)' },
      'lines[*].position': { expression: '($index + 1) * 10' },
      'lines[*].name': { expression: 'msg.payload.id & $item.sku' },
    });
    const { total, lines } = await mapped(fields, JSON.stringify(order));
    assert.equal(total, 6);
    assert.deepEqual(lines.map(Object.values), [
      [2, 3, 10, '4711A'],
      [0, 0, 20, '4711'],
      [1, 3, 30, '4711C'],
    ]);
    const shifted = fieldsOf({
      'lines[*].quantity': 'items[*].quantity',
      'lines[*].sku': { expression: 'payload.items.sku' },
    });
    assert.match((await apply(shifted, order)).lacks[0], /values \(2\) and of the items \(3\) differ/);
  });

  it('keeps the source, which it neither changes nor shares', async () => {
    const source = structuredClone(order);
    const fields = fieldsOf({
      'customer.first': { value: 'A.' },
      'items[*].stock': { value: 'W1' },
      gone: optional('gone'),
    });
    const result = await mapped(fields, source, { keep: true });
    assert.deepEqual(result, {
      ...order,
      customer: { first: 'A.', last: 'Byron' },
      items: order.items.map((item) => ({ ...item, stock: 'W1' })),
    });
    result.items[0].taxes.pop();
    assert.deepEqual(source, order);
    await assert.rejects(apply([], '<a/>', { keep: true }), /cannot be kept in JSON/);
  });

  it('takes __proto__ and constructor for ordinary names', async () => {
    const source = JSON.parse('{"__proto__": {"admin": true}, "id": 1}');
    const result = await mapped(fieldsOf({ '__proto__.id': 'id', 'constructor.prototype.id': 'id' }), source, {
      keep: true,
    });
    assert.equal(
      JSON.stringify(result),
      '{"__proto__":{"admin":true,"id":1},"id":1,"constructor":{"prototype":{"id":1}}}',
    );
    assert.deepEqual([result.admin, {}.id], [undefined, undefined]);
  });

  it('names all that a record lacks', async () => {
    const fields = fieldsOf({
      email: 'customer.email',
      name: { value: '{{customer.title}} {{customer.last}}' },
      'lines[*].article': 'items[*].sku',
      'lines[*].weight': 'items[*].weight',
      'parcels[*].id': 'parcels[*].id',
      'extras[*].id': optional('extras[*].id'),
      sku: 'items[*].sku',
      born: from('customer.last', { as: 'date' }),
    });
    assert.deepEqual(
      (await apply(fields, order)).lacks.map((lack) => lack.replace(/ For a list.*/, '')),
      [
        'For email: customer.email has no value.',
        'For name: customer.title has no value.',
        'For lines[*].article, item 2: items[*].sku has no value.',
        'For lines[*].weight, items 1, 2, 3: items[*].weight has no value.',
        'For parcels[*].id: The record lacks the list that parcels[*].id reads.',
        'For sku: items[*].sku has 2 values where one is needed.',
        'For born: “Byron” is not a date.',
      ],
    );
  });

  it('looks values up in tables, and does as `missing` says', async () => {
    const table = (missing, more) => from('code', { table: 'codes', missing, ...more });
    const tables = { codes: { 7: '70' } };
    const lenient = fieldsOf({
      kept: table('keep'),
      other: table('fallback', { fallback: '0', as: 'number' }),
      none: table('fallback'),
    });
    assert.deepEqual(await mapped(lenient, { code: 7 }, { tables }), { kept: '70', other: 70, none: '70' });
    assert.deepEqual(await mapped(lenient, { code: 8 }, { tables }), { kept: 8, other: 0 });
    const strict = fieldsOf({
      a: table('wait'),
      b: table(),
      c: from('id', { table: 'ids', missing: 'wait', optional: true }),
    });
    assert.deepEqual((await apply(strict, { code: ' 8 ', id: 'X' }, { tables })).missing, [
      { table: 'codes', key: '8', fields: [0, 1], waits: false },
      { table: 'ids', key: 'X', fields: [2], waits: true },
    ]);
  });

  for (const [fields, cause, format] of [
    [[], /has no fields/],
    ['id', /must be a list/],
    [[{ from: 'id' }], /Field 1.*needs a target/],
    [[{ to: 'a', from: '' }], /needs a source/],
    [[{ to: 'a', from: 'b', value: 'c' }], /only one of/],
    [[{ to: 'a..b', from: 'b' }], /no path in JSON/],
    [
      [
        { to: 'a', from: 'b' },
        { to: 'a', from: 'c' },
      ],
      /Field 2 \(a\): An earlier field already fills a/,
    ],
    [fieldsOf({ a: 'b', 'a.c': 'c' }), /does not fit an earlier field/],
    [fieldsOf({ 'a[*].x': 'b[*].x', 'a[*].y': 'c[*].y' }), /a\[\*\] is filled from two lists/],
    [fieldsOf({ 'a[*].x': 'b[*].x', 'a[*].y': 'b[?(@.y)].y' }), /two lists/],
    [fieldsOf({ a: { value: '{{b' } }), /not closed/],
    [fieldsOf({ a: { expression: '1 +' } }), /no JSONata/],
    [fieldsOf({ a: { value: 'x', as: 'number' } }), /“x” is not a number/],
    [fieldsOf({ a: from('b', { pattern: '0.00' }) }), /for a number or a date/],
    [fieldsOf({ '/a/1b': 'b' }), /no path in XML/, 'xml'],
    [fieldsOf({ '/a/x': 'b', '/b/x': 'b' }), /one root element/, 'xml'],
    [fieldsOf({ '/a/p:x': 'b' }), /Add the field \/a\/@xmlns:p/, 'xml'],
  ])
    it(`refuses a mistake: ${cause.source}`, () => assert.throws(() => compile(fields, { format }), cause));
});
