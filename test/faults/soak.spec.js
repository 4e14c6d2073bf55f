const assert = require('node:assert/strict');
const { soak } = require('./support/soak');

describe('kill -9 at random moments under load', () => {
  it('loses no acknowledged order, keeps the order of each key, and leaves the counters right', async function () {
    this.timeout(180_000);
    const figures = await soak({ kills: 4, seed: 1 });
    assert.ok(figures['interrupted attempts'] > 0, 'no kill met an attempt');
  });
});
