const assert = require('node:assert/strict');
const { node, result, route, tab } = require('../../support/flows/flows');
const { helper, next, useTestHelper } = require('../../support/node-red/test-helper');
const { until } = require('../../support/wait');

const nodes = [
  require('../../../dist/nodes/route/route'),
  require('../../../dist/nodes/result/result'),
  require('@node-red/nodes/core/common/25-catch'),
];

describe('A route with no caller, as behind MQTT In', () => {
  useTestHelper({ maxMessageBytes: 200 });

  it('reads bytes as JSON, keys by a message property, and shows its count', async () => {
    await helper.load(
      nodes,
      tab(route('r', ['seen', 'end'], { key: 'msg:topic' }), node('seen', 'helper'), result('end')),
    );
    const seen = next('seen');
    helper.getNode('r').receive({ topic: 'shop/7', payload: Buffer.from('{"n":1}') });
    const { payload, topic, dispatch } = await seen;
    assert.deepEqual([payload, topic, dispatch.key], [{ n: 1 }, 'shop/7', 'shop/7']);
    await until(() => helper.getNode('r').status.calledWithMatch({ fill: 'green', text: '1 completed' }));
  });

  it('raises an error that a Catch node gets where it must refuse', async () => {
    await helper.load(
      nodes,
      tab(route('r', 'end'), result('end'), node('c', 'catch', { to: 'seen' }), node('seen', 'helper')),
    );
    const seen = next('seen');
    helper.getNode('r').receive({ payload: 'x'.repeat(201) });
    assert.equal((await seen).error.code, 'too-large');
  });

  it('says in its status that it has no end', async () => {
    await helper.load(nodes, tab(route('r', [])));
    await until(() => helper.getNode('r').status.calledWithMatch({ fill: 'red', text: 'no result node' }));
  });
});
