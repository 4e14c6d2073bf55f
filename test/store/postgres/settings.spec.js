// Servers and roles that are set up differently from a new cluster.
const assert = require('node:assert/strict');
const { sql } = require('kysely');
const { postgres } = require('../../../dist/lib/store/postgres/driver');
const { ownCluster, query, schemaAt, withParameters } = require('../../support/store/postgres');
const { complaintsIn, deliverWithRetries } = require('../../support/store/postgres-work');

describe('PostgreSQL’s own settings', () => {
  let cluster;
  const cleanUps = [];

  before(async function () {
    cluster = await ownCluster(this);
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });

  async function open(location, role) {
    const database = await postgres.open(location, role);
    cleanUps.push(() => database.close());
    return database;
  }

  /** A role of its own, since others use the cluster later. */
  async function storeOfRole(settings) {
    const { schema: role } = schemaAt(cluster.url);
    await query(cluster.adminUrl, `create role ${role} login password '${cluster.password}' in role shop`);
    for (const setting of settings) await query(cluster.adminUrl, `alter role ${role} set ${setting}`);
    return { ...schemaAt(Object.assign(new URL(cluster.url), { username: role }).href), cleanUps };
  }

  for (const settings of [
    [`datestyle = 'SQL, DMY'`],
    [`datestyle = 'German'`, `timezone = 'Asia/Kolkata'`, 'intervalstyle = iso_8601'],
    ['standard_conforming_strings = off', 'backslash_quote = off'],
    ['client_encoding = latin1', 'bytea_output = escape', 'extra_float_digits = -15'],
    ['default_transaction_isolation = serializable', 'default_transaction_deferrable = on'],
    [`search_path = ''`, 'quote_all_identifiers = on', 'array_nulls = off', 'transform_null_equals = on'],
    ['statement_timeout = 50', 'lock_timeout = 1'],
    ['role = shop'],
  ]) {
    it(`work is done for a role with ${settings.join(' and ')}`, async () => {
      const store = await storeOfRole(settings);
      const logged = cluster.log.length;
      await deliverWithRetries(store);
      const { sql: reader } = await open(store.location, 'reader');
      const { rows } = await sql`select timestamptz '2031-02-03T04:05:06.789Z' as time, '\\n' as text,
        length(${'😀'}) as length, 0.1::float8 + 0.2 as sum, (interval '1 day 2 hours')::text as span`.execute(reader);
      const time = new Date('2031-02-03T04:05:06.789Z');
      assert.deepEqual(rows, [{ time, text: '\\n', length: 1, sum: 0.1 + 0.2, span: '1 day 02:00:00' }]);
      assert.deepEqual(complaintsIn(cluster.log.slice(logged)), []);
    });
  }

  it('work is done with such settings in the URL', async () => {
    const options = '-c datestyle=SQL,DMY -c standard_conforming_strings=off -c client_encoding=LATIN1';
    const store = schemaAt(withParameters(cluster.url, { options }));
    await deliverWithRetries({ ...store, cleanUps });
    assert.deepEqual(await store.query('select from job'), []);
  });

  it('the role that the administrator has set owns the tables', async () => {
    const { location, schema } = await storeOfRole(['role = shop']);
    await open(location, 'writer');
    const owners = await query(cluster.url, 'select distinct tableowner from pg_tables where schemaname = $1', [
      schema,
    ]);
    assert.deepEqual(owners, [{ tableowner: 'shop' }]);
  });

  it('a stronger synchronous_commit is kept', async () => {
    const database = await open((await storeOfRole(['synchronous_commit = remote_apply'])).location, 'writer');
    const { rows } = await database.write((tx) => sql`show synchronous_commit`.execute(tx));
    assert.deepEqual(rows, [{ synchronous_commit: 'remote_apply' }]);
  });

  it('a write goes to its schema even if the session has lost it', async () => {
    const { location, schema } = schemaAt(cluster.url);
    const database = await open(location, 'writer');
    await database.write((tx) => sql`set search_path = public`.execute(tx));
    const { rows } = await database.write((tx) => sql`select current_schema()`.execute(tx));
    assert.deepEqual(rows, [{ current_schema: schema }]);
  });

  it('a schema that the role may not use is refused', async () => {
    const { location, schema } = schemaAt(cluster.url);
    await query(Object.assign(new URL(cluster.adminUrl), { pathname: '/shop' }).href, `create schema ${schema}`);
    await assert.rejects(open(location, 'writer'), new RegExp(`permission denied for schema ${schema}`));
  });
});
