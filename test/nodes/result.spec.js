const { result, route, tab } = require('../support/flows');
const { helper, useTestHelper } = require('../support/test-helper');
const { until } = require('../support/wait');

const nodes = [require('../../dist/nodes/route/route'), require('../../dist/nodes/result/result')];

describe("A result node's status", () => {
  useTestHelper();
  const shows = (fill, text) => until(() => helper.getNode('end').status.calledWithMatch({ fill, text }), text);

  it('is the outcome that its reply rule has chosen', async () => {
    const replyRules = [{ when: [[{ field: 'known', op: 'eq', value: 'true' }]], outcome: 'skipped' }];
    await helper.load(nodes, tab(route('r', 'end'), result('end', { replyRules })));
    helper.getNode('r').receive({ payload: { known: true } });
    await shows('grey', 'skipped');
  });

  it('says that a message comes from no route', async () => {
    await helper.load(nodes, tab(result('end')));
    helper.getNode('end').receive({ payload: 1 });
    await shows('red', 'not from a route');
  });

  it('says that its reply rules are invalid', async () => {
    await helper.load(nodes, tab(result('end', { replyRules: [{ when: [], outcome: 'done' }] })));
    await shows('red', 'invalid settings');
  });
});
