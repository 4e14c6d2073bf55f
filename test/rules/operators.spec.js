const assert = require('node:assert/strict');
const { format } = require('node:util');
const { truthOf } = require('./subjects');

const UNREADABLE = 'unreadable';

describe('operators on awkward values', () => {
  for (const [found, op, value, result, ignoreCase] of [
    ['Straße', 'eq', 'STRASSE', true, true],
    ['ΟΔΟΣΤΡΩΜΑ', 'startsWith', 'οδος', true, true],
    ['so-1', 'regex', '^SO-\\d$', true, true],
    [12.5, 'eq', '12,50', true],
    [12, 'eq', 12, true],
    [49, 'eq', '+49', false],
    [2 ** 53, 'eq', '9007199254740993', UNREADABLE],
    [2 ** 53, 'neq', '9007199254740993', UNREADABLE],
    [2 ** 53, 'lt', '9007199254740993', UNREADABLE],
    [9007199254740993n, 'eq', '9007199254740993', true],
    ['1 234,5', 'gt', 1234, true],
    ["1'234.50", 'gt', 1234, true],
    ['1.234.567', 'gt', 1e6, true],
    ['12,34,567.89', 'gt', 1e6, true],
    ['5,00-', 'lt', 0, true],
    ['−5', 'lt', 0, true],
    ['1.5E3', 'gte', 1500, true],
    ['0,125', 'lt', 1, true],
    ['0.10000000000000000001', 'gt', '0.1', true],
    ['1.234', 'gt', 1, true],
    ['1.234', 'gt', 100, UNREADABLE],
    ['1.234', 'gt', '100.0', false],
    ['1,23,4', 'gt', 1, UNREADABLE],
    ['0x10', 'gt', 1, UNREADABLE],
    ['5 kg', 'gt', 1, UNREADABLE],
    [true, 'gt', 0, UNREADABLE],
    [{}, 'gt', 0, UNREADABLE],
    [['n/a', 200], 'gt', 100, true],
    [['n/a', 50], 'gt', 100, UNREADABLE],
    ['2026-03-01T23:59:00Z', 'lte', '2026-03-01', true],
    ['01.03.2026 14:30', 'gt', '2026-03-01T14:00:00+05:00', true],
    ['3/25/2026 1:00 PM', 'gt', '25/03/2026 12:59', true],
    ['Wed, 04 Mar 2026 10:00:00 GMT', 'gt', '2026-03-04T10:30+01:00', true],
    ['March 4, 2026', 'gte', '4. März 2026', true],
    ['4 Marble 2026', 'gt', '2026-01-01', UNREADABLE],
    [new Date('2026-03-02T00:00:00Z'), 'gt', '2026-03-01', true],
    ['2026-02-30', 'gt', '2026-01-01', UNREADABLE],
    ['01.02.26', 'gt', '2026-01-01', UNREADABLE],
    [1772323200, 'gt', '2026-01-01', UNREADABLE],
    ['2026-01-01', 'gt', 5, UNREADABLE],
    [[1, 2], 'schema', { type: 'array', minItems: 2 }, true],
    [[{ a: 1 }], 'schema', { required: ['id'] }, false],
    [undefined, 'schema', {}, false],
  ]) {
    it(format('%O %s %j is %s', found, op, value, result), () => {
      assert.equal(truthOf({ field: 'f', op, value, ignoreCase }, { f: found }), result);
    });
  }

  it('does not let a filter guess either', () => {
    const condition = { field: 'l[?(@.ok && @.qty > 5)]', op: 'notExists' };
    assert.equal(truthOf(condition, { l: [{ ok: true, qty: 'n/a' }] }), UNREADABLE);
    assert.equal(truthOf(condition, { l: [{ ok: false, qty: 'n/a' }] }), true);
  });

  it('answers for texts made to be slow', () => {
    assert.equal(truthOf({ field: 'f', op: 'regex', value: '^(a|aa)+$' }, { f: `${'a'.repeat(100_000)}!` }), false);
    assert.equal(truthOf({ field: 'f', op: 'gt', value: 1 }, { f: '9'.repeat(1e6) }), UNREADABLE);
    assert.equal(truthOf({ field: 'f', op: 'eq', value: 'a' }, { f: `a${'\u0301\u0316'.repeat(1e6)}` }), false);
  });
});
