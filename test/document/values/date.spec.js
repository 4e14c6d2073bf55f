const assert = require('node:assert/strict');
const fc = require('fast-check');
const { readIsoDate, timestampOf } = require('../../../dist/lib/document/values/date');

describe('ISO 8601 dates', () => {
  it('name the instant that Date.parse finds, to the millisecond', () => {
    const date = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
    const zone = fc.constantFrom('Z', '+02:00', '-09:30', '+23:59');
    const property = fc.property(date, fc.constantFrom('', '9', '999999'), zone, (instant, moreDigits, suffix) => {
      const local = instant.toISOString().slice(0, -1);
      assert.equal(timestampOf(readIsoDate(local + moreDigits + suffix)), Date.parse(local + suffix));
    });
    return fc.assert(property, { seed: 5, numRuns: 2000 });
  });

  it('count as midnight without a time, and as UTC without a zone', () => {
    assert.equal(timestampOf(readIsoDate('2026-03-04')), Date.UTC(2026, 2, 4));
    assert.equal(timestampOf(readIsoDate('2026-03-04 09:30')), Date.UTC(2026, 2, 4, 9, 30));
  });

  it('exclude other notations, and days, times and zones that do not exist', () => {
    const times = ['24:01', '09:60', '09:00:60', '09:00+24:00', '09:00+01:60', '9:00', '09:00 PM'];
    for (const text of ['04.03.2026', '2026-3-4', '2026-02-30', ...times.map((time) => `2026-03-04T${time}`)]) {
      assert.equal(readIsoDate(text), undefined, text);
    }
  });
});
