const assert = require('node:assert/strict');
const sinon = require('sinon');
const { PublicationTrace } = require('../../../dist/nodes/runtime/mqtt/publication-trace');
const { DeliveryTrace, PATIENCE } = require('../../../dist/nodes/runtime/tracking/traces/delivery-trace');

describe('An MQTT message that a node never finishes with', () => {
  afterEach(() => sinon.restore());

  it('is given up with the name of the node, but not while the store has it', async () => {
    const clock = sinon.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const named = [];
    const trace = new DeliveryTrace({
      running: () => true,
      leadsToStore: () => true,
      overdue: ({ id }) => named.push(id),
    });
    trace.enter({ node: { id: 'stuck', type: 'other' }, waits: false });
    trace.storing = 1;
    clock.tick(3 * PATIENCE);
    assert.deepEqual(named, []);
    trace.storing = 0;
    clock.tick(PATIENCE);
    assert.deepEqual([await trace.ended, named], [true, ['stuck']]);
  });

  for (const [type, expected] of [
    ['function', ['mqtt-stuck', 'acknowledged']],
    ['delay', ['acknowledged']],
  ]) {
    it(`in a ${type} node is acknowledged ${expected.length > 1 ? 'after its' : 'without a'} case`, async () => {
      const clock = sinon.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
      const events = [];
      const trace = new PublicationTrace(
        { publication: { packet: { qos: 1 } } },
        { running: () => true, leadsToStore: () => true, overdue: (node) => trace.noteOverdue(node) },
        async ({ problem }) => {
          await new Promise(setImmediate);
          events.push(problem.code);
        },
      );
      trace.enter({ node: { id: 'stuck', type }, waits: false });
      clock.tick(PATIENCE);
      if (await trace.ended) events.push('acknowledged');
      assert.deepEqual(events, expected);
    });
  }
});
