const assert = require('node:assert/strict');
const { util } = require('@node-red/util');
const fc = require('fast-check');
const { decode, encode } = require('../../dist/lib/store/encoding');
const { apply, compile } = require('./apply');

async function converted(value, as, pattern) {
  const { result, lacks } = await apply([{ to: 'v', from: 'v', as, pattern }], { v: value });
  return lacks[0] ?? result.v;
}

function converts(as, cases) {
  for (const [value, pattern, expected] of cases)
    it(`${JSON.stringify(value)} as ${as} ${pattern}`, async () => {
      const actual = await converted(value, as, pattern);
      if (expected instanceof RegExp) assert.match(String(actual), expected);
      else assert.equal(actual, expected);
    });
}

describe('A map’s values', () => {
  converts('number', [
    ['19.90', '', 19.9],
    [' 1.234,5 ', '', 1234.5],
    ['12,50-', '', -12.5],
    ['1000.005', 2, 1000.01],
    [1.005, '0.00', 1.01],
    [-2.5, '0', -3],
    ['-0.001', '2', 0],
    ['1.234', '', /could mean 1234 .* 0\.000/],
    ['1.234', '0', /could mean 1234/],
    ['1,234', '2', /could mean 1234 .* 0,000/],
    ['1.234', '0.00', /could mean 1234/],
    ['1,234', '0,000', 1.234],
    ['12 EUR', '', /is not a number/],
    ['1e999999999', '', /is not a number/],
    ['', '', /has no value/],
    [2 ** 60, '', /lost digits/],
  ]);
  converts('text', [
    [19.9, '0.00', '19.90'],
    ['1234567.891', '#.##0,00', '1.234.567,89'],
    [1e-7, '', '0.0000001'],
    ['', '', ''],
    [false, '', 'false'],
    [['one'], '', 'one'],
    [[], '', /has no value/],
    [{ a: 1 }, '', /list or has parts/],
  ]);
  converts('boolean', [
    ['Ja', '', true],
    [0, '', false],
    ['FALSE', '', false],
    ['maybe', '', /neither yes nor no/],
  ]);
  converts('date', [
    ['31.03.2026', '', '2026-03-31'],
    ['2026-03-31T23:30:00-04:00', '', '2026-03-31T23:30:00-04:00'],
    ['2026-03-31T23:30:00-04:00', 'YYYY-MM-DD', '2026-03-31'],
    ['2026-03-31T23:30:00-04:00', 'DD.MM.YYYY HH:mm Europe/Berlin', '01.04.2026 05:30'],
    ['2026-01-31T23:30:00Z', 'yyyy-MM-ddTHH:mm:ssXXX Europe/Berlin', '2026-02-01T00:30:00+01:00'],
    ['2026-01-31T23:30:00+01:00', "yyyy-MM-dd'T'HH:mm:ss'Z'", '2026-01-31T22:30:00Z'],
    ['2026-07-01 12:00', 'Asia/Kolkata', '2026-07-01T12:00:00+05:30'],
    ['2026-07-01', 'TT.MM.JJJJ America/New_York', '01.07.2026'],
    ['2026-07-01 15:04', 'dd/mm/yyyy hh:MM', '01/07/2026 15:04'],
    ['2026-07-01 15:04', 'MMM D, YYYY [at] h:mm A', 'Jul 1, 2026 at 3:04 PM'],
    [20260304, 'odata', '/Date(1772582400000)/'],
    ['/Date(1772582400000)/', 'unix', 1772582400],
    [1772582400, 'iso UTC', '2026-03-04T00:00:00Z'],
    ['03/04/2026', '', /day or the month/],
    ['2026-02-30', '', /is not a date/],
  ]);

  it('refuses a pattern that it cannot read', () => {
    const withPattern = (as, pattern) => () => compile([{ to: 'a', from: 'a', as, pattern }]);
    assert.throws(withPattern('date', 'YYYY-MM-DD Europe/Berlim'), /“Europe\/Berlim” is no time zone/);
    assert.throws(withPattern('date', 'YYY-MM'), /“YYY” means nothing/);
    assert.throws(withPattern('number', 'two'), /no pattern for a number/);
  });

  it('writes a number of any length into JSON with all its digits, also from a copy of the message', async () => {
    const numbers = fc.stringMatching(/^-?[1-9]\d{0,30}(\.\d{3,20}[1-9])?$/);
    const holds = async (digits) => {
      const { payload } = util.cloneMessage({ payload: { v: await converted(digits, 'number') } });
      assert.equal(JSON.stringify(payload), `{"v":${digits}}`);
      assert.equal(String(decode(encode(payload)).v), digits);
    };
    await fc.assert(fc.asyncProperty(numbers, holds), { seed: 32, numRuns: 500 });
  });

  it('rounds as whole numbers of cents do', async () => {
    const holds = async (tenths) => {
      const cents = (tenths + 5n) / 10n;
      const written = (units, places) =>
        String(units)
          .padStart(places + 1, '0')
          .replace(RegExp(`(?=.{${places}}$)`), '.');
      assert.equal(await converted(written(tenths, 3), 'text', '0.00'), written(cents, 2));
    };
    await fc.assert(fc.asyncProperty(fc.bigInt(0n, 10n ** 24n), holds), { seed: 32, numRuns: 200 });
  });
});
