const assert = require('node:assert/strict');
const { setImmediate: nextTurn, setTimeout: sleep } = require('node:timers/promises');
const { closeBacklog, moveBacklog } = require('../../dist/lib/cases/backlog');
const { withPrefetchedAsQueued } = require('../../dist/lib/model/protocol/prefetch');
const { audit } = require('../support/store/audit');
const { openClockwork } = require('../support/store/clockwork');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, addRoute, openEngine } = require('../support/store/engine');
const { until } = require('../support/wait');

const numbers = (count) => Array.from({ length: count }, (_, n) => n);

/** Stores a backlog on a paused route, and then lets it go. */
async function withBacklog(engine, route, count) {
  await engine.flush();
  await engine.commit('setAutomation', { route: route.id, on: false });
  await Promise.all(numbers(count).map((n) => route.send({ n })));
  await engine.commit('setAutomation', { route: route.id, on: true });
}

/** A quick target that counts the calls that it has at one time. */
function countingTarget() {
  const target = async () => {
    target.most = Math.max(target.most, ++target.calls);
    await nextTurn();
    target.calls -= 1;
    return COMPLETED;
  };
  return Object.assign(target, { calls: 0, most: 0 });
}

/** A quick target that does `then` from the first call at which the route has claims that wait. */
function onceAhead(engine, concurrency, then) {
  const target = (payload) => {
    if (engine.attempts.list().length > 20 * concurrency) target.from ??= payload.n;
    return target.from === undefined ? COMPLETED : then(payload, payload.n - target.from);
  };
  return target;
}

onEachDatabase('A route with a quick target', (store) => {
  it('claims beyond its concurrency, and never has more calls at the target', async () => {
    const engine = openEngine(store);
    const target = countingTarget();
    const route = addRoute(engine, { concurrency: 3 }, target);
    const states = [];
    engine.on('route:route', (state) => states.push(state));
    await withBacklog(engine, route, 1500);
    await route.reaches({ completed: 1500 });
    assert.ok(states.some(({ counts }) => counts.running > 6));
    assert.ok(states.map(withPrefetchedAsQueued).every(({ counts }) => counts.running <= 3));
    assert.equal(target.most, 3);
    assert.deepEqual(
      route.payloads().map(({ n }) => n),
      numbers(1500),
    );
    assert.equal((await route.state()).prefetched, undefined);
    await audit(store.location);
  });

  it('gives its claims back when the target hangs, and later goes on in order with first attempts', async () => {
    const engine = openEngine(store);
    const answer = Promise.withResolvers();
    const target = onceAhead(engine, 1, () => answer.promise);
    const route = addRoute(engine, { concurrency: 1 }, target);
    await withBacklog(engine, route, 1000);
    await until(() => target.from !== undefined);
    await route.reaches({ completed: target.from, running: 1, queued: 999 - target.from });
    await audit(store.location);

    answer.resolve(COMPLETED);
    await route.reaches({ completed: 1000 });
    assert.deepEqual(
      route.payloads().map(({ n }) => n),
      numbers(1000),
    );
    assert.ok((await audit(store.location)).attempts.every(({ number }) => number === 1));
  });

  it('calls a target that has gone down no more often than it takes to see that', async () => {
    const engine = openEngine(store);
    const target = onceAhead(engine, 2, () => BUSY);
    const route = addRoute(engine, { concurrency: 2, retryDelay: 60_000 }, target);
    await withBacklog(engine, route, 1000);
    await until(async () => {
      const {
        target: { outage },
        counts,
      } = await route.state();
      return outage && counts.running === 0;
    });
    assert.ok(route.attempts.length - target.from <= 22, `${route.attempts.length - target.from} calls failed`);
  });

  it('begins nothing while the attempts of a batch are over its concurrency', async () => {
    const engine = openEngine(store);
    const [gathered, calls] = [[], { open: 0, most: 0 }];
    const route = addRoute(engine, { concurrency: 1 });
    route.begin = async (attempt) => {
      if (gathered.push(attempt) < 10) return attempt.setIdle(true);
      const batch = gathered.splice(0);
      for (const each of batch) each.setIdle(false);
      calls.most = Math.max(calls.most, ++calls.open);
      await sleep(attempt.claim.operation % 70 === 0 ? 60 : 2);
      calls.open -= 1;
      for (const each of batch) each.end(COMPLETED);
    };
    await withBacklog(engine, route, 600);
    await route.reaches({ completed: 600 });
    assert.equal(calls.most, 1);
  });

  for (const [event, stop] of [
    ['its backlog is closed', (engine) => closeBacklog(engine, 'route')],
    ['its backlog is moved', (engine) => moveBacklog(engine, 'route', addRoute(engine, { id: 'other' }).id)],
    ['a pause', (engine) => engine.commit('setAutomation', { route: 'route', on: false })],
    ['a stop', (engine) => engine.pause(new Set(), 1000)],
  ]) {
    it(`begins none of its claims after ${event}`, async () => {
      const engine = openEngine(store);
      const answer = Promise.withResolvers();
      let stopped;
      const target = onceAhead(engine, 1, () => {
        stopped ??= stop(engine).then(() => answer.resolve(COMPLETED));
        return answer.promise;
      });
      const route = addRoute(engine, { concurrency: 1 }, target);
      await withBacklog(engine, route, 1000);
      await answer.promise;
      await route.reaches({ completed: target.from + 1, running: 0, retrying: 0 });
      assert.equal(route.attempts.length, target.from + 1);
    });
  }
});

onEachDatabase('A route whose attempts take some tens of milliseconds', (store) => {
  it('has a few claims ready, and keeps to its concurrency and order', async () => {
    const engine = openEngine(store);
    const most = { open: 0, calls: 0, waiting: 0 };
    const route = addRoute(engine, { concurrency: 3 }, async () => {
      most.calls = Math.max(most.calls, ++most.open);
      await sleep(40);
      most.open -= 1;
      return COMPLETED;
    });
    engine.on('route:route', ({ counts }) => (most.waiting = Math.max(most.waiting, counts.running - 3)));
    await withBacklog(engine, route, 60);
    await route.reaches({ completed: 60 });
    assert.equal(most.calls, 3);
    assert.ok(most.waiting > 0 && most.waiting <= 6, `${most.waiting} claims waited`);
    assert.deepEqual(
      route.payloads().map(({ n }) => n),
      numbers(60),
    );
    assert.ok((await audit(store.location)).attempts.every(({ number }) => number === 1));
  });
});

onEachDatabase('A claim that is requeued', (store) => {
  const prefetched = new Map([['route', { waiting: 0, wanted: 10 }]]);

  /** One attempt has the route's only slot, and the claim of the order with the key B waits. */
  async function withClaim(options) {
    const works = await openClockwork(store);
    const route = await works.addRoute({ key: 'id', concurrency: 1, ...options });
    await route.send({ id: 'A' });
    await route.send({ id: 'B' });
    const before = (await audit(store.location)).operations[1];
    works.pass(5);
    const [claim] = (await works.apply({ prefetched })).claims;
    const requeue = () => works.commit('requeue', [claim]);
    works.held.delete(claim.operation);
    return { works, route, before, requeue };
  }

  it('leaves its operation as it was', async () => {
    const { before, requeue } = await withClaim();
    await requeue();
    assert.deepEqual((await audit(store.location)).operations[1], before);
  });

  it('does not undo the next claim, if it is sent again', async () => {
    const { works, route, requeue } = await withClaim();
    await requeue();
    works.pass(1);
    await works.end(1, COMPLETED);
    await requeue();
    assert.equal((await route.state()).counts.running, 1);
    await audit(store.location);
  });

  it('is superseded by a newer record that came meanwhile', async () => {
    const { route, requeue } = await withClaim({ order: 'latest' });
    await route.send({ id: 'B', newer: true });
    await requeue();
    const { operations } = await audit(store.location);
    assert.deepEqual(
      operations.map(({ status, reason }) => reason ?? status),
      ['running', 'superseded', 'queued'],
    );
  });
});

onDatabase('PostgreSQL', 'Instances that prefetch', (store) => {
  it('have no more calls at the target together than the concurrency', async () => {
    const target = countingTarget();
    const engines = [1, 2, 3].map(() => openEngine(store));
    const routes = engines.map((engine) => addRoute(engine, { concurrency: 4 }, target));
    await Promise.all(engines.map((engine) => engine.flush()));
    await Promise.all(
      routes.map(async (route) => {
        for (let round = 0; round < 10; round++) await Promise.all(numbers(100).map((n) => route.send({ n })));
      }),
    );
    await routes[0].reaches({ completed: 3000 });
    assert.ok(target.most <= 4, `${target.most} calls at a time`);
    assert.equal(routes.flatMap(({ attempts }) => attempts).length, 3000);
    await audit(store.location);
  });
});
