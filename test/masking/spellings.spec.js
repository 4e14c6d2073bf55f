const assert = require('node:assert/strict');
const { Censor } = require('../../dist/lib/masking/censor');
const { secretsIn } = require('../../dist/lib/masking/collect');

describe('A repeated secret', () => {
  for (const [what, message, reply] of [
    ['in capitals', { password: 'Winter2026x' }, 'WINTER2026X'],
    [
      'from a header’s parameters',
      { headers: { authorization: 'OAuth realm="a", oauth_token="nnch734d00sl"' } },
      'nnch734d00sl',
    ],
  ]) {
    it(`is masked ${what}`, () => {
      assert.equal(new Censor(() => secretsIn(message)).text(`Unknown ${reply} here`), 'Unknown ******** here');
    });
  }
});
