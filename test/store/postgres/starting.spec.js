// Instances that start together on an empty schema.
const assert = require('node:assert/strict');
const { postgres } = require('../../../dist/lib/store/postgres/driver');
const { httpIn, result, route, tab } = require('../../support/flows/flows');
const { routeAt, startInstances, stopInstances } = require('../../support/node-red/instances');
const { openEngine } = require('../../support/store/engine');
const { needPgBouncer, startPgBouncer } = require('../../support/store/pgbouncer');
const { ownCluster, query, schemaAt } = require('../../support/store/postgres');
const { complaintsIn } = require('../../support/store/postgres-work');
const { until } = require('../../support/wait');

describe('Starting together on PostgreSQL', () => {
  let cluster;
  let logged;
  const cleanUps = [];

  beforeEach(async function () {
    cluster = await ownCluster(this);
    logged = cluster.log.length;
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  });

  const complaints = () => complaintsIn(cluster.log.slice(logged));
  async function open({ location }) {
    const database = await postgres.open(location, 'writer');
    cleanUps.push(() => database.close());
  }

  /** The URL of a database in which creating a schema takes eight seconds. */
  async function slowDatabase() {
    const inSlow = (url) => Object.assign(new URL(url), { pathname: '/slow' }).href;
    await query(cluster.adminUrl, 'create database slow owner shop');
    await query(
      inSlow(cluster.adminUrl),
      `create function linger() returns event_trigger language plpgsql as 'begin perform pg_sleep(8); end';
      create event trigger linger on ddl_command_end when tag in ('CREATE SCHEMA') execute function linger()`,
    );
    return inSlow(cluster.url);
  }

  it('leaves nothing in the server’s log', async () => {
    const store = schemaAt(cluster.url);
    await Promise.all(Array.from({ length: 6 }, () => open(store)));
    assert.deepEqual(complaints(), []);
  });

  it('leaves nothing there if the migration takes long, and says why others are refused meanwhile', async () => {
    const store = { ...schemaAt(await slowDatabase()), cleanUps };
    const starts = [open(store), open(store)];
    await assert.rejects(Promise.race(starts), { code: 'store-being-installed' });
    const [routes] = await Promise.all([openEngine(store).read('allRoutes'), Promise.any(starts)]);
    assert.deepEqual(routes, []);
    assert.deepEqual(complaints(), []);
  });

  for (const way of ['directly', 'behind a pooler']) {
    it(`leaves nothing there with three Node-REDs ${way}, which are asked at once`, async function () {
      let server = cluster;
      if (way !== 'directly') {
        needPgBouncer(this);
        server = await startPgBouncer(cluster, { default_pool_size: 2 });
        cleanUps.push(server.stop);
      }
      const flows = [1, 2, 3].map(() => tab([httpIn('/orders', 'orders'), route('orders', 'end'), result('end')]));
      const all = await startInstances(schemaAt(server.url).location, flows);
      cleanUps.push(() => stopInstances(all));
      const asked = all.flatMap((instance) => [instance.api('GET', 'routes'), instance.post('/orders', {})]);
      const statuses = (await Promise.all(asked)).map(({ status }) => status);
      assert.deepEqual(statuses, [200, 202, 200, 202, 200, 202]);
      await until(async () => (await routeAt(all[0], 'orders')).counts.completed === 3);
      assert.deepEqual(complaints(), []);
    });
  }
});
