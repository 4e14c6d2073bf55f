const assert = require('node:assert/strict');
const { audit } = require('../support/audit');
const { openClockwork } = require('../support/clockwork');
const { onEachDatabase } = require('../support/databases');
const { BUSY, COMPLETED, REFUSED } = require('../support/engine');

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

onEachDatabase('The outage breaker', (store) => {
  let works;
  let route;
  beforeEach(async () => (works = await openClockwork(store)));
  const open = async (policy) => (route = await works.addRoute({ key: 'id', retryDelay: 2000, ...policy }));
  const outages = () =>
    works.announcements.filter(({ kind }) => kind === 'outage').map(({ ended }) => ended ?? 'began');
  const counts = async () => (await route.state()).counts;

  let sent = 0;
  function send(count, more) {
    const plans = Array.from({ length: count }, () => route.plan({ record: { payload: { id: ++sent, ...more } } }));
    return works.commit('accept', { arrivals: plans.flatMap(({ arrivals }) => arrivals) });
  }

  /** Lets `target` answer every attempt at once, for so many milliseconds. */
  async function during(duration, target) {
    const end = works.now + duration;
    while (works.now < end) {
      const held = [...works.held.values()];
      const commands = held.map(({ operation, record }) => works.ending(operation, target(JSON.parse(record).payload)));
      const { claims, wakeIn } = await works.batch({ commands });
      if (claims.length === 0) works.pass(Math.max(1, Math.min(wakeIn, end - works.now)));
    }
  }
  const unlessBad = ({ bad }) => (bad ? BUSY : COMPLETED);

  it('holds 10,000 orders through an hour without a case, probes sparingly, and then books them all', async () => {
    await open({ concurrency: 500 });
    await send(10_000);
    await during(HOUR, () => BUSY);
    assert.equal((await counts()).clarification, 0);
    const probes = works.begun.slice(500);
    assert.ok(probes.length > 120 && probes.length < 200, `${probes.length} probes`);
    assert.ok(probes.every(({ attempt, at }, index) => attempt === 1 && at - (probes[index - 1]?.at ?? 0) >= 2000));
    await during(31_000, () => COMPLETED);
    await during(3000, () => COMPLETED);
    assert.equal((await counts()).completed, 10_000);
    assert.deepEqual(outages(), ['began', 'recovered']);
    await audit(store.location);
  });

  it('uses up no attempts while it probes with orders that have failed before, also across a crash', async () => {
    await open({ attempts: 2, concurrency: 20 });
    await send(20);
    await during(10 * MINUTE, () => BUSY);
    await works.crash();
    await during(10 * MINUTE, () => BUSY);
    assert.ok(works.begun.some(({ attempt }) => attempt > 3));
    assert.equal((await counts()).clarification, 0);
    assert.deepEqual(outages(), ['began']);
  });

  it('stays closed for nineteen orders, which become cases', async () => {
    await open();
    await send(19);
    await during(10 * MINUTE, () => BUSY);
    assert.deepEqual([(await counts()).clarification, works.begun.length, outages()], [19, 19 * 8, []]);
  });

  it('lets orders that always fail reach Clarification while others succeed', async () => {
    await open({ attempts: 4 });
    for (let round = 0; round < 5; round++) {
      await send(10, { bad: true });
      await send(1);
    }
    await during(10 * MINUTE, unlessBad);
    const { completed, clarification } = await counts();
    assert.deepEqual([completed, clarification, outages()], [5, 50, []]);
  });

  it('does not keep new orders behind a heap of bad ones that looked like an outage', async () => {
    await open({ attempts: 2 });
    await send(200, { bad: true });
    await during(MINUTE, unlessBad);
    assert.deepEqual(outages(), ['began']);
    for (let good = 1; good <= 12; good++) {
      await send(1);
      await during(10_000, unlessBad);
      assert.equal((await counts()).completed, good);
    }
    await during(MINUTE, unlessBad);
    assert.equal((await counts()).clarification, 200);
  });

  it('takes a refusal for a sign of life', async () => {
    await open();
    await send(40);
    await during(MINUTE, () => BUSY);
    await during(MINUTE, () => REFUSED);
    assert.deepEqual([(await counts()).clarification, outages()], [40, ['began', 'recovered']]);
  });

  it('gives up at outageLimit, and opens again only after the target has answered', async () => {
    await open({ attempts: 2, outageLimit: 5 * MINUTE });
    await send(60);
    await during(10 * MINUTE, () => BUSY);
    assert.deepEqual([(await counts()).clarification, outages()], [60, ['began', 'expired']]);
    await send(1);
    await during(1000, () => COMPLETED);
    await send(30);
    await during(1000, () => BUSY);
    assert.deepEqual(outages(), ['began', 'expired', 'began']);
  });
});
