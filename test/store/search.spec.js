const assert = require('node:assert/strict');
const { CompiledQuery } = require('kysely');
const { resendOperation } = require('../../dist/lib/cases/actions');
const { RoutePlanner } = require('../../dist/lib/intake/route-planner');
const { driverFor } = require('../../dist/lib/store/drivers');
const { addSearchValues } = require('../../dist/lib/store/migrations/006-search-values');
const { findOperations } = require('../../dist/lib/store/queries/history/history');
const { UnitOfWork } = require('../../dist/lib/store/unit-of-work/unit-of-work');
const { indexSearchValues } = require('../../dist/lib/writer/operations/search-values');
const { count } = require('../../dist/lib/writer/operations/status');
const { prune } = require('../../dist/lib/writer/retention/prune');
const { onEachDatabase } = require('../support/store/databases');
const { REFUSED, addRoute, openEngine } = require('../support/store/engine');

const MINUTE = 60_000;

onEachDatabase('Searching the store', (store) => {
  async function open(role) {
    const database = await driverFor(store.location).open(store.location, role);
    store.cleanUps.push(() => database.close());
    return database;
  }
  const terms = async ({ sql }) =>
    (await sql.selectFrom('searchTerms').select('term').execute()).map(({ term }) => term);

  /** Operation `id` arrives in minute `id / 1000`. All belong to one customer, and a dispatch's are hidden but for one. */
  async function fill() {
    const engine = openEngine(store);
    const route = addRoute(engine);
    await route.send({});
    await route.reaches({ completed: 1 });
    const state = await route.state();
    await engine.close();
    const database = await open('writer');
    await UnitOfWork.write(database, async (db) => {
      const sample = await db.findOperation(1);
      const counts = { ...state.counts, completed: 0 };
      for (const id of ['dispatch', 'orders']) {
        db.routes.put({ ...state, id, kind: id === 'orders' ? 'route' : id, counts: { ...counts } });
      }
      await db.tx.updateTable('operations').set({ createdAt: 0 }).execute();
      for (let id = 2; id <= 24_000; id++) {
        const operation = db.operations.put({
          ...sample,
          id,
          route: id % 2 ? 'orders' : 'dispatch',
          status: id === 3 ? 'clarification' : 'completed',
          listed: Number(id % 2 === 1 || id === 100),
          key: `K-${id}`,
          searchValues: JSON.stringify({ fields: [], others: ['Big'] }),
          createdAt: Math.floor(id / 1000) * MINUTE,
        });
        count(db, operation, 1);
        indexSearchValues(db, operation);
      }
    });
    return database;
  }

  /** Returns the ids that are found, and the queries that it took. */
  async function watch({ sql }, filter) {
    const queries = [];
    const watched = sql.withPlugin({
      transformQuery: ({ node, queryId }) => (queries.push(sql.getExecutor().compileQuery(node, queryId)), node),
      transformResult: async ({ result }) => result,
    });
    const found = await findOperations(watched, { view: 'records', limit: 2, ...filter });
    return { ids: found.map(({ id }) => id), queries };
  }

  async function planOf({ sql }, query) {
    const explain = store.kind === 'SQLite' ? 'explain query plan' : 'explain';
    const { rows } = await sql.executeQuery(CompiledQuery.raw(`${explain} ${query.sql}`, query.parameters));
    return rows.map((row) => row.detail ?? row['QUERY PLAN']).join('\n');
  }

  it('reads values through indexes, and leaps over hidden operations', async () => {
    const database = await fill();
    if (store.kind !== 'SQLite') {
      await database.sql.executeQuery(CompiledQuery.raw('analyze operations, "searchTerms"'));
    }
    for (const [filter, expected] of [
      [{ search: 'k-4711' }, [4711]],
      [{ search: 'k-4711', route: 'orders', status: ['completed'] }, [4711]],
      [{ search: 'big' }, [23_999, 23_997]],
      [{ search: 'big', before: 500, route: 'orders' }, [499, 497]],
      [{ search: 'big', status: ['clarification'] }, [3]],
      [{ search: 'big', route: 'dispatch' }, [100]],
      [{ search: '#200' }, [200]],
      [{ route: 'dispatch' }, [100]],
    ]) {
      const { ids, queries } = await watch(database, filter);
      assert.deepEqual(ids, expected, JSON.stringify(filter));
      for (const query of queries.filter(({ sql }) => /from "(operations|searchTerms)"/.test(sql))) {
        assert.doesNotMatch(await planOf(database, query), /SCAN |TEMP B-TREE|Seq Scan/, query.sql);
      }
      const checked = queries.filter(({ sql }) => sql.includes('coalesce'));
      if (filter.route === 'dispatch') {
        assert.ok(checked.every(({ parameters }) => parameters.every((value) => !(value >= 1000))));
      }
      if (filter.status?.includes('clarification')) assert.match(await planOf(database, checked.at(-1)), /_by_status/);
    }
  });

  it('stores no term for usual keys, keeps values through Resend, and loses them to retention', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id' });
    for (const id of [4711, 'SO-1', 'ab-1']) await route.send({ id });
    assert.deepEqual(await terms(await open('reader')), []);

    const planner = new RoutePlanner('route', { searchFields: [{ name: 'Name', field: 'name' }] }, 1000);
    const arrivals = planner.plan({ record: { payload: { id: 5, name: 'Meier' }, headers: {}, properties: {} } });
    await engine.commit('accept', { arrivals });
    await route.reaches({ completed: 4 });
    await resendOperation(engine, 4);
    await route.reaches({ completed: 5 });
    const found = await engine.read('findOperations', { search: 'meier', view: 'records', limit: 9 });
    assert.deepEqual(
      found.map(({ id }) => id),
      [5],
    );

    await engine.close();
    const database = await open('writer');
    await UnitOfWork.write(database, (db) => prune(db, { retention: -MINUTE, limit: 100 }));
    assert.deepEqual(await terms(database), []);
  });

  it('indexes the keys of an older store', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, { key: 'id' });
    for (const id of ['Order 7', 'SO-8']) await route.send({ id });
    await engine.close();
    const database = await open('writer');
    await database.write(async (tx) => {
      await tx.schema.dropTable('searchTerms').execute();
      await tx.schema.dropIndex('tallies_by_route').execute();
      for (const table of ['operations', 'cases'])
        await tx.schema.alterTable(table).dropColumn('searchValues').execute();
      await addSearchValues(tx, database.dialect);
    });
    assert.deepEqual([await terms(database), (await watch(database, { search: 'order 7' })).ids], [['ORDER7'], [1]]);
  });

  it('searches large records in several steps, and misses none', async () => {
    const engine = openEngine(store);
    const route = addRoute(engine, {}, () => REFUSED);
    for (let n = 0; n < 5; n++) await route.send({ filler: 'x'.repeat(900_000), note: n % 2 ? 'hay' : 'Needle' });
    await route.reaches({ clarification: 5 });
    const steps = [];
    let before;
    do {
      const { found, next } = await engine.read('searchCases', { search: 'needle', language: 'en-US', before });
      steps.push(found.map(({ operation }) => operation));
      before = next;
    } while (before);
    assert.deepEqual([steps.length, steps.flat().sort()], [3, [1, 3, 5]]);
  });
});
