const assert = require('node:assert/strict');
const { closeCase, reprocessCase } = require('../../../dist/lib/cases/actions');
const { onEachDatabase } = require('../../support/store/databases');
const { BUSY, COMPLETED, REFUSED, addRoute, caseOf, openEngine } = require('../../support/store/engine');
const { until } = require('../../support/wait');

const sendAll = (route, id, events) => Promise.all(events.map((event) => route.send({ id, event })));
const events = (route) => route.payloads().map(({ event }) => event);

onEachDatabase('Order by key', (store) => {
  it('lets no later record overtake a retry', async () => {
    const target = ({ event }, { attempt }) => (event === 'created' && attempt === 1 ? BUSY : COMPLETED);
    const route = addRoute(openEngine(store), { key: 'id' }, target);
    await sendAll(route, 31, ['created', 'paid', 'cancelled']);
    await route.reaches({ completed: 3 });
    assert.deepEqual(events(route), ['created', 'created', 'paid', 'cancelled']);
  });

  it('holds up only the key of a case, and puts its reprocess first', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id' }, ({ event }) => (event === 'created' ? REFUSED : COMPLETED));
    await sendAll(route, 1, ['created', 'paid']);
    await sendAll(route, 2, ['other']);
    await route.reaches({ clarification: 1, queued: 1, completed: 1 });
    route.target = () => COMPLETED;
    await reprocessCase(engine, 1);
    await route.reaches({ completed: 3, failed: 1 });
    assert.deepEqual(events(route), ['created', 'other', 'created', 'paid']);
  });

  it('frees the key when its case is closed, or edited to another key', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id' }, ({ event }) => (event === 'bad' ? REFUSED : COMPLETED));
    await sendAll(route, 1, ['bad', 'bad', 'last']);
    await route.reaches({ clarification: 1, queued: 2 });
    await closeCase(engine, 1);
    await route.reaches({ clarification: 1, queued: 1 });
    await reprocessCase(engine, 2, { edit: () => ({ id: 9, event: 'mended' }) });
    await route.reaches({ completed: 2, failed: 2, queued: 0 });
  });

  it('keeps the place of a case that is not at the front of its line', async () => {
    const engine = openEngine(store);
    const route = addRoute(
      engine,
      { key: 'id', schema: { properties: { event: { type: 'string' } } } },
      () => undefined,
    );
    await sendAll(route, 1, ['first', 2, 'third']);
    await reprocessCase(engine, 1, { edit: () => ({ id: 1, event: 'second' }) });
    route.target = () => COMPLETED;
    (await until(() => route.attempts[0])).end(COMPLETED);
    await route.reaches({ completed: 3 });
    assert.deepEqual(events(route), ['first', 'second', 'third']);
  });

  it('runs a key’s records side by side with order none', async () => {
    const route = addRoute(openEngine(store), { key: 'id', order: 'none' }, () => undefined);
    await sendAll(route, 1, ['a', 'b', 'c']);
    await route.reaches({ running: 3 });
    assert.deepEqual(events(route), ['a', 'b', 'c']);
  });

  describe('latest', () => {
    it('replaces what waits, but lets an attempt under way end first', async () => {
      const route = addRoute(openEngine(store), { key: 'id', order: 'latest' }, () => undefined);
      await sendAll(route, 1, ['v1']);
      const running = await until(() => route.attempts[0]);
      await sendAll(route, 1, ['v2', 'v3']);
      await route.reaches({ running: 1, skipped: 1, queued: 1 });
      route.target = () => COMPLETED;
      running.end(BUSY);
      await route.reaches({ completed: 1, skipped: 2 });
      assert.deepEqual(events(route), ['v1', 'v3']);
    });

    it('supersedes a case', async () => {
      const engine = openEngine(store);
      const route = addRoute(engine, { key: 'id', order: 'latest' }, ({ event }) =>
        event === 'v1' ? REFUSED : COMPLETED,
      );
      await sendAll(route, 1, ['v1']);
      await route.reaches({ clarification: 1 });
      await sendAll(route, 1, ['v2']);
      await route.reaches({ completed: 1, skipped: 1, clarification: 0 });
      assert.equal((await caseOf(engine, 1)).status, 'superseded');
    });
  });
});
