// Engines behind PgBouncer, beside other clients of the same pool.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { sql } = require('kysely');
const { Client } = require('pg');
const { readAddress } = require('../../../dist/lib/store/postgres/connection/address');
const { Connections } = require('../../../dist/lib/store/postgres/connection/connections');
const { postgres } = require('../../../dist/lib/store/postgres/driver');
const { moveStore } = require('../../../dist/lib/store/postgres/move');
const { OutOfScope } = require('../../../dist/lib/store/unit-of-work/scope');
const { UnitOfWork } = require('../../../dist/lib/store/unit-of-work/unit-of-work');
const { scratchFolder } = require('../../support/node-red/node-red');
const { relayTo } = require('../../support/servers/relay');
const { COMPLETED, addRoute, openEngine } = require('../../support/store/engine');
const { needPgBouncer, startPgBouncer } = require('../../support/store/pgbouncer');
const { ownCluster, query, schemaAt } = require('../../support/store/postgres');
const { complaintsIn, deliverWithRetries } = require('../../support/store/postgres-work');
const { until } = require('../../support/wait');

/** What a session keeps between transactions. PL/pgSQL lists its settings only once it has been used. */
const SESSION_STATE = `select pg_backend_pid() as pid, current_user as role,
  (select json_object_agg(name, setting) from pg_settings where name !~ '^(application_name|plpgsql)') as settings,
  (select count(*) from pg_prepared_statements) as prepared,
  (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()) as locks`;

describe('Behind a pooler', () => {
  let cluster;
  let logged;
  const cleanUps = [];

  before(async function () {
    cluster = await ownCluster(this);
    needPgBouncer(this);
    await query(cluster.adminUrl, 'create role visitor; grant visitor to shop');
  });
  beforeEach(() => (logged = cluster.log.length));
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });

  async function pooler(settings) {
    const { url, stop } = await startPgBouncer(cluster, settings);
    cleanUps.push(stop);
    return url;
  }
  const storeAt = (url) => ({ ...schemaAt(url), cleanUps });
  const inDatabase = (store, text) => query(cluster.url, text.replaceAll('@', `${store.schema}.`));

  async function open({ location }, role = 'writer') {
    const database = await postgres.open(location, role);
    cleanUps.push(() => database.close());
    return database;
  }

  for (const [mode, size] of [
    ['transaction', 1],
    ['transaction', 3],
    ['session', 30],
  ]) {
    it(`in ${mode} mode with a pool of ${size}, two installations keep to their own schemas`, async () => {
      const url = await pooler({ pool_mode: mode, default_pool_size: size });
      const stores = [storeAt(url), storeAt(url)];
      await Promise.all(stores.map((store) => deliverWithRetries(store, store.schema)));
      for (const store of stores) {
        const found = await inDatabase(
          store,
          `select count(*)::int as stored, count(*) filter (where record like '%${store.schema}%')::int as own from @bodies`,
        );
        assert.deepEqual(found, [{ stored: 12, own: 12 }]);
      }
      assert.deepEqual(complaintsIn(cluster.log.slice(logged)), []);
    });
  }

  for (const mode of ['transaction', 'session']) {
    it(`in ${mode} mode, the next client finds its sessions as they were`, async () => {
      // Without the pooler's own reset, whatever we leave shows.
      const url = await pooler({ pool_mode: mode, default_pool_size: 12, server_reset_query: '' });
      async function sessions() {
        const clients = Array.from({ length: 12 }, () => new Client(url));
        for (const client of clients) await client.connect().then(() => client.query('begin'));
        const states = await Promise.all(clients.map(async (client) => (await client.query(SESSION_STATE)).rows[0]));
        for (const client of clients) await client.query('commit').then(() => client.end());
        return states.sort((a, b) => a.pid - b.pid);
      }
      const before = await sessions();
      await (await deliverWithRetries(storeAt(url))).close();
      assert.deepEqual(await sessions(), before);
    });
  }

  for (const left of [
    'set search_path = pg_temp, public',
    'create temporary table bodies (id bigint primary key, record text); create temporary table routes ()',
    'set role visitor',
    'set default_transaction_read_only = on',
    'set default_transaction_isolation = serializable',
    `set statement_timeout = 500; set lock_timeout = 1; set idle_in_transaction_session_timeout = 3000`,
    `set datestyle = 'German'; set timezone = 'Asia/Kolkata'; set intervalstyle = sql_standard`,
    `set standard_conforming_strings = off; set quote_all_identifiers = on; set client_encoding = latin1`,
    'prepare "dispatch 0" as select 1; prepare "dispatch 1" as select 1',
  ]) {
    it(`another client’s “${left}” neither disturbs us nor is undone`, async () => {
      const url = await pooler({ default_pool_size: 1 });
      const other = new Client(url);
      await other.connect();
      cleanUps.push(() => other.end());
      await other.query(left);
      const state = async () => (await other.query(SESSION_STATE)).rows;
      const before = await state();
      const store = storeAt(url);
      await (await deliverWithRetries(store)).close();
      assert.deepEqual(await inDatabase(store, 'select count(*)::int from @bodies'), [{ count: 12 }]);
      assert.deepEqual(await state(), before);
    });
  }

  it('a commit waits for the disk although another client’s need not', async () => {
    const url = await pooler({ default_pool_size: 1 });
    const database = await open(storeAt(url));
    await query(url, 'set synchronous_commit = off');
    const { rows } = await database.write((tx) => sql`show synchronous_commit`.execute(tx));
    assert.deepEqual(rows, [{ synchronous_commit: 'on' }]);
  });

  it('a database that its administrator has set to read only stays so', async () => {
    await query(cluster.adminUrl, 'create database frozen owner shop');
    await query(cluster.adminUrl, 'alter database frozen set default_transaction_read_only = on');
    const url = Object.assign(new URL(await pooler()), { pathname: '/frozen' }).href;
    await assert.rejects(open(storeAt(url)), /in a read-only transaction/);
  });

  it('write transactions do not overlap, also with those of a direct connection', async () => {
    const store = storeAt(await pooler({ default_pool_size: 2 }));
    const direct = { location: `${cluster.url}?schema=${store.schema}` };
    const databases = await Promise.all([open(store), open(store), open(direct)]);
    await store.query('create table counter as select 0 as value');
    const increment = async (tx) => {
      const { value } = await tx.selectFrom('counter').selectAll().executeTakeFirst();
      await sql`update counter set value = ${value + 1}`.execute(tx);
    };
    await Promise.all(databases.flatMap((database) => Array.from({ length: 20 }, () => database.write(increment))));
    assert.deepEqual(await store.query('select value from counter'), [{ value: 60 }]);
  });

  it('a queue that a rollback has removed is created again', async () => {
    const database = await open(storeAt(await pooler({ default_pool_size: 1 })));
    const offer = (tx, now, lane) => database.queue.offer(tx, [{ route: 'a', lane, operation: 7, dueAt: 1 }], now);
    const failing = database.write((tx, now) => offer(tx, now, 'new').then(() => Promise.reject(new Error('No'))));
    await assert.rejects(failing, /No/);
    async function leavingScope(tx, now, _send, reserved) {
      await offer(tx, now, 'new');
      if (reserved) throw new OutOfScope();
    }
    await database.write(leavingScope, undefined, { locks: ['a'], operations: 0 });
    assert.deepEqual(await database.write((tx, now) => database.queue.take(tx, 'a', 'new', 5, now)), [7]);
  });

  it('a statement that comes after its transaction is not sent', async () => {
    const database = await open(storeAt(await pooler()));
    const kept = await database.write(async (tx) => ({ tx }));
    await assert.rejects(sql`delete from bodies`.execute(kept.tx), /The transaction has ended/);
  });

  it('pg-boss can build an index concurrently, as it does after an update', async () => {
    const store = storeAt(await pooler({ default_pool_size: 1 }));
    await (await postgres.open(store.location, 'writer')).close();
    const command = `CREATE INDEX CONCURRENTLY later ON ${store.schema}.job_common (priority)`;
    await store.query(`insert into bam (name, version, table_name, command) values ('later', 1, 'job_common', $1)`, [
      command,
    ]);
    await store.query('update version set bam_on = null');
    await open(store);
    const [built] = await until(async () => {
      const rows = await store.query(`select status, error from bam where status in ('completed', 'failed')`);
      return rows.length > 0 && rows;
    });
    assert.deepEqual(built, { status: 'completed', error: null });
  });

  it('a query that takes too long is cancelled on the server', async () => {
    const store = storeAt(await pooler());
    const connections = new Connections(readAddress(store.location), { silence: 1500, statement: 60_000 });
    cleanUps.push(() => connections.close());
    const text = `select pg_sleep(50) as ${store.schema}`;
    await assert.rejects(connections.query(text), /has sent nothing for 1.5 s/);
    const running = `select from pg_stat_activity where query = $1 and state = 'active'`;
    await until(async () => (await query(cluster.url, running, [text])).length === 0);
  });

  it('work goes on after the pooler has been restarted', async () => {
    const first = await startPgBouncer(cluster);
    const route = addRoute(openEngine(storeAt(first.url)));
    await route.send({});
    await route.reaches({ completed: 1 });
    await first.stop();
    await assert.rejects(route.send({}), { code: 'store-away' });
    await pooler({ listen_port: new URL(first.url).port });
    await until(() => route.send({}));
    await route.reaches({ completed: 2 });
  });

  it('the move command copies a file with waiting work and a large record', async () => {
    const folder = scratchFolder();
    cleanUps.push(() => fs.rmSync(folder, { recursive: true }));
    const file = { location: `${folder}/dispatch.sqlite`, cleanUps };
    const engine = openEngine(file);
    const before = addRoute(engine, { concurrency: 1 }, () => undefined);
    for (const text of ['a', 'b', 'ü'.repeat(1_200_000)]) await before.send({ text });
    await engine.close();
    const store = { ...schemaAt(await pooler({ default_pool_size: 1 }), { takeover: 3 }), cleanUps };
    assert.equal((await moveStore(file.location, store.location)).operations, 3);
    const texts = [];
    const after = addRoute(openEngine(store), {}, ({ text }) => texts.push(text) && COMPLETED);
    await after.reaches({ completed: 3 });
    assert.ok(texts.includes('ü'.repeat(1_200_000)));
  });

  it('in statement mode, it is refused with the reason before anything is created', async () => {
    const store = storeAt(await pooler({ pool_mode: 'statement' }));
    const engine = openEngine(store);
    const refusal = { code: 'store-statement-pooling', message: /Set its pool_mode to transaction or session/ };
    await assert.rejects(addRoute(engine).send({}), refusal);
    await assert.rejects(engine.read('allRoutes'), refusal);
    assert.deepEqual(await query(cluster.url, 'select from pg_namespace where nspname = $1', [store.schema]), []);
  });

  for (const [way, prepares] of [
    ['without it', true],
    ['with it', false],
  ]) {
    it(`${way}, a read takes one round trip and a commit two, ${prepares ? 'prepared' : 'unprepared'}`, async () => {
      const relay = await relayTo(prepares ? cluster.url : await pooler());
      cleanUps.push(() => relay.close());
      const database = await open(storeAt(relay.url));
      const put = (id) =>
        UnitOfWork.write(
          database,
          async ({ bodies }) => bodies.put({ id, record: '' }),
          () => ({ rows: {} }),
        );
      await put(1);
      relay.delay = 700;
      async function trips(work) {
        const start = performance.now();
        await work();
        return Math.floor((performance.now() - start) / (relay.delay - 5));
      }
      assert.equal(await trips(() => sql`select count(*) from bodies where id > ${0}`.execute(database.sql)), 1);
      assert.equal(await trips(() => put(2)), 2);
      relay.delay = 0;
      const { rows } = await database.write((tx) => sql`select from pg_prepared_statements`.execute(tx));
      assert.equal(rows.length > 0, prepares);
    });
  }
});
