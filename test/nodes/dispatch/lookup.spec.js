const assert = require('node:assert/strict');
const fs = require('node:fs');
const { dispatch, node, rule, tab } = require('../../support/flows/flows');
const { helper, next, useTestHelper } = require('../../support/node-red/test-helper');
const { audit } = require('../../support/store/audit');
const { until } = require('../../support/wait');

describe('A dispatch that looks up', () => {
  const place = useTestHelper();

  async function lookUp(payload) {
    const seen = next('seen');
    helper.getNode('d').receive({ payload });
    return seen;
  }

  it('tells the rule and its transformed payload, and stores no operation', async () => {
    const rules = [
      { ...rule('orders', 'type', 'order'), transforms: [{ target: 'property', name: 'seen', value: 'yes' }] },
    ];
    const flows = tab(dispatch('d', rules, [['seen']], { mode: 'lookup' }), node('seen', 'helper'));
    await helper.load(require('../../../dist/nodes/dispatch/dispatch'), flows);
    const {
      dispatch: { verdicts, ...found },
      payload,
    } = await lookUp({ type: 'order' });
    assert.deepEqual(
      [found, payload],
      [
        { rule: 'orders', to: 'orders', targets: ['orders'] },
        { type: 'order', seen: 'yes' },
      ],
    );
    assert.equal(verdicts[0].result, true);
    assert.equal((await lookUp({ type: 'x' })).dispatch.rule, null);
    await until(() => fs.existsSync(place.database));
    assert.deepEqual((await until(() => audit(place.database))).operations, []);
  });
});
