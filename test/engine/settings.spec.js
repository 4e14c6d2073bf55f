const assert = require('node:assert/strict');
const { readSettings } = require('../../dist/lib/engine/settings');

describe('The setting retentionDays', () => {
  const read = (retentionDays) => readSettings({ retentionDays }, '.', {}).retentionDays;

  it('takes fractions, and refuses 0, which may be meant as for ever', () => {
    assert.deepEqual([undefined, 0.5, '0,25'].map(read), [30, 0.5, 0.25]);
    assert.throws(() => read(0), /retentionDays must be a number of at least 0.00001/);
  });
});
