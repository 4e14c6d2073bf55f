const assert = require('node:assert/strict');
const fc = require('fast-check');
const { readDocument } = require('../../dist/lib/document/document');
const { compileField } = require('../../dist/lib/document/fields/field');
const { compareDecimals, isMultipleOf } = require('../../dist/lib/document/values/decimal');
const { readIdentifier } = require('../../dist/lib/document/values/identifier');
const { describe: inWords } = require('../../dist/lib/model/problems/problem');
const { compileRules } = require('../../dist/lib/rules/rule-set');
const { compileSchema } = require('../../dist/lib/rules/schema/schema');
const { codesOf, rule, subjectOf, truthOf } = require('./subjects');

const SEEDED = { seed: 7, numRuns: 2000 };
const LONG = '7712345678.1234567891';
const read = (json) => readDocument(`{"a":${json}}`).value.a;

/** True, false or the innermost cause, behind an earlier rule that has read the same field. */
function verdict(json, op, value) {
  const subject = subjectOf(`{"a":${json}}`);
  const truth = truthOf({ field: 'a', op, value }, `{"a":${json}}`);
  const twice = compileRules([rule('both', ['a', op, value], ['a', op, value])]).match(subject);
  assert.equal(twice.problem ? 'unreadable' : twice.selected.length > 0, truth);
  return twice.problem ? codesOf(twice.problem).at(-1) : truth;
}

function verdicts(rows) {
  for (const [json, op, value, expected] of rows)
    it(`give ${expected} for ${json} ${op} ${value}`, () => assert.equal(verdict(json, op, value), expected));
}

describe('Long decimals', () => {
  it('keep their digits, wherever they stand', () => {
    for (const text of [LONG, `-${LONG}`, '9007199254740993.0', '0.10000000000000000001', '1.2345678901234567891E+5'])
      for (let shift = 0; shift < 34; shift++) assert.equal(read(' '.repeat(shift) + text), text);
    assert.deepEqual(read(`[0.30000000000000004,${LONG}]`), [0.1 + 0.2, LONG]);
  });

  it('stay numbers where a double prints them', () => {
    assert.equal(read('19.899999999999999'), 19.9);
    assert.equal(read('19.90000000000000000000'), 19.9);
    const double = fc.double({ noNaN: true, noDefaultInfinity: true, min: -1e15, max: 1e15 }).filter(Boolean);
    const property = fc.property(double, (value) => {
      for (const text of [String(value), value.toPrecision(17)]) assert.equal(read(text), value);
    });
    return fc.assert(property, SEEDED);
  });

  verdicts([[LONG, 'eq', `${LONG}0`, true]]);

  it('are different keys if their last digits differ', () => {
    const keys = [LONG, '7712345678.1234567892'];
    assert.deepEqual(
      keys.map((key) => readIdentifier(compileField('a'), subjectOf(`{"a":${key}}`)).value),
      keys,
    );
  });

  it('are compared and divided as integers of the same scale are', () => {
    const scaled = fc.tuple(fc.bigInt(-(10n ** 25n), 10n ** 25n), fc.nat(12));
    const property = fc.property(scaled, scaled, fc.bigInt(-50n, 50n), ([a, p], [b, q], factor) => {
      const [x, y] = [a * 10n ** BigInt(q), b * 10n ** BigInt(p)];
      assert.equal(Math.sign(compareDecimals(`${a}e-${p}`, `${b}e-${q}`)), Math.sign(Number(x - y)));
      assert.equal(isMultipleOf(`${a}e-${p}`, `${b}e-${q}`), y === 0n ? x === 0n : x % y === 0n);
      assert.ok(isMultipleOf(`${b * factor}e-${q}`, `${b}e-${q}`));
    });
    return fc.assert(property, SEEDED);
  });

  verdicts([
    [LONG, 'eq', LONG, true],
    [LONG, 'eq', '7712345678.1234567892', false],
    [LONG, 'lt', '7712345678.1234567892', true],
    ['100.00000000000000000001', 'gt', 100, true],
    ['1.00000000000000000001e2', 'gt', '100', true],
    ['100', 'lt', '100.00000000000000000001', true],
    ['100', 'eq', '100.00000000000000000001', false],
    ['19.9', 'lte', '19.899999999999999', true],
    [String(Number(LONG)), 'eq', LONG, 'rounded-value'],
    [String(Number(LONG)), 'gt', LONG, 'rounded-value'],
  ]);
});

describe('Dates of e-invoices and OData', () => {
  verdicts([
    ['20260304', 'gt', '2026-01-01', true],
    ['"20260304"', 'lt', '2026-01-01', false],
    ['"2026-03-04"', 'gte', '20260304', true],
    ['"202603041030"', 'lt', '2026-03-04T10:31', true],
    ['"20260304103015"', 'gt', '2026-03-04T10:30', true],
    ['"202603041030+01"', 'lt', '2026-03-04T10:00:00Z', true],
    ['"20260304T103015.5Z"', 'gt', '2026-03-04T10:30:15Z', true],
    ['"2026-03-04+01:00"', 'lte', '2026-03-04', true],
    ['"20260230"', 'gt', '2026-01-01', 'not-a-date'],
    ['"04032026"', 'gt', '2026-01-01', 'not-a-date'],
    ['"260304"', 'gt', '2026-01-01', 'not-a-date'],
    ['"20260305"', 'gt', '202603041030', 'date-or-number'],
    ['"202603041030"', 'gt', '20260305', 'date-or-number'],
    ['20260304', 'gt', '20260101', true],
    ['20260304', 'gt', '1000', true],
    ['"\\/Date(1769932800000+0000)\\/"', 'gt', '2026-01-01', true],
    ['"/Date(1769932800000)/"', 'lte', '2026-02-01T09:00:00+01:00', true],
    ['"/Date(-86400000)/"', 'lt', '1970-01-01', true],
    ['"/Date(1769932800000+0100)/"', 'gt', '2026-01-01', true],
    ['"/Date(1769932800000+0100)/"', 'gt', '2026-02-01T07:00:00Z', 'ambiguous-offset'],
    ['"/Date(1769932800000)/"', 'gt', '100', 'not-a-number'],
  ]);
});

describe('Numbers in schemas', () => {
  const misfit = (schema, json) => compileSchema(`{"properties":{"a":${schema}}}`)({ a: read(json) })?.because[0];

  for (const [schema, json, expected] of [
    ['{"maximum":100}', '12345678901234567890', 'misfit-maximum'],
    ['{"maximum":100}', '"text"'],
    ['{"type":"number","maximum":100}', '100.00000000000000000001', 'misfit-maximum'],
    ['{"type":"number","exclusiveMinimum":100}', '100.00000000000000000001'],
    ['{"type":"integer","maximum":9223372036854775807}', '9223372036854775807'],
    ['{"type":"integer","maximum":9223372036854775807}', '9223372036854775808', 'misfit-maximum'],
    ['{"type":"integer"}', '12345678901234567890.5', 'misfit-type-integer'],
    ['{"multipleOf":0.01}', '150000000.07'],
    ['{"multipleOf":0.01}', '1.000000001', 'misfit-multiple'],
    ['{"multipleOf":2}', '9007199254740993', 'misfit-multiple'],
    ['{"type":"integer","enum":[9007199254740993]}', '9007199254740993'],
    ['{"type":"integer","const":9007199254740993}', '9007199254740992', 'misfit-choice'],
    ['{"items":{"type":"integer"},"uniqueItems":true}', '[9007199254740992,9007199254740993]'],
    ['{"oneOf":[{"type":"string"},{"type":"integer"}]}', '9007199254740993'],
    ['{"maxLength":9223372036854775807}', '"text"'],
    ['{"const":{"x":1,"y":[2]}}', '{"y":[2],"x":1}'],
    ['{"enum":[1,null]}', '"1"', 'misfit-choice'],
  ]) {
    it(`${expected ? 'refuse' : 'accept'} ${json} for ${schema}`, () =>
      assert.equal(misfit(schema, json)?.code, expected));
  }

  it('are named with all their digits', () => {
    const cause = misfit('{"type":"integer","maximum":9223372036854775807}', '9223372036854775808');
    assert.match(inWords(cause), /a is 9223372036854775808, .* 9223372036854775807\./);
  });

  it('are multiples exactly where their digits are', () => {
    const step = fc.constantFrom(0.01, 0.05, 0.125, 3, 1e-9);
    const property = fc.property(fc.integer(), fc.nat(4), step, (digits, places, multipleOf) => {
      const text = `${digits}e-${places}`;
      assert.equal(!compileSchema({ multipleOf })(Number(text)), isMultipleOf(text, String(multipleOf)));
    });
    return fc.assert(property, SEEDED);
  });

  it('may be BigInts', () => {
    const check = compileSchema({ type: 'integer', maximum: 100 });
    assert.deepEqual([check(100n), check(101n).because[0].code], [undefined, 'misfit-maximum']);
  });
});

describe('A filter that compares two fields', () => {
  for (const [a, b, expected] of [
    [[1, [2]], [1, [2]], true],
    [[1, 2], [2, 1], false],
    [[1], [1, 2], false],
    [{ x: 1, y: 2 }, { y: 2, x: 1 }, true],
    [{ x: null }, { y: null }, false],
    [[], {}, false],
    [[], undefined, false],
    [undefined, undefined, true],
    [null, undefined, true],
    [0, undefined, false],
    [12.5, '12.50', true],
  ]) {
    it(`finds ${JSON.stringify(a)} and ${JSON.stringify(b)} ${expected ? 'equal' : 'different'}`, () => {
      const holds = (filter) =>
        truthOf({ field: `lines[?(${filter})]`, op: 'exists' }, JSON.stringify({ lines: [{ a, b }] }));
      assert.deepEqual(['@.a == @.b', '@.b == @.a', '@.a != @.b'].map(holds), [expected, expected, !expected]);
    });
  }
});
