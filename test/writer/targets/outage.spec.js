const assert = require('node:assert/strict');
const { audit } = require('../../support/store/audit');
const { openClockwork } = require('../../support/store/clockwork');
const { onEachDatabase } = require('../../support/store/databases');
const { BUSY, COMPLETED, REFUSED } = require('../../support/store/engine');

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const answering = (status) => ({ ...BUSY, problem: { ...BUSY.problem, params: { status } } });
const FAULT = answering(500);
const UNAVAILABLE = {
  'no connection': {
    outcome: 'retry',
    problem: { code: 'unreachable', class: 'target', params: { cause: 'ECONNREFUSED' } },
  },
  timeouts: { outcome: 'retry', problem: { code: 'timeout', class: 'target' } },
  ...Object.fromEntries([429, 502, 503, 504].map((status) => [status, answering(status)])),
};

onEachDatabase('The outage breaker', (store) => {
  let works;
  let route;
  beforeEach(async () => (works = await openClockwork(store)));
  const open = async (policy) => (route = await works.addRoute({ key: 'id', retryDelay: 2000, ...policy }));
  const outages = () => works.events.filter(({ kind }) => kind === 'outage').map(({ ended }) => ended ?? 'began');
  const counts = async () => (await route.state()).counts;

  let sent = 0;
  function send(count, more) {
    const plans = Array.from({ length: count }, () => route.plan({ record: { payload: { id: ++sent, ...more } } }));
    return works.commit('accept', { arrivals: plans.flatMap(({ arrivals }) => arrivals) });
  }

  const during = (duration, target) => works.during(duration, target);
  const unlessBad = ({ bad }) => (bad ? FAULT : COMPLETED);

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

  it('stays closed for nineteen orders that get 500, which become cases', async () => {
    await open();
    await send(19);
    await during(10 * MINUTE, () => FAULT);
    assert.deepEqual([(await counts()).clarification, works.begun.length, outages()], [19, 19 * 8, []]);
  });

  /** The outage is dated from `since`, and ends with all `total` orders delivered and no case left. */
  async function checkOutage(since, total) {
    assert.equal((await route.state()).target.outage.since, since);
    assert.equal((await counts()).clarification, 0);
    await during(MINUTE, () => COMPLETED);
    assert.deepEqual([(await counts()).completed, outages()], [total, ['began', 'recovered']]);
    await audit(store.location);
  }
  const everCases = () => works.events.some(({ kind }) => kind === 'case');

  for (const [sign, result] of Object.entries(UNAVAILABLE)) {
    it(`sees an outage in one order that meets ${sign}`, async () => {
      await open();
      const since = works.now;
      await send(1);
      await during(59_000, () => result);
      assert.deepEqual([outages(), (await route.state()).target.lastFailure], [[], result.problem]);
      await during(6 * MINUTE, () => result);
      await checkOutage(since, 1);
    });
  }

  it('holds three orders through two hours', async () => {
    await open();
    const since = works.now;
    for (let order = 0; order < 3; order++) {
      await send(1);
      await during(40 * MINUTE, () => BUSY);
    }
    await checkOutage(since, 3);
    assert.ok(!everCases());
  });

  it('holds 3,000 orders on 15 keys', async () => {
    await open({ key: 'customer' });
    const since = works.now;
    for (let customer = 0; customer < 15; customer++) await send(200, { customer });
    await during(20 * MINUTE, () => BUSY);
    await checkOutage(since, 3000);
    assert.ok(!everCases());
  });

  it('holds three orders a minute', async () => {
    await open();
    const since = works.now;
    for (let order = 0; order < 45; order++) {
      await send(1);
      await during(20_000, () => BUSY);
    }
    await checkOutage(since, 45);
    assert.ok(!everCases());
  });

  it('holds 100 orders under a rate, with four quick attempts each, through eight seconds', async () => {
    await open({ rate: 20, attempts: 4, retryDelay: 100 });
    const since = works.now;
    await send(100);
    await during(8000, () => BUSY);
    await checkOutage(since, 100);
    assert.ok(!everCases());
  });

  it('takes up the cases that were opened before the outage was recognised, but no refused one', async () => {
    await open({ attempts: 3 });
    await send(1);
    await during(1000, () => REFUSED);
    const since = works.now;
    await send(1);
    await during(20 * MINUTE, () => BUSY);
    assert.equal((await counts()).clarification, 2);
    await send(1);
    await during(20 * MINUTE, () => BUSY);
    assert.equal((await route.state()).target.outage.since, since);
    await during(MINUTE, () => COMPLETED);
    const cases = await works.read('findCases', { limit: 10 });
    assert.deepEqual(
      cases.map(({ detail }) => detail.trail.map(({ action }) => action).join()),
      ['opened,resumed,resolved', 'opened'],
    );
    assert.equal((await counts()).completed, 2);
    await audit(store.location);
  });

  // Each retry is a commit, which takes PostgreSQL five times as long. Fifty are more than a minute has probes.
  const heap = store.kind === 'SQLite' ? 200 : 50;
  for (const [what, result, after] of [
    ['500', FAULT, 0],
    ['503', BUSY, 0],
    [`500, and with ${heap} more behind them`, FAULT, heap],
  ]) {
    it(`sends 100 good orders within a minute, behind ${heap} that always get ${what}`, async () => {
      await open();
      const target = ({ bad }) => (bad ? result : COMPLETED);
      await works.commit('setAutomation', { route: route.id, on: false });
      await send(heap, { bad: true });
      await send(100);
      await send(after, { bad: true });
      await works.commit('setAutomation', { route: route.id, on: true });
      await during(MINUTE, target);
      assert.equal((await counts()).completed, 100);
      if (result === BUSY || after > 0) return;
      await during(6 * MINUTE, target);
      assert.equal((await counts()).clarification, heap);
      await audit(store.location);
    });
  }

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
