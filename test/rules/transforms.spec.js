const assert = require('node:assert/strict');
const { inspect } = require('node:util');
const { runInNewContext } = require('node:vm');
const { lookUp } = require('../../dist/lib/rules/lookup');
const { compileRules } = require('../../dist/lib/rules/rule-set');
const { codesOf, refusalOf, rule, subjectOf } = require('./subjects');

const run = (payload, ...transforms) => lookUp(compileRules([{ id: 'a', to: 'out', transforms }]), subjectOf(payload));

describe('transforms', () => {
  it('change a copy of JSON that shares nothing with the input', () => {
    const input = { shop: { id: 7 }, order: { lines: [{ sku: 'A' }] } };
    const before = structuredClone(input);
    const { payload, properties } = run(
      input,
      { target: 'child', name: 'shop', source: 'shop' },
      { target: 'root', source: 'order' },
      { target: 'property', name: 'rush', value: false },
      { target: 'msg', name: 'msg.topic', source: 'shop.id', value: '' },
    );
    assert.deepEqual(payload, { lines: [{ sku: 'A' }], shop: { id: 7 }, rush: false });
    assert.deepEqual(properties, { topic: 7 });
    payload.lines[0].sku = payload.shop.id = 'changed';
    assert.deepEqual(input, before);
  });

  it('keep a list whole, and append to one', () => {
    assert.deepEqual(run({ l: [1, 2] }, { target: 'root', source: 'l' }).payload, [1, 2]);
    assert.deepEqual(run({ l: [1], n: 2 }, { target: 'child', name: 'l', source: 'n' }).payload.l, [1, 2]);
  });

  it('work on objects from a Function node, with their Buffers', () => {
    const input = runInNewContext('({ file })', { file: Buffer.from('x') });
    assert.deepEqual(run(input, { target: 'property', name: 'a', value: 1 }).payload, { file: Buffer.from('x'), a: 1 });
  });

  it('treat __proto__ as a name like any other', () => {
    const { payload } = run('{"__proto__":{"admin":1},"a":{"__proto__":2}}', {
      target: 'property',
      name: '__proto__',
      value: { admin: 3 },
    });
    assert.equal(JSON.stringify(payload), '{"__proto__":{"admin":3},"a":{"__proto__":2}}');
    assert.equal(payload.admin, undefined);
    assert.equal({}.admin, undefined);
  });

  it('leave each XML element in its namespace', () => {
    const envelope = '<s:E xmlns:s="urn:s"><s:H><Id>1</Id></s:H><s:B><O xmlns="urn:o">a<L/>b</O></s:B></s:E>';
    const { payload } = run(envelope, { target: 'root', source: '/E/B/*' }, { target: 'child', source: '//Id' });
    assert.equal(payload, '<O xmlns:s="urn:s" xmlns="urn:o">a<L/>b<Id xmlns:s="urn:s" xmlns="">1</Id></O>');
    assert.equal(run('<p:a xmlns:p="u"/>', { target: 'type', value: 'b' }).payload, '<p:b xmlns:p="u"/>');
  });

  it('keep text from becoming markup', () => {
    const { payload } = run('<a>&lt;b/&gt;"</a>', { target: 'property', name: 'c', source: '/a' });
    assert.equal(payload, '<a c="&lt;b/>&quot;">&lt;b/&gt;"</a>');
  });

  for (const [code, payload, transform] of [
    ['source-not-found', {}, { target: 'msg', name: 'topic', source: 'a' }],
    ['root-not-object', [1], { target: 'property', name: 'a', value: 1 }],
    ['target-needs-xml', {}, { target: 'value', value: 1 }],
    ['bad-xml-name', '<a n="x y=\'1\'"/>', { target: 'type', source: '/a@n' }],
    ['bad-xml-name', '<a/>', { target: 'property', name: 'p:b', value: 1 }],
    ['bad-xml-text', '<a/>', { target: 'value', value: '\0' }],
  ]) {
    it(`report ${inspect(code)} and leave the payload as it came`, () => {
      const result = run(payload, transform);
      assert.deepEqual(codesOf(result.problem), ['transform-failed', code]);
      assert.deepEqual([result.rule, result.payload], ['a', payload]);
    });
  }

  it('cannot set the properties that others rely on', () => {
    for (const name of ['req', 'res', '_msgid', '__proto__', 'payload', 'msg.res']) {
      assert.deepEqual(refusalOf(() => run({}, { target: 'msg', name, value: 1 })).codes, [
        'invalid-rule',
        'property-reserved',
      ]);
    }
  });
});

describe('lookup', () => {
  it('answers for a message that matches nothing', () => {
    const {
      rule: id,
      to,
      payload,
      verdicts,
      nearMiss,
    } = lookUp(compileRules([rule('a', ['/b', 'exists'])]), subjectOf('<c/>'));
    assert.deepEqual([id, to, payload, verdicts[0].result, nearMiss.rule], [null, null, '<c/>', false, 'a']);
  });
});
