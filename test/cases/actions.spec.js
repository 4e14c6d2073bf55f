const assert = require('node:assert/strict');
const { closeCase, reprocessCase } = require('../../dist/lib/cases/actions');
const { onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED, addRoute, caseOf, openEngine, operationOf } = require('../support/store/engine');

onEachDatabase('Cases', (store) => {
  async function withCase(result = REFUSED) {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id', attempts: 1 }, () => result);
    await route.send({ id: 1, total: 5 });
    await route.reaches({ clarification: 1 });
    return { engine, route };
  }

  it('are resolved by a reprocess that succeeds, with a trail', async () => {
    const { engine, route } = await withCase();
    route.target = () => COMPLETED;
    assert.equal((await reprocessCase(engine, 1, { user: 'clerk', note: 'mended' })).status, 'reprocessing');
    await route.reaches({ completed: 1, failed: 1 });
    const { status, detail } = await caseOf(engine, 1);
    assert.equal(status, 'resolved');
    assert.deepEqual(
      detail.trail.map(({ action, user }) => [action, user]),
      [
        ['opened', undefined],
        ['reprocessed', 'clerk'],
        ['resolved', undefined],
      ],
    );
    assert.equal((await operationOf(engine, 1)).reason, 'reprocessed');
  });

  it('are superseded by a linked case when it fails again', async () => {
    const { engine, route } = await withCase();
    await reprocessCase(engine, 1);
    await route.reaches({ clarification: 1, failed: 1 });
    const [first, second] = [await caseOf(engine, 1), await caseOf(engine, 2)];
    assert.deepEqual([first.status, first.next, second.status, second.previous], ['superseded', 2, 'open', 1]);
    assert.equal(first.causeGroup, second.causeGroup);
  });

  it('take one of two clicks, and tell the other who came first', async () => {
    const { engine, route } = await withCase();
    const [first, second] = await Promise.allSettled([
      closeCase(engine, 1, { user: 'clerk' }),
      reprocessCase(engine, 1),
    ]);
    assert.equal(first.value.status, 'closed');
    assert.match(second.reason.message, /no longer open\. It has been closed\. .* clerk/);
    await route.reaches({ failed: 1, queued: 0, running: 0 });
  });

  it('keep the original beside an edit', async () => {
    const { engine, route } = await withCase();
    await reprocessCase(engine, 1, { edit: ({ payload }) => ({ ...payload, total: 6 }) });
    await route.reaches({ clarification: 1, failed: 1 });
    const records = await engine.read('operationsWithRecords', [1, 2]);
    assert.deepEqual(
      records.map(({ record }) => JSON.parse(record).payload.total),
      [5, 6],
    );
  });

  for (const [why, result, keys] of [
    ['keep', BUSY, 1],
    ['change', REFUSED, 2],
  ]) {
    it(`${why} the idempotency key where the target answered ${result.problem.params.status}`, async () => {
      const { engine, route } = await withCase(result);
      await reprocessCase(engine, 1);
      await route.reaches({ clarification: 1, failed: 1 });
      assert.equal(new Set(route.attempts.map(({ claim }) => claim.idempotencyKey)).size, keys);
    });
  }

  const call = (status, outcome) => ({ node: { id: 'a', type: 'http request' }, status, outcome, duration: 1 });
  const refusedAfter = (...calls) => ({ ...REFUSED, calls: [...calls, call(422, 'failed')] });
  for (const [what, first, keys] of [
    ['an attempt that got 503', BUSY, 1],
    ['an interrupted attempt', { outcome: 'unknown' }, 1],
    ['a call that succeeded', refusedAfter(call(201, 'succeeded')), 1],
    ['nothing but refusals', refusedAfter(), 3],
  ]) {
    it(`${keys === 1 ? 'keep' : 'change'} the idempotency key at each refusal that follows ${what}`, async () => {
      const engine = openEngine(store);
      const results = [first];
      const route = addRoute(engine, { key: 'id', attempts: 2, retryDelay: 1 }, () => results.pop() ?? refusedAfter());
      await route.send({ id: 1 });
      await route.reaches({ clarification: 1 });
      for (const id of [1, 2]) {
        await reprocessCase(engine, id);
        await route.reaches({ clarification: 1, failed: id });
      }
      assert.equal(new Set(route.attempts.map(({ claim }) => claim.idempotencyKey)).size, keys);
    });
  }

  it('are grouped by cause, whatever ids and numbers it names', async () => {
    const engine = openEngine(store);
    const refusal = (text) => ({ ...REFUSED, problem: { code: 'target-said', class: 'target', params: { text } } });
    const route = addRoute(engine, { concurrency: 1 }, refusal);
    const texts = [
      'Customer 17 is unknown (ref a3f9-11)',
      'Customer C-2044 is unknown (ref 77b0-ac)',
      'Article 17 is sold out',
    ];
    for (const text of texts) await route.send(text);
    await route.reaches({ clarification: 3 });
    const [a, b, c] = await Promise.all([1, 2, 3].map(async (id) => (await caseOf(engine, id)).causeGroup));
    assert.equal(a, b);
    assert.notEqual(a, c);
  });
});
