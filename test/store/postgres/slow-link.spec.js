const assert = require('node:assert/strict');
const { readAddress } = require('../../../dist/lib/store/postgres/connection/address');
const { Connections } = require('../../../dist/lib/store/postgres/connection/connections');
const { relayTo } = require('../../support/servers/relay');
const { onDatabase } = require('../../support/store/databases');
const { addRoute, openEngine } = require('../../support/store/engine');
const { until } = require('../../support/wait');

onDatabase('PostgreSQL', 'A slow link', (store) => {
  const slowLink = async (bitsPerSecond) => Object.assign(await relayTo(store.location), { bitsPerSecond });

  function connect(url) {
    const connections = new Connections(readAddress(url), { silence: 1500, statement: 60_000 });
    store.cleanUps.push(() => connections.close());
    return connections;
  }

  it('carries a record for longer than a statement may take, while another instance waits for the lock', async () => {
    const relay = await slowLink(6e6);
    const route = addRoute(openEngine({ ...store, location: relay.url }), {}, () => undefined);
    await openEngine(store).flush();
    store.cleanUps.push(() => relay.close());
    assert.equal((await route.send({ text: 'x'.repeat(5e6) })).status, 'accepted');
  });

  it('carries a result for longer than the server may be silent', async () => {
    const relay = await slowLink(8e6);
    const connections = connect(relay.url);
    store.cleanUps.push(() => relay.close());
    const { rows } = await connections.query(`select repeat('x', 2500000) as text`);
    assert.equal(rows[0].text.length, 2_500_000);
  });

  it('is told from a query that takes too long, which the server is asked to cancel', async () => {
    const text = `select pg_sleep(50) as ${store.schema}`;
    await assert.rejects(connect(store.location).query(text), /has sent nothing for 1.5 s/);
    await until(async () => (await store.query('select from pg_stat_activity where query = $1', [text])).length === 0);
  });
});
