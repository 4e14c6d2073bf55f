const assert = require('node:assert/strict');
const sinon = require('sinon');
const { DeliveryTrace, PATIENCE } = require('../../dist/nodes/runtime/tracking/delivery-trace');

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
    trace.hold({ node: { id: 'stuck', type: 'other' }, waits: false });
    trace.storing = 1;
    clock.tick(3 * PATIENCE);
    assert.deepEqual(named, []);
    trace.storing = 0;
    clock.tick(PATIENCE);
    assert.deepEqual([await trace.ended, named], [true, ['stuck']]);
  });
});
