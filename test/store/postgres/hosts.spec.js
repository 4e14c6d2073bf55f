const assert = require('node:assert/strict');
const { readAddress } = require('../../../dist/lib/store/postgres/connection/address');
const { postgres } = require('../../../dist/lib/store/postgres/driver');
const { locationBeside } = require('../../../dist/lib/store/projects');
const { freePort } = require('../../support/servers/ports');
const { relayTo } = require('../../support/servers/relay');
const { COMPLETED, addRoute, openEngine } = require('../../support/store/engine');
const { needPgBouncer, startPgBouncer } = require('../../support/store/pgbouncer');
const { Cluster, ownCluster, query, schemaAt } = require('../../support/store/postgres');
const { complaintsIn, deliverWithRetries } = require('../../support/store/postgres-work');
const { until } = require('../../support/wait');

describe('A PostgreSQL URL with several hosts', () => {
  for (const [url, names, environment = {}] of [
    ['postgres://shop:a,b@one:1,two:2/shop', 'one:1 two:2'],
    ['postgres://one,two:2/shop', 'one:5432 two:2', { PGPORT: '9' }],
    ['postgres://[::1]:1,[::2],%2Frun%2Fpostgresql:3/shop', '[::1]:1 [::2]:5432 /run/postgresql:3'],
    ['postgres://shop@/shop?host=one,::1&port=1,2', 'one:1 [::1]:2'],
    ['postgres://other/shop?host=one,two&port=7', 'one:7 two:7'],
    ['postgres://one,/shop', 'one:5432 localhost:5432'],
    ['postgres:///shop', 'one:1 two:2', { PGHOST: 'one,two', PGPORT: '1,2' }],
    ['postgres://one/shop', 'one:5432', { PGHOST: 'two,three' }],
  ]) {
    it(`${url} names ${names}`, () => {
      const { hosts } = readAddress(url, environment);
      assert.equal(hosts.map(({ name }) => name).join(' '), names);
    });
  }

  it('gives each host the login and the other parameters, also for a project’s store', () => {
    const url = 'postgres://shop:p%2F@one:1,two/shop?sslmode=require&schema=eu';
    assert.deepEqual(
      readAddress(url).hosts.map((host) => host.url),
      ['one:1', 'two:5432'].map((host) => `postgres://shop:p%2F@${host}/shop?sslmode=require&schema=eu`),
    );
    const { hosts, schema } = readAddress(locationBeside(url, 'north'));
    assert.deepEqual([hosts.length, schema.startsWith('eu_north_')], [2, true]);
  });

  for (const [url, code] of [
    ['postgres://shop:hunter@one,two:port/shop', 'invalid-database-url'],
    ['postgres://shop:1,hunter/2@one,two/shop', 'invalid-database-url'],
    ['postgres://shop:hunter@/shop?host=one,two,three&port=1,2', 'invalid-database-ports'],
    ['postgres://shop:hunter@one,two/shop?target_session_attrs=standby', 'invalid-database-target'],
    ['postgres://shop:hunter@one/shop?target_session_attrs=read-only', 'invalid-database-target'],
  ]) {
    it(`${url} is refused without being quoted`, () => {
      assert.throws(
        () => readAddress(url),
        (error) => error.code === code && !error.message.includes('hunter'),
      );
    });
  }

  describe('on a primary and its standby', () => {
    let primary;
    let standby;
    let closed;
    const cleanUps = [];

    before(async function () {
      // It skips where there is no PostgreSQL. The last test takes the primary away.
      await ownCluster(this);
      primary = await Cluster.create();
      await query(primary.adminUrl, 'alter role shop set default_transaction_isolation = serializable');
      standby = await primary.standby();
      closed = { url: `postgres://127.0.0.1:${await freePort()}` };
    });
    after(() => [standby, primary].forEach((cluster) => cluster?.remove()));
    afterEach(async () => {
      for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
    });

    const nameOf = ({ url }) => new URL(url).host;
    function storeOn(servers, parameters) {
      const store = schemaAt(primary.url, parameters);
      return { ...store, location: store.location.replace(nameOf(primary), servers.map(nameOf).join()), cleanUps };
    }
    const refusalOf = (store) =>
      addRoute(openEngine(store))
        .send({})
        .then(assert.fail, (error) => error);

    for (const target of ['', 'any', 'read-write', 'primary', 'prefer-standby']) {
      it(`passes over a closed port and the standby, with target_session_attrs=${target}`, async () => {
        const store = storeOn([closed, standby, primary], { target_session_attrs: target });
        await deliverWithRetries(store);
        assert.deepEqual(complaintsIn(standby.log), []);
      });
    }

    it('passes over a pooler in front of the standby', async function () {
      needPgBouncer(this);
      const poolers = [await startPgBouncer(standby), await startPgBouncer(primary)];
      cleanUps.push(...poolers.map(({ stop }) => stop));
      await deliverWithRetries(storeOn(poolers));
      assert.deepEqual(complaintsIn(standby.log), []);
    });

    it('waits for a silent host only once', async () => {
      const silent = Object.assign(await relayTo(primary.url), { silent: true });
      cleanUps.push(() => silent.close());
      let greetings = 0;
      silent.onRequest = () => void (greetings += 1);
      const { location } = storeOn([silent, primary]);
      for (let round = 0; round < 2; round++) await (await postgres.open(location, 'writer')).close();
      assert.equal(greetings, 1);
    });

    it('says what is wrong with each host, if none can write', async () => {
      const away = await refusalOf(storeOn([standby, closed]));
      assert.equal(away.code, 'store-primary-away');
      assert.match(
        away.message,
        new RegExp(`only: ${nameOf(standby)}. Not reached: ${nameOf(closed)}: .*ECONNREFUSED`),
      );
      const alone = await refusalOf(storeOn([standby], { target_session_attrs: 'read-write' }));
      assert.equal(alone.code, 'store-only-standbys');
      assert.equal((await refusalOf(storeOn([closed, closed]))).code, 'store-away');
    });

    it('goes on at the standby once that is promoted, with the work that waited', async () => {
      const store = storeOn([primary, standby], { takeover: 3 });
      const route = addRoute(openEngine(store), { concurrency: 1 }, () => undefined);
      for (const number of [1, 2, 3]) await route.send({ number });
      const copied = `select from ${store.schema}.operations`;
      await until(async () => (await query(standby.adminUrl.replace(/postgres$/, 'shop'), copied)).length === 3);
      await primary.stop();
      await assert.rejects(route.send({}), ({ code }) => code.startsWith('store-'));
      await standby.run('pg_ctl', 'promote', '-w', '-D', standby.data);
      route.target = () => COMPLETED;
      for (const attempt of route.attempts) attempt.end(COMPLETED);
      await until(() => route.send({ number: 4 }));
      await route.reaches({ completed: 4 });
    });
  });
});
