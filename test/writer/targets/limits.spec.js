const assert = require('node:assert/strict');
const { reprocessCase } = require('../../../dist/lib/cases/actions');
const { closeBacklog, moveBacklog } = require('../../../dist/lib/cases/backlog');
const { BulkActions } = require('../../../dist/lib/cases/bulk-actions');
const { audit } = require('../../support/store/audit');
const { openClockwork } = require('../../support/store/clockwork');
const { onEachDatabase } = require('../../support/store/databases');
const { BUSY, COMPLETED, REFUSED, addRoute, openEngine } = require('../../support/store/engine');

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

/** No stretch of time holds more starts than the rate gives it, with one to begin and 20 ms to catch up. */
function assertRate(times, rate) {
  for (const [first, from] of times.entries()) {
    for (let last = first + 1; last < times.length; last++) {
      const allowed = 1 + ((times[last] - from + 20) * rate) / 1000;
      assert.ok(last - first + 1 <= allowed + 1e-6, `${last - first + 1} starts in ${times[last] - from} ms`);
    }
  }
}

onEachDatabase('The limits of a route', (store) => {
  for (const rate of [0.5, 200]) {
    it(`hold a rate of ${rate} for arrivals, retries, reprocessed cases and a backlog after a crash`, async () => {
      const works = await openClockwork(store);
      const route = await works.addRoute({ rate, concurrency: 3, retryDelay: 0 });
      async function workOff(answer) {
        for (let wait = 0; wait < Infinity || works.held.size > 0;) {
          assert.ok(works.held.size <= 3);
          if (wait < Infinity) works.pass(Math.max(wait, 0));
          const commands = [...works.held.values()].map((claim) => works.ending(claim.operation, answer(claim)));
          wait = (await works.apply({ commands })).wakeIn;
        }
      }
      for (const id of upTo(10)) await route.send(id);
      works.pass(3_600_000);
      await works.crash();
      const from = works.now;
      await workOff(({ attempt }) => (attempt < 3 ? BUSY : REFUSED));
      for (const id of upTo(10)) await reprocessCase(works, id);
      await workOff(() => COMPLETED);

      assert.equal((await route.state()).counts.completed, 10);
      assert.ok(works.begun.length >= 40, 'each record takes three attempts, and one more when reprocessed');
      assertRate(
        works.begun.map(({ at }) => at),
        rate,
      );
      assert.ok(works.now - from <= (works.begun.length * 1000) / rate, 'the rate is not used in full');
    });
  }

  it('take a higher rate from the deploy on', async () => {
    const works = await openClockwork(store);
    const route = await works.addRoute({ rate: 0.001 });
    for (const id of upTo(2)) await route.send(id);
    await works.addRoute({ rate: 10 });
    works.pass(100);
    await works.apply();
    assert.equal(works.begun.length, 2);
  });

  it('hold concurrency and rate in the running engine, also for a bulk reprocess', async () => {
    const engine = openEngine(store);
    let running = 0;
    let most = 0;
    let answer = REFUSED;
    const route = addRoute(engine, { concurrency: 4, rate: 100 }, async () => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve, 60));
      running -= 1;
      return answer;
    });
    await Promise.all(upTo(25).map((id) => route.send(id)));
    await route.reaches({ clarification: 25 });
    answer = COMPLETED;
    await new BulkActions(engine).start('reprocess', upTo(25), {});
    await route.reaches({ completed: 25 });
    assert.equal(most, 4);
    const { attempts } = await audit(store.location);
    assert.equal(attempts.length, 50);
    assertRate(
      attempts.map(({ startedAt }) => startedAt).sort((a, b) => a - b),
      100,
    );
  });

  it('refuse the whole of a message past maxWaiting, and take it once there is room', async () => {
    const engine = openEngine(store, { maxWaiting: 5 });
    const route = addRoute(engine, { each: '$[*]' }, () => undefined);
    await route.send([1, 2, 3]);
    await assert.rejects(route.send([4, 5, 6]), { code: 'store-full' });
    await route.reaches({ running: 3, queued: 0 });
    route.attempts[0].end(COMPLETED);
    assert.equal((await route.send([4, 5, 6])).operation, 4);
  });

  it('keep the order of a key when its backlog moves, also with a reprocessed record at its head', async () => {
    const works = await openClockwork(store);
    const old = await works.addRoute({ id: 'old', key: 'id' });
    await works.addRoute({ id: 'new', key: 'id' });
    await old.send({ id: 'A', event: 'created' });
    const others = upTo(150).map((id) => old.plan({ record: { payload: { id } } }).arrivals[0]);
    await old.send({ id: 'A', event: 'paid' });
    await works.end(1, REFUSED);
    await reprocessCase(works, 1);
    await works.end(3, REFUSED);
    old.remove();
    await works.commit('accept', { arrivals: others });
    await works.commit('reprocess', {
      id: 2,
      action: 'reprocessed',
      actor: {},
      ...old.plan({ record: { payload: { id: 'A', event: 'created' } } }),
    });

    assert.equal(await moveBacklog(works, 'old', 'new'), 152);
    while (works.held.size > 0)
      await works.apply({ commands: [...works.held.keys()].map((id) => works.ending(id, COMPLETED)) });
    const sent = works.begun.filter(({ route, key }) => route === 'new' && key === 'A');
    assert.deepEqual(
      sent.map(({ record }) => JSON.parse(record).payload.event),
      ['created', 'paid'],
    );
    await audit(store.location);
  });
});

onEachDatabase('A backlog', (store) => {
  const sendAll = (works, route, payloads) =>
    works.apply({
      commands: payloads.map((payload) => ({ name: 'accept', input: route.plan({ record: { payload } }) })),
    });
  const switchOn = (works, on) => works.commit('setAutomation', { route: 'route', on });

  for (const [fate, order, withdraw] of [
    ['superseded', 'latest', () => undefined],
    ['closed', 'none', (works) => closeBacklog(works, 'route')],
  ]) {
    it(`of 1,500 that is ${fate} holds up the next record for no commit`, async () => {
      const works = await openClockwork(store);
      const route = await works.addRoute({ concurrency: 1, key: 'id', order });
      await switchOn(works, false);
      await sendAll(
        works,
        route,
        upTo(1500).map(() => ({ id: 'A' })),
      );
      await withdraw(works);
      await sendAll(works, route, [{ id: 'A', last: true }, { id: 'B' }]);
      await switchOn(works, true);
      assert.deepEqual(
        works.begun.map(({ record }) => JSON.parse(record).payload),
        [{ id: 'A', last: true }],
      );
      await works.end(1501, COMPLETED);
      assert.deepEqual([...works.held.keys()], [1502]);
    });
  }

  for (const [source, each, isDeleted, expected] of [
    ['with the same each', '$[*]', false, [{ lines: [1, 2] }]],
    ['that is deleted', '$[*]', true, [{ lines: [1, 2] }]],
    ['with another each', 'lines', false, [1, 2]],
  ]) {
    it(`that is moved from a route ${source} is split as far as the new route asks`, async () => {
      const works = await openClockwork(store);
      const route = await works.addRoute({ each: '$[*]' });
      await works.addRoute({ id: 'new', each });
      await switchOn(works, false);
      await route.send([{ lines: [1, 2] }]);
      if (isDeleted) route.remove();
      await moveBacklog(works, 'route', 'new');
      assert.deepEqual(
        works.begun.map(({ record }) => JSON.parse(record).payload),
        expected,
      );
    });
  }
});
