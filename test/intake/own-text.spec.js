const assert = require('node:assert/strict');
const fc = require('fast-check');
const { parseJson } = require('../../dist/lib/document/formats/json');
const { RoutePlanner } = require('../../dist/lib/intake/route-planner');
const { mayHoldSecrets } = require('../../dist/lib/masking/collect');
const { decode, encode } = require('../../dist/lib/store/encoding');

const PADDING = 'x'.repeat(20_000);
const large = (value) => `{"padding":"${PADDING}","value":${value}}`;
const planner = new RoutePlanner('route', {}, 1_000_000);
const stored = (text) => planner.plan({ record: { payload: text, headers: {}, properties: {} } })[0].record;

describe('A large JSON record', () => {
  it('is stored in its sender’s own text', () => {
    const text = large('{"price":12.50,"note":"a \\"b\\"\\n, ü"}');
    assert.equal(stored(Buffer.from(` ${text}\n`)), `{"payload":${text},"headers":{},"properties":{}}`);
  });

  for (const [kind, value] of Object.entries({
    'an escaped letter': '{"name":"M\\u00fcller"}',
    'an escaped slash': '"https:\\/\\/user:open-sesame@host"',
    'space between values': '{"name": "a"}',
    'an exponent': '[1e2,1E999]',
    'a long number': '12345678901234567890',
    'half a surrogate pair': '"\ud800"',
    'the store’s own tag': '{"$dispatch":"date","value":0}',
  })) {
    it(`is written anew if it has ${kind}`, () => {
      assert.equal(stored(large(value)), encode({ payload: parseJson(large(value)), headers: {}, properties: {} }));
    });
  }

  it('does not hide a secret behind an escape', () => {
    assert.ok(mayHoldSecrets(stored(large('{"\\u0070assword":"open-sesame"}'))));
  });

  it('is read back as it was parsed', async () => {
    const texts = fc
      .tuple(fc.jsonValue(), fc.constantFrom(0, 2))
      .map(([value, space]) => JSON.stringify(value, null, space));
    await fc.assert(
      fc.property(texts, (value) => assert.deepEqual(decode(stored(large(value))).payload, parseJson(large(value)))),
      { seed: 1, numRuns: 300 },
    );
  });
});
