const assert = require('node:assert/strict');
const { compareVersions, stampVersion } = require('../../../dist/lib/document/values/version');

describe('Versions', () => {
  for (const [a, b, expected] of [
    ['10', '9', 1],
    ['12345678901234567891', '12345678901234567890', 1],
    ['1700000000.25', '1700000000.5', -1],
    ['2026-03-04T10:00:00.000124Z', '2026-03-04T10:00:00.000123Z', 1],
    ['2026-03-04T10:30:00+01:00', '2026-03-04T10:00:00Z', -1],
    ['04.03.2026 10:00', '2026-03-04 10:00:00', 0],
    ['2026-03-09', '2026-03-04T10:00:00Z', 1],
    ['2026-03-04', '2026-03-04T10:00:00Z', 'version-incomparable'],
    ['2026-03-04 11:00', '2026-03-04T10:00:00Z', 'version-incomparable'],
    ['1.10', '1.9', 'version-incomparable'],
    ['20260304', '2026-01-01', 1],
    ['20260304', '2026-03-04T10:00:00Z', 'version-incomparable'],
    ['20260305', '202603041030', 'version-incomparable'],
    ['/Date(1769932800001)/', '/Date(1769932800000)/', 1],
    ['/Date(1769932800001+0100)/', '/Date(1769932800000+0100)/', 1],
    ['7712345678.1234567892', '7712345678.1234567891', 1],
    ['7', '2026-03-04', 'version-incomparable'],
  ]) {
    it(`give ${expected} for ${a} against ${b}`, () => {
      const order = compareVersions(stampVersion('scope', a), stampVersion('scope', b));
      assert.equal(order.code ?? order, expected);
    });
  }

  it('from different fields are not compared', () => {
    assert.equal(compareVersions(stampVersion('revision', '1'), stampVersion('sequence', '5000')), 0);
  });
});
