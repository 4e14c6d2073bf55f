const assert = require('node:assert/strict');
const fc = require('fast-check');
const { JSONPath } = require('jsonpath-plus');
const sinon = require('sinon');
const { compileField } = require('../../../dist/lib/document/fields/field');
const { MAX_DEPTH } = require('../../../dist/lib/document/limits');
const { refusalOf } = require('../../rules/subjects');

const locate = (path, value) => compileField(path).locate({ document: { kind: 'json', value }, headers: {}, msg: {} });
const nested = (levels, inner, wrap) => Array.from({ length: levels }).reduce(wrap, inner);

// What each step means, written without the library.
const isObject = (value) => typeof value === 'object' && value !== null;
const children = (value) => (isObject(value) && !Buffer.isBuffer(value) ? Object.values(value) : []);
const subtree = (value) => (isObject(value) ? [value, ...children(value).flatMap(subtree)] : []);
const own = (value, name) => (isObject(value) && Object.hasOwn(value, name) ? [value[name]] : []);
const item = (value, index) => (Array.isArray(value) ? [value.at(index)] : own(value, index));
const slice = (value, start, end, stride = 1) =>
  Array.isArray(value) ? value.slice(start, end).filter((_, at) => at % stride === 0) : [];

/** Among them, names that mean something to the library or to JavaScript. */
const name = fc.oneof(
  fc.constantFrom('a', 'b'),
  fc.constantFrom(..."0 * .. $ ^ ~ @id it's a,b 1:3 ?(passes) @other() __proto__ constructor `a #0".split(' '), ''),
);

const { container } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3, depthSize: 'large' },
    fc.constantFrom(0, 1, 7, '', 'x', false, null, 5n),
    fc.boolean().map((isDate) => (isDate ? new Date(0) : Buffer.from('ab'))),
    { arbitrary: tie('container'), weight: 3 },
  ),
  container: fc.oneof(
    fc.sparseArray(tie('value'), { maxLength: 4 }),
    fc.array(fc.tuple(name, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

const bound = fc.constantFrom(undefined, 0, 1, 2, -1, -9, 10n ** 30n);
const selector = fc.oneof(
  fc.constant({ text: '*', select: children }),
  fc.constant({ text: '?@.a', select: (value) => children(value).filter((each) => (each?.a ?? false) !== false) }),
  fc.constant({ text: '?@ == 7', select: (value) => children(value).filter((each) => each === 7) }),
  name.map((key) => ({ text: JSON.stringify(key), select: (value) => own(value, key) })),
  fc.integer({ min: -2, max: 2 }).map((index) => ({ text: String(index), select: (value) => item(value, index) })),
  fc.tuple(bound, bound, fc.constantFrom(undefined, 2)).map((bounds) => ({
    text: bounds.join(':'),
    select: (value) => slice(value, ...bounds.map((each) => each && Number(each))),
  })),
);

describe('JSONPath through the library', () => {
  it('selects what each step means, in order, whatever the names and values', async () => {
    const steps = fc.array(fc.tuple(fc.constantFrom('', '..'), selector), { minLength: 1, maxLength: 3 });
    let withHits = 0;
    const property = fc.property(container, steps, (document, path) => {
      const expected = path.reduce(
        (values, [descent, { select }]) =>
          (descent ? [...new Set(values.flatMap(subtree))] : values)
            .flatMap(select)
            .filter((value) => value !== undefined),
        [document],
      );
      const text = `$${path.map(([descent, each]) => `${descent}[${each.text}]`).join('')}`;
      assert.deepEqual(locate(text, document), expected, text);
      if (expected.length > 0) withHits++;
    });
    await fc.assert(property, { seed: 11, numRuns: 5000 });
    assert.ok(withHits > 500, `only ${withHits} paths found anything`);
  });

  it('finds nothing in a root that has no members', () => {
    for (const root of [0, '', 'text', false, null, undefined]) {
      for (const path of ['$[*]', '$[0:]', '$..length', '$[?@]']) assert.deepEqual(locate(path, root), []);
    }
  });

  it('keeps the filters of different fields apart, and reports a value that one cannot compare', () => {
    assert.deepEqual([locate('$[?@ > 1]', [1, 2]), locate('$[?@ < 2]', [1, 2])], [[2], [1]]);
    assert.deepEqual(refusalOf(() => locate('$[?@ > 1]', ['n/a'])).codes, ['not-number-or-date']);
  });

  it('descends past a Buffer without listing its bytes, and without starting over', () => {
    const bytes = new Proxy(Buffer.from('ab'), { ownKeys: () => assert.fail('the bytes were listed') });
    let walks = 0;
    const before = new Proxy({ id: 1 }, { ownKeys: (target) => (walks++, Reflect.ownKeys(target)) });
    const document = nested(50, [before, bytes, { id: 2 }], (inner) => ({ inner, bytes }));
    assert.deepEqual(locate('$..id', { document, last: { id: 3 } }), [1, 2, 3]);
    assert.equal(walks, 1);
  });

  it('descends to the depth limit and no further, also behind Buffers', () => {
    for (const wrap of [(inner) => [inner], (inner) => [Buffer.alloc(1), inner]]) {
      assert.deepEqual(locate('$..id', nested(MAX_DEPTH - 1, { id: 1 }, wrap)), [1]);
      assert.deepEqual(refusalOf(() => locate('$..id', nested(MAX_DEPTH, { id: 1 }, wrap))).codes, ['too-deep']);
    }
  });

  it('does not let the library cache slices without end', () => {
    const clearCache = sinon.spy(JSONPath, 'clearCache');
    try {
      for (let end = 1; end <= 2000; end++) assert.deepEqual(locate(`$[:${end}]`, ['a']), ['a']);
      assert.equal(clearCache.callCount, 2);
    } finally {
      clearCache.restore();
    }
  });
});
