// Commits on unrelated routes run side by side.
const assert = require('node:assert/strict');
const { setTimeout: sleep } = require('node:timers/promises');
const { driverFor } = require('../../../dist/lib/store/drivers');
const mappings = require('../../../dist/lib/store/unit-of-work/mappings');
const { UnitOfWork } = require('../../../dist/lib/store/unit-of-work/unit-of-work');
const { applyCommit } = require('../../../dist/lib/writer/commit/apply');
const { audit } = require('../../support/store/audit');
const { onDatabase } = require('../../support/store/databases');
const { COMPLETED, REFUSED, addRoute, openEngine } = require('../../support/store/engine');

const numbers = (count) => Array.from({ length: count }, (_, n) => n);

onDatabase('PostgreSQL', 'Locks by route', (store) => {
  async function open() {
    const database = await driverFor(store.location).open(store.location, 'writer');
    store.cleanUps.push(() => database.close());
    return database;
  }

  /** Returns a function that stores an order on one of the routes `a` and `b`. */
  async function withRoutes() {
    const engine = openEngine(store);
    const routes = { a: addRoute(engine, { id: 'a' }), b: addRoute(engine, { id: 'b' }) };
    await engine.close();
    const database = await open();
    return async (id, more) => {
      const { arrivals } = routes[id].plan({ record: { payload: {}, headers: {}, properties: {} } });
      const commands = [{ name: 'accept', input: { arrivals } }];
      const batch = { commands, serving: [], idle: new Map(), maxWaiting: 1e6, snapshot: null, ...more };
      return (await applyCommit(database, batch)).results[0];
    };
  }

  const inScope = async (routes, work, operations = 0) =>
    UnitOfWork.write(await open(), work, () => ({ rows: {}, scope: { locks: routes, operations } }));

  it('let a commit pass one on another route, and hold up one on the same', async () => {
    const send = await withRoutes();
    await send('a');
    const events = [];
    let sameRoute;
    await inScope(['a'], async () => {
      await send('b');
      events.push('b');
      sameRoute = send('a').then(() => events.push('a'));
      await sleep(500);
      events.push('released');
    });
    await sameRoute;
    assert.deepEqual(events, ['b', 'released', 'a']);
    assert.equal((await audit(store.location)).totals[0].waiting, 3);
  });

  for (const [what, work] of [
    ['reads another route', (db) => db.routes.find('b')],
    ['reads an operation of another route', (db) => db.operations.find(1)],
    ['adds a row for another route', async (db) => db.deliveries.put({ id: 'b\nid 1', operation: 1, part: null })],
    ['adds a row that belongs to no route', async (db) => db.table(mappings.selections).put({ id: 1, ids: [] })],
    ['changes the totals', async ({ totals }) => void (totals.nextWaitAt = 1)],
    ['takes an id that it has not reserved', async (db) => db.nextId('operations')],
    ['opens a case', async (db) => db.nextId('cases')],
  ]) {
    it(`repeat a commit with the whole store locked if it ${what}`, async () => {
      const send = await withRoutes();
      await send('b');
      const scopes = [];
      await inScope(['a'], (db) => (scopes.push(db.scope?.locks), work(db)));
      assert.deepEqual(scopes, [['a'], undefined]);
    });
  }

  it('give no id twice in a store whose sequences are behind, as after a move', async () => {
    const send = await withRoutes();
    await send('a');
    await UnitOfWork.write(await open(), async () => undefined);
    await store.query(`select setval('operation_ids', 0)`);
    const ids = [await send('b'), await send('a')].map(({ value }) => value[0].operation);
    assert.deepEqual(ids, [2, 3]);
  });

  it('keep to maxWaiting together', async () => {
    const send = await withRoutes();
    const results = await Promise.all(['a', 'b'].map((id) => send(id, { maxWaiting: 1 })));
    assert.equal(results.filter(({ value }) => value).length, 1);
  });

  it('keep ids, times, counters and the order of keys right while three instances work side by side', async () => {
    const target = ({ n }) => (n === 140 ? REFUSED : COMPLETED);
    const seen = new Map();
    const shared = ({ id, n }) => (seen.set(id, [...(seen.get(id) ?? []), n]), COMPLETED);
    const instances = ['a', 'b', 'c'].map((id) => {
      const engine = openEngine(store);
      return { id, own: addRoute(engine, { id }, target), common: addRoute(engine, { key: 'id' }, shared) };
    });
    await Promise.all(
      instances.map(async ({ id, own, common }) => {
        for (const n of numbers(150)) {
          await own.send({ n });
          if (n % 5 === 0) await common.send({ id, n });
        }
        await own.reaches({ completed: 149, clarification: 1 });
      }),
    );
    await instances[0].common.reaches({ completed: 90 });
    for (const sent of seen.values())
      assert.deepEqual(
        sent,
        numbers(30).map((n) => n * 5),
      );
    const { operations, totals } = await audit(store.location);
    assert.deepEqual([operations.length, totals[0].ids.operations], [540, operations.at(-1).id]);
  });
});
