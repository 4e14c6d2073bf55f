const assert = require('node:assert/strict');
const { reprocessCase } = require('../../dist/lib/cases/actions');
const { describe: inWords } = require('../../dist/lib/model/problems/problem');
const { onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED, addRoute, caseOf, openEngine, operationOf } = require('../support/store/engine');
const { until } = require('../support/wait');

onEachDatabase('Attempts', (store) => {
  it('start from the stored original under one idempotency key, and end in a case', async () => {
    const engine = openEngine(store);
    const seen = [];
    const route = addRoute(engine, { attempts: 3 }, (payload) => {
      seen.push(payload.n++);
      return BUSY;
    });
    await route.send({ n: 1 });
    await route.reaches({ clarification: 1 });
    assert.deepEqual(seen, [1, 1, 1]);
    assert.equal(new Set(route.attempts.map(({ claim }) => claim.idempotencyKey)).size, 1);
    const { detail } = await caseOf(engine, 1);
    assert.equal(inWords(detail.problem), 'All 3 tries failed. The target answered with the error status 503.');
  });

  it('commit while they are under way, and carry further changes in that commit or their last', async () => {
    const engine = openEngine(store);
    const [route, ...others] = ['route', 'a', 'b', 'c'].map((id) => addRoute(engine, { id }, () => undefined));
    const pause = (id) => ({ name: 'setAutomation', input: { route: id, on: false } });
    const running = () => Promise.all(others.map(async (other) => (await other.state()).target.automation));
    await route.send({});
    const attempt = await until(() => route.attempts[0]);
    attempt.carry(pause('a'));
    await engine.flush();
    assert.deepEqual(await running(), [true, true, true]);
    await attempt.commit('setAutomation', pause('b').input);
    assert.deepEqual(await running(), [false, false, true]);
    await route.reaches({ running: 1 });
    attempt.carry(pause('c'));
    attempt.end(COMPLETED);
    await route.reaches({ completed: 1 });
    assert.deepEqual(await running(), [false, false, false]);
  });

  it('wait as long as the target asks', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, {}, () => ({ ...BUSY, retryAfter: 3_600_000 }));
    await route.send({});
    await route.reaches({ retrying: 1 });
    const { dueAt, updatedAt } = await operationOf(engine, 1);
    assert.equal(dueAt - updatedAt, 3_600_000);
  });

  it('settle once: a success after a failure changes nothing', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { retryDelay: 60_000 }, () => BUSY);
    await route.send({});
    await route.reaches({ retrying: 1 });
    route.attempts[0].end(COMPLETED);
    await engine.flush();
    const [{ operation, attempt }] = await engine.read('firstOutcomes', [1]);
    assert.deepEqual(
      [operation.status, attempt.outcome, attempt.detail.late.outcome],
      ['retrying', 'retry', 'completed'],
    );
  });

  it('drop a retry that has not begun when the success comes after the timeout', async () => {
    const route = addRoute(openEngine(store), { timeout: 20, retryDelay: 60_000 }, () => undefined);
    await route.send({});
    await route.reaches({ retrying: 1 });
    route.attempts[0].end(COMPLETED);
    await route.reaches({ completed: 1, retrying: 0 });
    assert.equal(route.attempts.length, 1);
  });

  it('do not let a late result settle the next attempt', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, {}, () => undefined);
    await route.send({});
    (await until(() => route.attempts[0])).end({ outcome: 'unknown' });
    await until(() => route.attempts[1]);
    route.attempts[0].end(COMPLETED);
    await engine.flush();
    assert.equal((await operationOf(engine, 1)).status, 'running');
  });

  it('are held while automation is off, except for what a person starts', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, {}, () => REFUSED);
    await route.send('refused');
    await route.reaches({ clarification: 1 });
    route.target = () => COMPLETED;
    await engine.commit('setAutomation', { route: 'route', on: false });
    await route.send('held');
    await reprocessCase(engine, 1);
    await route.reaches({ completed: 1, queued: 1 });
    assert.deepEqual(route.payloads(), ['refused', 'refused']);
    await engine.commit('setAutomation', { route: 'route', on: true });
    await route.reaches({ completed: 2 });
  });
});
