const assert = require('node:assert/strict');
const { relayTo } = require('../support/servers/relay');
const { onDatabase, onEachDatabase } = require('../support/store/databases');
const { until } = require('../support/wait');
const { LargeShop, backlog, scenarios } = require('./support/large-records');

async function openShop(store, options) {
  const shop = await LargeShop.open(store, options);
  store.cleanUps.push(() => shop.red.stop());
  return shop;
}

async function play(store, scenario, count) {
  const shop = await openShop(store, { heap: 256 });
  await shop.beside(await scenario(shop, count));
}

const TITLE = 'Records of 5 MB in a small heap, beside a route that must answer';

onEachDatabase(TITLE, (store) => {
  it('70 drain at a concurrency of 140', () => play(store, scenarios.drain, 70)).timeout(180_000);
});

// What bounds these is on Node-RED's thread, and the same for both databases.
onDatabase('SQLite', TITLE, (store) => {
  it('60 are handed over', () => play(store, scenarios.handOver, 60)).timeout(180_000);
  it('61 cases are reprocessed', () => play(store, scenarios.reprocess, 61)).timeout(180_000);
  it('50 are moved to another route', () => play(store, scenarios.move, 50)).timeout(180_000);
  it('25 cases are listed', () => play(store, scenarios.list, 25)).timeout(180_000);

  it('a batch fills if it fits into memory, and otherwise ends at its timeout and is named in the log', async () => {
    const shop = await openShop(store);
    await backlog(shop, 'twelve', 12);
    await shop.beside(await backlog(shop, 'six', 6));
    await shop.automate('twelve', true);
    await until(() => shop.red.log.includes('The attempts of twelve that wait for further messages'));
    await until(async () => (await shop.red.get('summary')).operations.clarification > 0);
  });
});

onDatabase('PostgreSQL', TITLE, (store) => {
  it('15 drain over a link of 50 Mbit/s', async () => {
    const relay = await relayTo(store.location);
    relay.bitsPerSecond = 50e6;
    const shop = await openShop(store, { location: relay.url });
    store.cleanUps.push(() => relay.close());
    await shop.beside(await scenarios.drain(shop, 15));
  });

  it('a burst that outruns the database is refused in part, and all that was accepted is stored', async () => {
    const relay = await relayTo(store.location);
    const shop = await openShop(store, { location: relay.url });
    store.cleanUps.push(() => relay.close());
    await shop.automate('other', false);
    relay.bitsPerSecond = 8e6;
    async function post() {
      const { status } = await shop.red.post('/other', shop.payload);
      if (status === 503) relay.bitsPerSecond = Infinity;
      return status;
    }
    const statuses = await Promise.all(Array.from({ length: 16 }, post));
    assert.deepEqual(new Set(statuses), new Set([202, 503]));
    const accepted = statuses.filter((status) => status === 202).length;
    assert.equal((await shop.red.get('summary')).operations.queued, accepted);
  });
});
