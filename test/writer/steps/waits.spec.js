const assert = require('node:assert/strict');
const { audit, inStore } = require('../../support/store/audit');
const { openClockwork } = require('../../support/store/clockwork');
const { onEachDatabase } = require('../../support/store/databases');
const { BUSY, COMPLETED } = require('../../support/store/engine');

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

onEachDatabase('Waits', (store) => {
  let works;
  let route;
  beforeEach(async () => {
    works = await openClockwork(store);
    route = await works.addRoute({ concurrency: 1500, retryDelay: 2000 });
  });
  const counts = async () => (await route.state()).counts;

  /** Brings all attempts under way to a step. */
  function reachStep(wait, operations = [...works.held.keys()]) {
    const commands = operations.map((id) =>
      works.ending(id, { ...COMPLETED, step: { id: 'step', name: 'step', wait } }),
    );
    for (const { input } of commands) input.stepRecord = '{"payload":1}';
    return works.apply({ commands });
  }

  it('for one signal all end, in commits of bounded size, and it is stored once', async () => {
    await works.commit('accept', { arrivals: Array(1500).fill(route.plan({ record: { payload: 1 } }).arrivals[0]) });
    for (; works.held.size > 0; await works.apply())
      await reachStep({ kind: 'signal', signal: 'stock', value: 'A', duration: DAY });
    const report = {
      signal: 'stock',
      node: 'node',
      items: [{ value: 'A', payload: JSON.stringify('x'.repeat(100_000)) }],
    };
    assert.deepEqual(await works.commit('signal', report), [1500]);
    assert.equal((await counts()).waiting, 1000);
    const bodies = await inStore(store.location, (tx) => tx.selectFrom('bodies').select('record').execute());
    assert.ok(bodies.every(({ record }) => record.length < 100));
    for (let round = 0; round < 50; round++) await works.during(100, () => COMPLETED);
    assert.equal((await counts()).completed, 1500);
    await audit(store.location);
  });

  it('keep their length when the clock goes back an hour, or jumps ahead for three seconds', async () => {
    await route.send(1);
    await reachStep({ kind: 'time', duration: 10 * MINUTE });
    for (const jump of [-60 * MINUTE, 400 * DAY, -400 * DAY]) {
      works.jump(jump);
      await works.during(3000, () => COMPLETED);
    }
    await works.during(9 * MINUTE, () => COMPLETED);
    assert.equal((await counts()).waiting, 1);
    await works.during(MINUTE, () => COMPLETED);
    assert.equal((await counts()).completed, 1);
  });

  it('count the time for which Node-RED was stopped', async () => {
    await route.send(1);
    await reachStep({ kind: 'time', duration: DAY });
    works.jump(2 * DAY);
    for (const duration of [MINUTE, 1000]) await works.during(duration, () => COMPLETED);
    assert.equal((await counts()).completed, 1);
  });

  it('see an outage after a step, although the call before it keeps succeeding', async () => {
    for (let order = 0; order < 30; order++) {
      await route.send(order);
      for (let second = 0; second < 20; second++) {
        const atStart = [...works.held.values()].filter(({ step }) => !step);
        await reachStep(
          undefined,
          atStart.map(({ operation }) => operation),
        );
        for (const { operation, step } of works.held.values()) if (step) await works.end(operation, BUSY);
        works.pass(1000);
      }
    }
    const {
      target: { outage },
      counts: { clarification },
    } = await route.state();
    assert.deepEqual([Boolean(outage), clarification], [true, 0]);
  });
});
