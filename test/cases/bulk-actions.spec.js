const assert = require('node:assert/strict');
const sinon = require('sinon');
const { callsOn } = require('../support/calls');
const { onDatabase, onEachDatabase } = require('../support/databases');
const { BUSY, COMPLETED, REFUSED, addRoute, openEngine } = require('../support/engine');
const { until } = require('../support/wait');

/** A route with `count` open cases, whose target then answers as `target` does. */
async function withCases(store, count, target) {
  const engine = openEngine(store);
  const ask = callsOn(engine);
  const route = addRoute(engine, { key: 'id', concurrency: 200 }, () => REFUSED);
  await Promise.all(Array.from({ length: count }, (_, id) => route.send({ id })));
  await route.reaches({ clarification: count });
  Object.assign(route, { target, attempts: [] });
  const ended = ({ id }) =>
    until(async () => {
      const bulk = await ask(`bulks/${id}`);
      return bulk.status !== 'running' && bulk;
    });
  return { engine, ask, route, ended };
}

const progress = ({ status, total, done, passed }) => `${status}: ${done} and ${passed} of ${total}`;

onEachDatabase('A bulk action', (store) => {
  it('reprocesses 1, then 10, then 100 at a time, and only cases that were open when it began', async () => {
    const { ask, route, ended } = await withCases(store, 120, ({ id }) => (id === 'late' ? REFUSED : undefined));
    const bulk = await ask('cases/reprocess', { filter: {}, note: 'Mended' });
    assert.equal(progress(bulk), 'running: 0 and 0 of 120');
    await route.send({ id: 'late' });
    let done = 0;
    for (const size of [1, 10, 100, 9]) {
      done += size;
      await route.reaches({ running: size, clarification: 121 - done });
      await until(async () => (await ask(`bulks/${bulk.id}`)).done === done);
      await until(() => route.attempts.length === done + 1);
      for (const attempt of route.attempts) if (!attempt.ended) attempt.end(COMPLETED);
    }
    assert.equal(progress(await ended(bulk)), 'completed: 120 and 0 of 120');
    const { user, note } = (await ask('cases/120')).trail[1];
    assert.deepEqual([user, note], ['clerk', 'Mended']);
  });

  it('halts at the first case if its cause returns', async () => {
    const { ask, route, ended } = await withCases(store, 30, () => REFUSED);
    const bulk = await ended(await ask('cases/reprocess', { filter: { route: 'route' } }));
    assert.equal(progress(bulk), 'halted: 1 and 0 of 30');
    assert.match(bulk.cause, /same cause returned, in case 31\. The target refused/);
    assert.equal(route.attempts.length, 1);
  });

  it('goes on past another cause, and halts after the wave in which the same one returns', async () => {
    const other = { outcome: 'clarify' };
    const { ask, route, ended } = await withCases(
      store,
      30,
      () => [other, COMPLETED, REFUSED][route.attempts.length - 1] ?? COMPLETED,
    );
    assert.equal(progress(await ended(await ask('cases/reprocess', { filter: {} }))), 'halted: 12 and 0 of 30');
  });

  it('closes the chosen cases, and passes over those that are not open', async () => {
    const { ask, route, ended } = await withCases(store, 5);
    await ask('cases/2/close');
    assert.equal(
      progress(await ended(await ask('cases/close', { ids: [1, 2, '3', 3, 99] }))),
      'completed: 2 and 2 of 4',
    );
    assert.equal(progress(await ask('cases/close', { filter: { status: 'closed' } })), 'completed: 0 and 0 of 0');
    for (const selection of [{}, { ids: [4], filter: {} }, { filter: { rout: 'x' } }, { filter: { key: '' } }]) {
      await assert.rejects(ask('cases/close', selection), /either|not valid/);
    }
    await route.reaches({ failed: 3, clarification: 2 });
  });

  it('shows as halted once its instance is gone', async () => {
    const { engine, ask } = await withCases(store, 3, () => undefined);
    const { id } = await ask('cases/reprocess', { filter: {} });
    await until(async () => (await ask(`bulks/${id}`)).done === 1);
    await engine.close();
    const askAgain = callsOn(openEngine(store));
    // On PostgreSQL another instance may be at work on it, until its lease of 15 seconds has run out.
    const clock = sinon.useFakeTimers({ now: Date.now() + 15_001, toFake: ['Date'] });
    const { status, cause } = await askAgain(`bulks/${id}`).finally(() => clock.restore());
    assert.equal(status, 'halted');
    assert.match(cause, /cut it off/);
  });
});

onDatabase('SQLite', 'A bulk reprocess whose operations cannot start', (store) => {
  it('does not wait for one that another case of its key holds up', async () => {
    const engine = openEngine(store);
    const ask = callsOn(engine);
    const route = addRoute(engine, { key: 'id', schema: { required: ['total'] } });
    for (const id of ['A', 'A', 'B']) await route.send({ id });
    route.remove();
    addRoute(engine, { key: 'id' });
    const { id } = await ask('cases/reprocess', { ids: [2, 3] });
    await until(async () => (await ask(`bulks/${id}`)).status === 'completed');
    assert.deepEqual(
      (await ask('cases')).items.map(({ status }) => status),
      ['resolved', 'reprocessing', 'open'],
    );
  });

  it('halts if the route reaches no result', async () => {
    const { engine, ask, route, ended } = await withCases(store, 3);
    route.startProblem = () => ({ code: 'no-end', class: 'flow' });
    engine.resume();
    const bulk = await ended(await ask('cases/reprocess', { filter: {} }));
    assert.equal(progress(bulk), 'halted: 1 and 0 of 3');
    assert.match(bulk.cause, /reaches no result node/);
  });

  it('halts if the route is gone', async () => {
    const { ask, route, ended } = await withCases(store, 3);
    route.remove();
    const bulk = await ended(await ask('cases/reprocess', { filter: {} }));
    assert.equal(progress(bulk), 'halted: 0 and 0 of 3');
    assert.match(bulk.cause, /deleted or disabled/);
  });

  it('halts if the target is down', async () => {
    const { ask, route, ended } = await withCases(store, 3, () => BUSY);
    await Promise.all(Array.from({ length: 25 }, (_, id) => route.send({ id: `new ${id}` })));
    await until(async () => (await route.state()).outage);
    assert.match((await ended(await ask('cases/reprocess', { filter: {} }))).cause, /is down/);
  });
});
