const assert = require('node:assert/strict');
const { audit } = require('../../support/store/audit');
const { openClockwork } = require('../../support/store/clockwork');
const { onEachDatabase } = require('../../support/store/databases');
const { BUSY, COMPLETED } = require('../../support/store/engine');

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

onEachDatabase('A clock that jumps', (store) => {
  let works;
  beforeEach(async () => (works = await openClockwork(store)));
  const prune = async () => {
    while ((await works.prune(30 * DAY, 100)).behind);
    return (await audit(store.location)).operations;
  };

  it('back an hour holds up no backlog, rate or retry, and keeps their order and delays', async () => {
    const route = await works.addRoute({ rate: 1, retryDelay: 20_000 });
    for (const n of [1, 2, 3]) await route.send(n);
    await works.end(1, BUSY);
    works.jump(-HOUR);
    await route.send(4);
    await works.during(19_000, () => COMPLETED);
    assert.deepEqual(
      works.begun.map(({ operation }) => operation),
      [1, 2, 3, 4],
    );
    await works.during(7000, () => COMPLETED);
    assert.equal((await route.state()).counts.completed, 4);
    await audit(store.location);
  });

  it('back an hour still finds an attempt that a crash has lost', async () => {
    const route = await works.addRoute();
    await route.send(1);
    works.jump(-HOUR);
    await works.crash();
    assert.equal(works.held.get(1).attempt, 2);
  });

  for (const jumps of [[-HOUR], [400 * DAY, -400 * DAY]]) {
    it(`by ${jumps.map((jump) => jump / HOUR).join(' and ')} hours neither ends an outage nor stops its probes`, async () => {
      const route = await works.addRoute({ retryDelay: 2000 });
      await route.send(1);
      await works.during(2 * MINUTE, () => BUSY);
      for (const jump of jumps) {
        works.jump(jump);
        await works.during(3000, () => BUSY);
      }
      assert.ok((await route.state()).target.outage);
      await works.during(31_000, () => COMPLETED);
      assert.equal((await route.state()).counts.completed, 1);
    });
  }

  it('400 days ahead for three seconds prunes nothing, parks nothing, and leaves no arrival in the future', async () => {
    const route = await works.addRoute({ retryDelay: 5000, key: 'id' });
    await route.send({ id: 1 });
    await works.end(1, COMPLETED);
    works.jump(400 * DAY);
    assert.equal((await prune()).length, 1);
    await route.send({ id: 2 });
    await route.send({ without: 'key' });
    await works.end(2, BUSY);
    works.pass(3000);
    works.jump(-400 * DAY);
    await route.send({ id: 4 });
    await works.during(10_000, () => COMPLETED);

    const operations = await prune();
    assert.deepEqual(
      operations.map(({ status }) => status),
      ['completed', 'completed', 'clarification', 'completed'],
    );
    const times = [...operations, ...(await works.openCases())].flatMap(({ createdAt, updatedAt }) => [
      createdAt,
      updatedAt,
    ]);
    assert.ok(Math.max(...times) <= works.now);
    works.pass(31 * DAY);
    assert.equal((await prune()).length, 1);
  });

  it('ahead for good is believed after a day', async () => {
    const route = await works.addRoute();
    await route.send(1);
    await works.end(1, COMPLETED);
    works.jump(400 * DAY);
    assert.equal((await prune()).length, 1);
    works.pass(DAY);
    assert.equal((await prune()).length, 0);
  });

  it('back by decades, as on a machine that has just started, changes no date in History', async () => {
    const route = await works.addRoute();
    await route.send(1);
    await works.end(1, COMPLETED);
    const before = await prune();
    for (const jump of [-10_000 * DAY, 10_000 * DAY, -10_000 * DAY]) {
      works.jump(jump);
      assert.deepEqual(await prune(), before);
    }
  });
});
