const assert = require('node:assert/strict');
const { onEachDatabase } = require('../support/store/databases');
const { addRoute, caseOf, openEngine, operationOf } = require('../support/store/engine');

onEachDatabase('Intake', (store) => {
  it('processes a repeated delivery id once, also within one commit and after a restart', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { deliveryId: 'header:x-id' });
    const [first, second] = await Promise.all([1, 1].map((n) => route.send({ n }, { 'x-id': 'a' })));
    assert.deepEqual(second, { operation: first.operation, status: 'duplicate' });
    await route.reaches({ completed: 1, skipped: 1 });
    await engine.close();

    const again = addRoute(openEngine(store), { deliveryId: 'header:x-id' });
    assert.equal((await again.send({ n: 1 }, { 'x-id': 'a' })).status, 'duplicate');
    assert.equal((await again.send({ n: 4 })).status, 'accepted');
    await again.reaches({ completed: 2, skipped: 2 });
    assert.deepEqual([...route.payloads(), ...again.payloads()], [{ n: 1 }, { n: 4 }]);
  });

  it('tells the records of one request apart, although they share its delivery id', async () => {
    const route = addRoute(openEngine(store), { deliveryId: 'header:x-id', each: 'items' });
    await route.send({ items: [1, 1, 2] }, { 'x-id': 'a' });
    await route.send({ items: [1, 1, 2] }, { 'x-id': 'a' });
    await route.reaches({ completed: 3, skipped: 3 });
    assert.deepEqual(route.payloads(), [1, 1, 2]);
  });

  it('lets a sender mend a broken body under the same delivery id', async () => {
    const route = addRoute(openEngine(store), { deliveryId: 'header:x-id' });
    assert.equal((await route.send('{"n":', { 'x-id': 'a' })).problem.code, 'broken-json');
    assert.equal((await route.send('{"n":1}', { 'x-id': 'a' })).status, 'accepted');
  });

  const flawed = {
    'missing-key': [{ key: 'id' }, { id: ' ' }],
    'rounded-number': [{ key: 'id' }, { id: 2 ** 53 + 2 }],
    'no-records': [{ each: 'items' }, { item: [1] }],
  };
  for (const [code, [options, payload]] of Object.entries(flawed)) {
    it(`opens a case at once for ${code}`, async () => {
      const engine = openEngine(store);
      const route = addRoute(engine, options);
      const { operation, status } = await route.send(payload);
      assert.equal(status, 'clarification');
      assert.equal((await caseOf(engine, (await operationOf(engine, operation)).caseId)).code, code);
      assert.equal(route.attempts.length, 0);
    });
  }

  it('keeps the key of a record that misses its schema', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id', schema: { type: 'object', required: ['total'] } });
    const { operation, status } = await route.send({ id: 7 });
    assert.equal(status, 'clarification');
    assert.equal((await operationOf(engine, operation)).key, '7');
  });

  it('stores text that a database cannot hold as it is', async () => {
    const route = addRoute(openEngine(store), { key: 'id', deliveryId: 'id' });
    const payload = { id: 'a\0b\ud800', note: '\0\udc00' };
    await route.send(payload);
    await route.reaches({ completed: 1 });
    assert.deepEqual(route.payloads(), [payload]);
    assert.equal((await route.send(payload)).status, 'duplicate');
  });
});
