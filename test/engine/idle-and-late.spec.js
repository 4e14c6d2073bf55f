const assert = require('node:assert/strict');
const { audit } = require('../support/store/audit');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED, addRoute, caseOf, openEngine, operationOf } = require('../support/store/engine');
const { until } = require('../support/wait');

const stayOpen = () => undefined;

onEachDatabase('A failure after completion', (store) => {
  it('opens one case, whose Reprocess keeps the idempotency key', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id' });
    const { operation: id } = await route.send({ id: 'A' });
    await route.reaches({ completed: 1 });
    const [attempt] = route.attempts;
    for (const result of [BUSY, REFUSED, COMPLETED]) attempt.end(result);
    await attempt.stored;
    await route.reaches({ completed: 0, clarification: 1 });
    const { caseId, idempotencyKey } = await operationOf(engine, id);
    assert.equal((await caseOf(engine, caseId)).code, 'failed-after-completion');
    assert.equal((await audit(store.location)).cases.length, 1);

    const { arrivals } = route.plan({ record: attempt.record() });
    await engine.commit('reprocess', { id: caseId, arrivals, action: 'reprocessed', actor: {} });
    await route.reaches({ completed: 1, clarification: 0 });
    assert.equal(route.attempts[1].claim.idempotencyKey, idempotencyKey);
  });

  it('changes nothing where it belongs to an attempt that had failed anyway', async () => {
    const route = addRoute(openEngine(store), {}, (_, { attempt }) => (attempt === 1 ? BUSY : COMPLETED));
    await route.send({});
    await route.reaches({ completed: 1 });
    route.attempts[0].end(REFUSED);
    await route.attempts[0].stored;
    assert.equal((await route.state()).counts.completed, 1);
  });
});

onDatabase('PostgreSQL', 'Idle attempts', (store) => {
  it('take no slot from any instance', async () => {
    const routes = [openEngine(store), openEngine(store)].map((engine) =>
      addRoute(engine, { concurrency: 2 }, stayOpen),
    );
    const begun = () => routes.flatMap(({ attempts }) => attempts);
    for (let n = 0; n < 8; n++) await routes[n % 2].send({ n });
    for (const count of [2, 4, 6]) {
      await until(() => begun().length === count);
      if (count < 6) for (const attempt of begun()) attempt.setIdle(true);
    }
    await routes[0].reaches({ running: 6, queued: 2 });
  });
});
