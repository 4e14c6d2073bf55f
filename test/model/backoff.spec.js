const assert = require('node:assert/strict');
const sinon = require('sinon');
const { retryDelay } = require('../../dist/lib/model/work/backoff');

describe('The delay before a retry', () => {
  afterEach(() => sinon.restore());
  const delays = () => [1, 2, 3, 9, 5000].map((failures) => retryDelay({ retryDelay: 2000 }, failures));

  it('doubles, and with the most jitter stays within ten minutes', () => {
    const random = sinon.stub(Math, 'random').returns(0);
    assert.deepEqual(delays(), [2000, 4000, 8000, 480_000, 480_000]);
    random.returns(1);
    assert.deepEqual(delays(), [2500, 5000, 10_000, 600_000, 600_000]);
  });
});
