// The queue in pg-boss, held to the same expectations as the table that SQLite uses.
const assert = require('node:assert/strict');
const { driverFor } = require('../../dist/lib/store/drivers');
const { onEachDatabase } = require('../support/databases');

const ticket = (operation, dueAt, more) => ({ route: 'orders', lane: 'fresh', dueAt, operation, ...more });

onEachDatabase('The queue', (store) => {
  let database;
  const offer = (tickets) => database.write((tx) => database.queue.offer(tx, tickets));
  const take = (limit, route = 'orders', lane = 'fresh') =>
    database.write((tx, now) => database.queue.take(tx, route, lane, limit, now));

  beforeEach(async () => {
    database = await driverFor(store.location).open(store.location, 'writer');
    store.cleanUps.push(() => database.close());
  });

  it('gives the longest due first, and of those due together the oldest', async () => {
    await offer([ticket(9, 2000), ticket(2, 3000), ticket(7, 2000), ticket(8, 2000)]);
    await offer([ticket(1, 4000), ticket(20, 1000)]);
    assert.deepEqual([await take(2), await take(3), await take(9), await take(9)], [[20, 7], [8, 9, 2], [1], []]);
  });

  it('keeps that order among thousands that are due together', async () => {
    const ids = Array.from({ length: 6000 }, (_, index) => index + 1);
    await offer(ids.map((id) => ticket(id, 1000)).reverse());
    const taken = [];
    while (taken.length < ids.length) taken.push(...(await take(700)));
    assert.deepEqual(taken, ids);
  });

  it('gives a ticket in the transaction that offered it, also after releasing it there', async () => {
    const { queue } = database;
    const id = 2 ** 52 + 1;
    const taken = await database.write(async (tx, now) => {
      await queue.offer(tx, [ticket(id, now)]);
      const first = await queue.take(tx, 'orders', 'fresh', 5, now);
      await queue.release(tx, first);
      await queue.offer(tx, [ticket(id, now, { lane: 'retry' })]);
      return [first, await queue.take(tx, 'orders', 'retry', 5, now)];
    });
    assert.deepEqual(taken, [[id], [id]]);
  });

  it('keeps routes and lanes apart, whatever a route is called', async () => {
    const route = `sub-flow's "größte":1`;
    await offer([ticket(1, 0), ticket(2, 0, { lane: 'retry' }), ticket(3, 0, { route })]);
    assert.deepEqual([await take(9, route), await take(9, 'orders', 'retry'), await take(9)], [[3], [2], [1]]);
  });

  it('holds back what is not due, however far off, and tells when the next is', async () => {
    const soon = Date.now() + 3_600_000;
    const nextDue = (lane) => database.write((tx) => database.queue.nextDue(tx, 'orders', lane));
    await offer([ticket(1, Number.MAX_SAFE_INTEGER), ticket(2, soon)]);
    assert.deepEqual([await take(9), await nextDue('fresh'), await nextDue('retry')], [[], soon, undefined]);
  });

  it('forgets what a failed transaction offered or took', async () => {
    await offer([ticket(1, 0)]);
    const failing = database.write(async (tx, now) => {
      await database.queue.offer(tx, [ticket(2, 0, { lane: 'manual' })]);
      await database.queue.take(tx, 'orders', 'fresh', 9, now);
      throw new Error('undone');
    });
    await assert.rejects(failing, /undone/);
    await offer([ticket(3, 0, { lane: 'manual' })]);
    assert.deepEqual([await take(9), await take(9, 'orders', 'manual')], [[1], [3]]);
  });
});
