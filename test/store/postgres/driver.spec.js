const assert = require('node:assert/strict');
const { sql } = require('kysely');
const { readAddress } = require('../../../dist/lib/store/postgres/connection/address');
const { postgres } = require('../../../dist/lib/store/postgres/driver');
const { openClockwork } = require('../../support/store/clockwork');
const { onDatabase } = require('../../support/store/databases');
const { COMPLETED, addRoute, openEngine } = require('../../support/store/engine');
const { ownCluster, query, schemaAt } = require('../../support/store/postgres');

describe('A PostgreSQL URL', () => {
  it('names the schema dispatch and a takeover of ten seconds, unless it says otherwise', () => {
    const read = (url) => [readAddress(url).schema, readAddress(url).takeover];
    assert.deepEqual(read('postgres://shop:p@ss%2F@db/shop'), ['dispatch', 10_000]);
    assert.deepEqual(read('postgresql://shop@/shop?host=/run/postgresql&schema=eu_1&takeover=30'), ['eu_1', 30_000]);
  });

  for (const [url, code] of [
    ['postgres://shop:hunter/2@db/shop', 'invalid-database-url'],
    ['postgres://shop:1/hunter@db/shop', 'invalid-database-url'],
    ['postgres://shop:a@hunter#2@db/shop', 'invalid-database-url'],
    ['postgres://shop:1?hunter@db/shop', 'invalid-database-url'],
    ['postgres://shop:hunter@db/shop?schema=public', 'invalid-database-schema'],
    ['postgres://shop:hunter@db/shop?schema=my"shop', 'invalid-database-schema'],
    ['postgres://shop:hunter@db/shop?takeover=1', 'invalid-database-takeover'],
    ['postgres://shop:hunter@db/shop?takeover=soon', 'invalid-database-takeover'],
  ]) {
    it(`${url} is refused without being quoted`, () => {
      assert.throws(
        () => readAddress(url),
        (error) => error.code === code && !error.message.includes('hunter'),
      );
    });
  }
});

onDatabase('PostgreSQL', 'The driver', (store) => {
  async function open(location = store.location) {
    const database = await postgres.open(location, 'writer');
    store.cleanUps.push(() => database.close());
    return database;
  }

  it('migrates once when several start together', async () => {
    await Promise.all([open(), open(), open(), open()]);
    const applied = await store.query('select count(*)::int as rows, max(number) as last from migrations');
    assert.equal(applied[0].rows, applied[0].last);
    assert.deepEqual(await store.query('select name from queue'), [{ name: 'operations' }]);
  });

  it('lets no two write transactions overlap', async () => {
    const databases = [await open(), await open(), await open()];
    await store.query('create table counter as select 0::bigint as value');
    const increment = async (tx) => {
      const { value } = await tx.selectFrom('counter').selectAll().executeTakeFirst();
      await sql`update counter set value = ${value + 1}`.execute(tx);
    };
    await Promise.all(databases.flatMap((database) => Array.from({ length: 20 }, () => database.write(increment))));
    const total = await sql`select value, sum(value) over () as sum from counter`.execute(databases[0].sql);
    assert.deepEqual(total.rows, [{ value: 60, sum: 60 }]);
  });

  it('does not pass off a spoiled transaction as committed', async () => {
    const spoiled = (await open()).write((tx) => sql`select 1 / 0`.execute(tx).catch(() => undefined));
    await assert.rejects(spoiled, /rolled back/);
  });

  it('refuses a store that a later version has migrated, at its start and while it runs', async () => {
    const route = addRoute(openEngine(store));
    await route.send({});
    await store.query('insert into migrations values (999, 0)');
    await assert.rejects(route.send({}), { code: 'store-newer' });
    await assert.rejects(open(), { code: 'store-newer' });
    assert.equal((await store.query('select from operations')).length, 1);
  });

  it('keeps no job once its operation has ended', async () => {
    const route = addRoute(openEngine(store));
    await Promise.all([1, 2, 3].map((number) => route.send({ number })));
    await route.reaches({ completed: 3 });
    assert.deepEqual(await store.query('select from job'), []);
  });

  it('takes over exactly the attempts whose heartbeat has lapsed, among more than a page of them', async () => {
    const works = await openClockwork(store);
    const route = await works.addRoute({ each: 'items[*]', concurrency: 1100 });
    await route.send({ items: Array.from({ length: 1100 }, (_, number) => ({ number })) });
    await works.apply();
    const all = [...works.held.values()];
    async function heartbeat(after, held) {
      works.pass(after);
      await works.apply({ serving: [], heartbeat: { held, readings: [], restarted: false } });
      const { running, retrying } = (await route.state()).counts;
      return [running, retrying];
    }
    assert.deepEqual(await heartbeat(0, all), [1100, 0]);
    assert.deepEqual(await heartbeat(2000, all.slice(10)), [1100, 0]);
    assert.deepEqual(await heartbeat(2000, []), [1090, 10]);
    // After a gap, others first get time to report.
    assert.deepEqual(await heartbeat(60_000, []), [1090, 10]);
    assert.deepEqual(await heartbeat(2000, all.slice(-1)), [1, 1099]);
    await works.apply({ serving: [], commands: [works.ending(all.at(-1).operation, COMPLETED)] });
    assert.deepEqual(await store.query(`select from job where state = 'active'`), []);
  });

  it('works in a schema that was made for a role with no other right, and puts nothing outside it', async function () {
    const { adminUrl, url, password } = await ownCluster(this);
    await query(adminUrl, `create role tenant login password '${password}'`);
    const inShop = Object.assign(new URL(adminUrl), { pathname: '/shop' }).href;
    await query(inShop, 'create schema dispatch authorization tenant');
    const asTenant = Object.assign(new URL(url), { username: 'tenant' }).href;
    const route = addRoute(openEngine({ ...store, location: asTenant }));
    await route.send({});
    await route.reaches({ completed: 1 });
    const schemas = await query(inShop, `select distinct schemaname from pg_tables where tableowner = 'tenant'`);
    assert.deepEqual(schemas, [{ schemaname: 'dispatch' }]);
    await assert.rejects(open(schemaAt(asTenant).location), /permission denied for database shop/);
  });

  it('waits for the disk, and sees the last commit, whatever the server defaults to', async function () {
    const options = '-c synchronous_commit=off -c default_transaction_isolation=serializable';
    const database = await open(schemaAt((await ownCluster(this)).url, { options }).location);
    const settings = sql`select current_setting('synchronous_commit') as disk,
      current_setting('transaction_isolation') as isolation`;
    const { rows } = await database.write((tx) => settings.execute(tx));
    assert.deepEqual(rows, [{ disk: 'on', isolation: 'read committed' }]);
  });

  it('refuses a database whose encoding cannot hold every message', async function () {
    const { adminUrl, url } = await ownCluster(this);
    await query(adminUrl, `create database latin owner shop encoding 'LATIN1' template template0`);
    await assert.rejects(open(Object.assign(new URL(url), { pathname: '/latin' }).href), { code: 'store-encoding' });
  });
});
