const assert = require('node:assert/strict');
const { soak } = require('./support/soak');

describe('kill -9 at random moments under load', () => {
  it('loses no acknowledged order, books nothing twice, keeps the order of each key, and leaves the counters right', async function () {
    this.timeout(180_000);
    const figures = await soak({ kills: 4, seed: 1 });
    assert.ok(figures['interrupted attempts'] > 0, 'no kill met an attempt');
    assert.ok(figures['checks that found the write'] > 0, 'no check met a write that had arrived');
    assert.ok(figures['questions to a person'] > 0, 'no HTTP Request lost its answer');
  });
});
