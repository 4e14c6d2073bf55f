// Several engines on one schema. test/e2e/instances/instances.spec.js has them in Node-RED processes.
const assert = require('node:assert/strict');
const { onDatabase } = require('../../support/store/databases');
const { COMPLETED, addRoute, openEngine } = require('../../support/store/engine');
const { until } = require('../../support/wait');

const STAY_OPEN = () => undefined;

onDatabase('PostgreSQL', 'Engines that share a store', (store) => {
  const underWay = (route) => route.attempts.filter(({ ended }) => !ended);
  const sendMany = (route, length) => Promise.all(Array.from({ length }, (_, number) => route.send({ number })));

  it('divide a route’s concurrency while there is a backlog, and take back the share of one that has left', async () => {
    const first = addRoute(openEngine(store), { concurrency: 6 }, STAY_OPEN);
    await sendMany(first, 30);
    await until(() => underWay(first).length === 6);
    const second = addRoute(openEngine(store), { concurrency: 6 }, STAY_OPEN);
    await until(async () => Object.keys((await second.state()).askedAt).length === 2);
    assert.equal(second.attempts.length, 0);

    for (const attempt of underWay(first)) attempt.end(COMPLETED);
    await until(() => underWay(first).length === 3 && underWay(second).length === 3);

    second.remove();
    for (const attempt of underWay(second)) attempt.end(COMPLETED);
    await until(() => underWay(first).length === 6);
  });

  it('keep to a route’s rate together', async () => {
    const routes = [1, 2, 3].map(() => addRoute(openEngine(store), { rate: 20 }));
    await Promise.all(routes.map((route) => sendMany(route, 7)));
    await routes[0].reaches({ completed: 21 });
    const [{ span }] = await store.query('select (max("startedAt") - min("startedAt"))::int as span from attempts');
    assert.ok(span >= 20 * 50 - 20, `21 attempts began within ${span} ms`);
  });
});
