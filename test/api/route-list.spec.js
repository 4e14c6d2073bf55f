const assert = require('node:assert/strict');
const { perform } = require('../../dist/lib/api/perform');
const { ApiState } = require('../../dist/lib/api/state');
const { endpointsAt } = require('../../dist/lib/api/table');
const { MOST_CACHED_ROUTES, RouteCache } = require('../../dist/lib/api/views/route-cache');
const { SHARED_REGISTER } = require('../../dist/lib/engine/commit/composer');
const { PERMISSIONS } = require('../../dist/lib/model/api/permissions');
const { Runs } = require('../../dist/lib/runs/runs');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { REFUSED, addRoute, openEngine } = require('../support/store/engine');

const [{ endpoint }] = endpointsAt(['routes']);
const ADMIN = { user: 'admin', login: true, permissions: PERMISSIONS, teams: [] };
const memberOf = (name) => ({ ...ADMIN, permissions: [], teams: [{ name, permissions: PERMISSIONS }] });

/** Returns the function that lists the routes, and checks each answer against one for which nothing was cached. */
function listOn(engine) {
  const services = { engine, runs: new Runs(engine), api: new ApiState(engine), passingOn: new Set() };
  return async ({ caller = ADMIN, language = 'en-US' } = {}) => {
    const context = { services, caller, language };
    const text = String(endpoint.serialise(await perform(endpoint, undefined, {}, context), context));
    const uncached = { ...context, services: { ...services, api: new ApiState(engine) } };
    assert.equal(text, JSON.stringify(await perform(endpoint, undefined, {}, uncached)));
    return JSON.parse(text).items;
  };
}

onEachDatabase('The list of routes', (store) => {
  let engine, list, orders, returns;
  beforeEach(async () => {
    engine = openEngine(store);
    list = listOn(engine);
    [orders, returns] = ['orders', 'returns'].map((id) => addRoute(engine, { id }, () => REFUSED));
    await engine.flush();
    await list();
  });

  it('follows the store', async () => {
    await orders.send({});
    await orders.reaches({ clarification: 1 });
    await engine.commit('setAutomation', { route: 'returns', on: false });
    assert.deepEqual(
      (await list()).map(({ records, automation }) => [records.clarification, automation]),
      [
        [1, true],
        [0, false],
      ],
    );
  });

  it('follows the deployed nodes and the language, while the store stays the same', async () => {
    const cause = { code: 'no-end', class: 'flow' };
    orders.startProblem = () => cause;
    assert.equal((await list())[0].state, 'stopped');
    assert.notEqual((await list({ language: 'de' }))[0].problem, (await list())[0].problem);
    for (const count of [1, 2]) {
      returns.refusals = () => ({ count, cause, at: 1 });
      assert.equal((await list())[1].refused.count, count);
    }
    returns.fedByDispatch = () => true;
    assert.equal((await list())[1].input, 'dispatch');
  });

  it('shows each team only its own routes', async () => {
    const idsFor = async (team) => (await list({ caller: memberOf(team) })).map(({ id }) => id);
    [orders.team, returns.team] = ['sales', 'service'];
    assert.deepEqual([await idsFor('sales'), await idsFor('service')], [['orders'], ['returns']]);
    orders.team = 'service';
    assert.deepEqual([await idsFor('sales'), await idsFor('service')], [[], ['orders', 'returns']]);
  });
});

onDatabase('PostgreSQL', 'The list of routes', (store) => {
  it('follows another instance, and drops its routes once it has been silent for too long', async () => {
    const [engine, other] = [openEngine(store), openEngine(store)];
    const list = listOn(engine);
    addRoute(other);
    await Promise.all([engine.flush(), other.flush()]);
    assert.equal((await list())[0].automation, true);
    await other.commit('setAutomation', { route: 'route', on: false });
    assert.equal((await list())[0].automation, false);

    const { now } = Date;
    Date.now = () => now() + 4 * SHARED_REGISTER;
    store.cleanUps.unshift(() => (Date.now = now));
    assert.deepEqual(await list(), []);
  });
});

describe('The cache of routes', () => {
  const engineWith = (states) => ({ read: async () => new Map(states.map((each) => [each.id, JSON.stringify(each)])) });

  it('parses only the states that have changed', async () => {
    const cache = new RouteCache();
    const before = await cache.read(engineWith([{ id: 'a' }, { id: 'b' }]));
    const after = await cache.read(engineWith([{ id: 'a' }, { id: 'b', name: 'B' }]));
    assert.equal(after[0], before[0]);
    assert.deepEqual(after[1], { id: 'b', name: 'B' });
  });

  it('gives the text of JSON.stringify after any other view of the same route', () => {
    const plain = [null, 0, '0', '', 'ä€', false, undefined];
    const nested = [[], {}, [1], { 0: 1 }, [1, 2], [{ a: 1 }], [{ a: 2 }], { a: 1 }, { a: 1, b: 2 }, { b: 2, a: 1 }];
    const values = [...plain, ...nested];
    const cache = new RouteCache();
    for (const value of values.flatMap((one) => values.flatMap((other) => [one, other]))) {
      const page = { items: [{ id: 'a', value }, { id: 'b' }], next: null };
      assert.equal(String(cache.toJson(page)), JSON.stringify(page));
    }
  });

  it('is bounded', async () => {
    const cache = new RouteCache();
    const [before] = await cache.read(engineWith([{ id: 'a' }]));
    await cache.read(engineWith(Array.from({ length: MOST_CACHED_ROUTES }, (_, id) => ({ id }))));
    assert.notEqual((await cache.read(engineWith([{ id: 'a' }])))[0], before);
  });
});
