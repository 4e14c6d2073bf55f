const assert = require('node:assert/strict');
const vm = require('node:vm');
const fc = require('fast-check');
const { decode, encode } = require('../../dist/lib/store/encoding');

const again = (value) => decode(encode(value));

describe('The encoding of records', () => {
  it('keeps Buffers, Dates, Maps, Sets, big integers and numbers that JSON lacks', () => {
    const value = {
      bytes: Buffer.from([0, 255, 7]),
      at: new Date('2026-03-01T09:00:00Z'),
      prices: new Map([[1, { at: new Date(0) }]]),
      tags: new Set(['a']),
      big: 2n ** 70n,
      list: [Infinity, NaN],
    };
    assert.deepEqual(again(value), value);
  });

  it('keeps them when they come from the sandbox of a Function node', () => {
    const value = vm.runInNewContext('({ at: new Date(5), prices: new Map([["a", 1]]), list: [{ n: 1 }] })');
    assert.deepEqual(again(value), { at: new Date(5), prices: new Map([['a', 1]]), list: [{ n: 1 }] });
  });

  it('does not let a sender forge its tags', () => {
    const forged = JSON.parse('{"a":{"$dispatch":"buffer","value":"AA=="},"b":{"x":1,"$dispatch":"date"}}');
    assert.deepEqual(again(forged), forged);
  });

  it('keeps __proto__ an ordinary key', () => {
    const value = Object.assign(JSON.parse('{"__proto__":{"admin":true}}'), { at: new Date(0) });
    const found = again(value);
    assert.deepEqual(Object.keys(found), ['__proto__', 'at']);
    assert.equal(found.admin, undefined);
  });

  it('refuses a structure that contains itself', () => {
    const circle = {};
    circle.self = circle;
    assert.throws(() => encode(circle), { code: 'record-too-deep' });
  });

  it('gives any JSON value back unchanged', async () => {
    const unchanged = (value) => assert.equal(JSON.stringify(again(value)), JSON.stringify(value));
    await fc.assert(fc.property(fc.jsonValue(), unchanged), { seed: 2, numRuns: 300 });
  });
});
