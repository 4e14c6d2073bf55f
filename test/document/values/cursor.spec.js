const assert = require('node:assert/strict');
const { areComparable, parseMarker } = require('../../../dist/lib/document/values/change-marker');
const { advanceCursor, reachBack, setBack } = require('../../../dist/lib/document/values/cursor');

const rules = { field: 'at', overlap: 60_000, timezone: 'UTC' };
const NOON = Date.parse('2026-06-01T12:00:00Z');

function after(cursor, highest, from = NOON, given = rules, lowest = highest) {
  return advanceCursor(cursor, highest === undefined ? undefined : { lowest, highest }, given, {
    from,
    to: from + 1000,
  });
}

describe('The cursor', () => {
  const forms = {
    '2026-06-01T09:00:00Z': '2026-06-01T08:59:00.000Z',
    '2026-06-01T11:00:00.123456+02:00': '2026-06-01T08:59:00.123Z',
    '2026-06-01 11:00:00+02': '2026-06-01T08:59:00.000Z',
    '2026-06-01 09:00:00': '2026-06-01 08:59:00',
    '2026-06-01T09:00': '2026-06-01T08:59:00',
    '2026-05-30': '2026-05-29',
    '2026-05-30+02:00': '2026-05-29',
    20260301: '20260228',
    202606010900: '202606010859',
    20260601090000: '20260601085900',
    '20260601T090000': '20260601T085900',
    '/Date(1769932800000)/': '2026-02-01T07:59:00',
    '/Date(1769932800000+0000)/': '2026-02-01T07:59:00.000Z',
    '/Date(1769932800000+0060)/': '2026-02-01T06:59:00.000Z',
  };
  for (const [marker, since] of Object.entries(forms)) {
    it(`reaches back from ${marker} to ${since}`, () => assert.equal(reachBack(after(null, marker), rules), since));
  }

  it('takes digits for a date only if the whole reading has dates, and it has not been counting', () => {
    assert.equal(after(null, 20260304, NOON, rules, 20250101).value, '20260304');
    assert.equal(after(null, 20260304, NOON, rules, 17).value, 20260304);
    assert.equal(after(after(null, 20260299), 20260304).value, 20260304);
    assert.equal(areComparable(parseMarker('20260305'), parseMarker('202603041030')), false);
  });

  it('is set back to a date in any of these forms, but not to a day that does not exist', () => {
    const cursor = after(null, '2026-05-30');
    assert.equal(setBack(cursor, 20260304).value, '2026-03-04');
    assert.equal(setBack(cursor, '/Date(1769932800000+0000)/').value, '2026-02-01');
    assert.equal(setBack(after(null, 20260304), '2026-01-01').value, '20260101');
    for (const day of ['2026-02-30', '20260230'])
      assert.throws(() => setBack(cursor, day), { code: 'cursor-unreadable' });
    assert.equal(after(cursor, '2026-02-30').value, '2026-05-30');
  });

  it('is not rounded up past a long decimal', () => {
    assert.ok(after(null, '99.99999999999999999999').value < 100);
  });

  it('is never later than the start of its run, and never moves back by itself', () => {
    const cursor = after(null, '2099-01-01T00:00:00Z');
    assert.equal(cursor.value, '2026-06-01T12:00:00.000Z');
    assert.deepEqual(after(cursor, '2020-01-01T00:00:00Z'), cursor);
  });

  it('caps Unix times like other times', () => {
    assert.equal(after(null, 4_000_000_000, NOON, rules, NOON / 1000 - 50).value, NOON / 1000);
    assert.equal(after(null, 4e12, NOON, rules, NOON - 50).value, NOON);
  });

  it('stays behind an hour that the source’s clock is about to repeat', () => {
    const start = Date.parse('2026-11-01T05:50:00Z');
    const cursor = after(null, '2026-11-01 01:49:00', start, { ...rules, timezone: 'America/New_York' });
    assert.equal(cursor.value, '2026-11-01 00:50:00');
  });

  it('passes a number only when a run has looked below it again, an overlap later', () => {
    const first = after(null, 100);
    assert.deepEqual([first.value, reachBack(first, rules)], [100, 0]);
    const tooSoon = after(first, 110, NOON + 30_000);
    assert.equal(reachBack(tooSoon, rules), 0);
    const later = after(tooSoon, 120, NOON + 90_000);
    assert.equal(reachBack(later, rules), 100);
    assert.equal(reachBack(after(later, undefined, NOON + 200_000), rules), 120);
  });

  it('takes a number as it is with no overlap, with all its digits', () => {
    const exact = { ...rules, overlap: 0 };
    assert.equal(reachBack(after(null, '9007199254740993', NOON, exact), exact), '9007199254740993');
  });

  it('does not apply to another change filter', () => {
    assert.equal(reachBack(after(null, '2026-01-01T00:00:00Z'), { ...rules, field: 'other' }), null);
  });

  it('can be set back, but not forwards or to something else', () => {
    const cursor = after(null, '2026-05-01T00:00:00Z');
    assert.equal(setBack(cursor, '2026-04-01').value, '2026-04-01T00:00:00.000Z');
    assert.throws(() => setBack(cursor, '2026-05-02'), { code: 'cursor-forwards' });
    assert.throws(() => setBack(cursor, '01/04/2026'), { code: 'cursor-unreadable' });
    assert.throws(() => setBack(cursor, '2026-02-30'), { code: 'cursor-unreadable' });
    assert.throws(() => setBack(cursor, 5), { code: 'cursor-unreadable' });
  });
});
