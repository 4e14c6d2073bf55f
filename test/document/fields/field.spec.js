const assert = require('node:assert/strict');
const fc = require('fast-check');
const { payloadOf } = require('../../../dist/lib/document/document');
const { compileField, hitsOf } = require('../../../dist/lib/document/fields/field');
const { checkField } = require('../../../dist/lib/document/fields/field-syntax');
const { listFields } = require('../../../dist/lib/document/fields/outline');
const { splitRecords } = require('../../../dist/lib/document/records');
const { readIdentifier } = require('../../../dist/lib/document/values/identifier');
const { ProblemError } = require('../../../dist/lib/model/problems/problem');
const { codesOf, refusalOf, subjectOf } = require('../../rules/subjects');

const SEEDED = { seed: 7, numRuns: 2000 };
const hits = (field, payload, context) => hitsOf(compileField(field).locate(subjectOf(payload, context)));
const order = {
  'Order No': 5,
  lines: [
    { sku: 'A', qty: 1, max: 3, gift: false },
    { sku: 'B', qty: '9,5', max: 3, gift: true, maker: { id: 7 } },
    { sku: 'C', qty: null },
  ],
};

describe('fields', () => {
  for (const [field, expected] of Object.entries({
    '  $.lines[0].sku ': 'A',
    'lines[-1].sku': 'C',
    'lines[1:].sku': 'BC',
    'lines[::2].sku': 'AC',
    'lines[2,0]["sku"]': 'CA',
    '$..sku': 'ABC',
    'lines.length': '3',
    'Order No': '5',
    'lines[?(@.qty < 5)].sku': 'A',
    'lines[?5 < @.qty].sku': 'B',
    'lines[?@.qty > @.max].sku': 'B',
    "lines[?(@.maker.id === '7' || @.sku == 'C')].sku": 'BC',
    'lines[?(!(@.qty == null) && !@.gift)].sku': 'A',
    "lines[?(@['sku'] != 'A')].sku": 'BC',
    'lines.map': '',
    __proto__: '',
    'lines.__proto__': '',
  })) {
    it(`reads ${field}`, () => assert.equal(hits(field, order).join(''), expected));
  }

  it('reads headers and message properties', () => {
    const req = Object.assign(
      Object.create({
        get path() {
          return '/orders';
        },
      }),
      { params: { id: '4' } },
    );
    const context = { headers: { 'x-topic': 'paid' }, msg: { req } };
    const found = ['Header: X-Topic', 'msg:req.params.id', 'msg:req.path'].flatMap((field) =>
      hits(field, '<a/>', context),
    );
    assert.deepEqual(found, ['paid', '4', '/orders']);
  });

  it('refuses what it would only seem to understand', () => {
    const fields = [
      'a[(@.length-1)]',
      'a[?(@.b.match(/x/))]',
      'a[?length(@.b)>1]',
      'a[?(@.b=1)]',
      'a[::-1]',
      'a^',
      'a.',
      'Order/Line',
      'type == 1',
      "a[?(@.b>'x')]",
      '/a/text()',
      '/a/..',
      '/',
      'msg:',
      'header:a b',
      '/a'.repeat(31),
      `a[?${'('.repeat(5000)}`,
    ];
    for (const field of fields) assert.equal(codesOf(checkField(field))[0], 'malformed-field', field);
  });

  it('finds each place once and in order, however often a field descends', () => {
    assert.deepEqual(hits('//a//b', '<a><a><b>1</b></a><b>2<b>3</b></b></a>'), ['1', '2', '3']);
    assert.equal(
      hits('//a//a//a//a//b', `${'<a>'.repeat(200)}${'<b/>'.repeat(1000)}${'</a>'.repeat(200)}`).length,
      1000,
    );
    assert.deepEqual(hits('$..a..a..a..a..b', `${'{"a":'.repeat(200)}{"b":1}${'}'.repeat(200)}`), [1]);
  });

  it('copes with a very wide list and with a circular object', () => {
    assert.equal(hits('$..l[*].a', { l: Array.from({ length: 200_000 }, () => ({ a: 1 })) }).length, 200_000);
    const circle = {};
    circle.next = circle;
    assert.deepEqual(refusalOf(() => hits('$..a', circle)).codes, ['too-deep']);
  });

  it('either refuses any text as a field, or reads with it', async () => {
    const tokens = [
      ...'$.[]()*?@/:,!<\'"\\ a0-'.split(''),
      '..',
      '//',
      '[?(@.qty',
      ')]',
      '==',
      '&&',
      'lines',
      'msg:',
      'header:',
      "'a'",
    ];
    const subjects = [order, '<a a="1"><a/></a>', 'text'].map((payload) => subjectOf(payload));
    let accepted = 0;
    const property = fc.property(fc.array(fc.constantFrom(...tokens), { maxLength: 7 }), (parts) => {
      const text = parts.join('');
      if (checkField(text)) return assert.throws(() => compileField(text), ProblemError);
      accepted++;
      for (const subject of subjects) assert.ok(Array.isArray(compileField(text).locate(subject)));
    });
    await fc.assert(property, { ...SEEDED, numRuns: 10_000 });
    assert.ok(accepted > 300);
  });

  it('finds in any XML tree what following the levels one by one finds', () => {
    const name = fc.constantFrom('a', 'b');
    const { tree } = fc.letrec((tie) => ({
      tree: fc.record({
        name,
        children: fc.oneof({ maxDepth: 4 }, fc.constant([]), fc.array(tie('tree'), { maxLength: 3 })),
      }),
    }));
    const levels = fc.array(fc.tuple(fc.constantFrom('/', '//'), fc.constantFrom('a', 'b', '*')), {
      minLength: 1,
      maxLength: 4,
    });
    const below = ({ children }) => children.flatMap((child) => [child, ...below(child)]);
    const property = fc.property(tree, levels, (root, path) => {
      const all = [root, ...below(root)];
      const write = (node) => `<${node.name}>${all.indexOf(node)}${node.children.map(write).join('')}</${node.name}>`;
      const reached = path.reduce(
        (nodes, [axis, wanted]) =>
          nodes
            .flatMap((node) => (axis === '/' ? node.children : below(node)))
            .filter((node) => [node.name, '*'].includes(wanted)),
        [{ children: [root] }],
      );
      const expected = all.flatMap((node, at) => (reached.includes(node) ? [String(at)] : []));
      assert.deepEqual(hits(path.flat().join(''), write(root)), expected);
    });
    return fc.assert(property, { ...SEEDED, numRuns: 500 });
  });
});

describe('identifiers', () => {
  const identifier = (id) => readIdentifier(compileField('id'), subjectOf({ id })).value;

  it('are one text however they were written', () => {
    assert.deepEqual([42, ' 42\n', [42, '42', null]].map(identifier), ['42', '42', '42']);
    assert.equal(identifier('Mu\u0308ller'), 'M\u00fcller');
    assert.deepEqual([undefined, null, ' ', []].map(identifier), [undefined, undefined, undefined, undefined]);
  });

  it('are refused once a spreadsheet has spoilt them', () => {
    for (const id of ['4,01235E+12', '4.01235E+12', '4E+12', '#DIV/0!'])
      assert.deepEqual(refusalOf(() => identifier(id)).codes, ['identifier-spoilt']);
    assert.deepEqual(['4E12', '#1001'].map(identifier), ['4E12', '#1001']);
  });

  it('are refused when in doubt', () => {
    const codes = [2 ** 53, [1, 2], { a: 1 }, 'x'.repeat(513)].map((id) => refusalOf(() => identifier(id)).codes[0]);
    assert.deepEqual(codes, ['rounded-number', 'several-identifiers', 'identifier-not-text', 'identifier-too-long']);
  });
});

describe('records', () => {
  const records = (field, payload) => splitRecords(compileField(field), subjectOf(payload)).map(payloadOf);

  it('are the items of a list, named either way', () => {
    const rows = [{ a: 1 }, [1, 2], null, '{"broken'];
    for (const field of ['rows', 'rows[*]']) assert.deepEqual(records(field, { rows }), rows);
    assert.deepEqual(records('rows', { rows: { a: 1 } }), [{ a: 1 }]);
    assert.deepEqual(records('rows', { rows: null }), []);
  });

  it('are XML elements with their namespaces', () => {
    const batch = '<b xmlns="urn:b" xmlns:p="urn:p"><p:o>1</p:o><o xmlns="urn:o"/></b>';
    assert.deepEqual(records('/b/o', batch), [
      '<p:o xmlns="urn:b" xmlns:p="urn:p">1</p:o>',
      '<o xmlns="urn:o" xmlns:p="urn:p"/>',
    ]);
  });

  it('cannot multiply a long declaration without end', () => {
    const batch = `<b xmlns:p="${'u'.repeat(100_000)}">${'<o/>'.repeat(10_000)}</b>`;
    assert.deepEqual(refusalOf(() => records('/b/o', batch)).codes, ['records-too-large']);
  });
});

describe('the list of fields', () => {
  const listed = (payload) =>
    listFields(subjectOf(payload).document).map(({ field, example }) => `${field}=${example}`);

  it('covers JSON and XML', () => {
    assert.deepEqual(listed({ 'a.b': 1, tags: ['x'], l: [{ s: null }, { s: 'K' }] }), [
      "$['a.b']=1",
      'tags=x',
      'l=',
      'l[*]=',
      'l[*].s=K',
    ]);
    assert.deepEqual(listed('<p:a xmlns:p="u" p:id="1"><b>x</b><b>y</b></p:a>'), ['/a=', '/a/@id=1', '/a/b=x']);
  });

  it('is bounded', () => {
    assert.equal(listed(Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`k${at}`, at]))).length, 1000);
  });

  it('spells any key so that the field finds it', () => {
    const key = fc.oneof(fc.string(), fc.string({ unit: 'binary' }), fc.constantFrom('__proto__', 'msg:a', '$', '/a'));
    const property = fc.property(key, key, (outer, inner) => {
      const payload = { [outer]: { [inner]: 'found' } };
      assert.deepEqual(hits(listFields(subjectOf(payload).document)[1].field, payload), ['found']);
    });
    return fc.assert(property, SEEDED);
  });
});
