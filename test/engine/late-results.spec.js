const assert = require('node:assert/strict');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { Attempts } = require('../../dist/lib/engine/attempts/attempts');
const { BUSY, COMPLETED } = require('../support/store/engine');

describe('A late result while the store is away', () => {
  it('is not stored before the result that ended the attempt', async () => {
    const stored = [];
    const back = Promise.withResolvers();
    const route = {
      policy: { timeout: 60_000 },
      begin: (attempt) => [BUSY, COMPLETED].forEach((result) => attempt.end(result)),
    };
    const commits = {
      async submitPatiently(_name, { result }) {
        if (result.outcome === BUSY.outcome) await back.promise;
        stored.push(result.outcome);
      },
    };
    const attempts = new Attempts(new Map([['route', route]]), commits, { ended() {} });
    attempts.adopt(
      {
        claims: [{ route: 'route', operation: 1, attempt: 1, record: '{}' }],
        granted: new Map(),
        recalled: [],
      },
      new Map(),
    );
    await nextTurn();
    back.resolve();
    await nextTurn();
    assert.deepEqual(stored, ['retry', 'completed']);
  });
});
