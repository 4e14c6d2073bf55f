// The queue in pg-boss, held to the same expectations as the table that SQLite uses.
const assert = require('node:assert/strict');
const { driverFor } = require('../../dist/lib/store/drivers');
const { onEachDatabase } = require('../support/store/databases');

const ticket = (operation, dueAt, more) => ({ route: 'orders', lane: 'fresh', dueAt, operation, ...more });

onEachDatabase('The queue', (store) => {
  let database;
  /** Offers at the time 0 unless told otherwise, so that a ticket can be delayed and yet be due when it is taken. */
  const offer = (tickets, now = 0) => database.write((tx) => database.queue.offer(tx, tickets, now));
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

  it('places a delayed ticket among those that arrive before and after it is due', async () => {
    await offer([ticket(1, 5000), ticket(2, 1000)], 1000);
    await offer([ticket(3, 4000)], 4000);
    await offer([ticket(4, 6000)], 6000);
    assert.deepEqual([await take(1), await take(1), await take(1), await take(1)], [[2], [3], [1], [4]]);
  });

  it('keeps the order of bursts that follow each other closely, and of retries after them', async () => {
    const burst = (from, dueAt) => Array.from({ length: 300 }, (_, index) => ticket(from + index, dueAt));
    await offer(burst(1000, 10), 10);
    await offer(burst(500, 11), 11);
    await offer([ticket(1, 90), ticket(2, 50)], 12);
    await offer([ticket(3, 70)], 13);
    assert.deepEqual([(await take(300)).at(-1), (await take(299)).at(-1)], [1299, 798]);
    assert.deepEqual([await take(1), await take(1), await take(1), await take(1)], [[799], [2], [3], [1]]);
  });

  it('keeps its order in a lane that has been held for a year', async () => {
    const year = 365 * 86_400_000;
    await offer([ticket(100, 0)]);
    const ids = Array.from({ length: 50 }, (_, index) => index + 1);
    await offer(ids.map((id) => ticket(id, year)).reverse(), year);
    assert.deepEqual([await take(1), await take(25), await take(25)], [[100], ids.slice(0, 25), ids.slice(25)]);
  });

  it('tells when the next ticket is due once the due ones are taken', async () => {
    const soon = Date.now() + 3_600_000;
    const nextDue = () => database.write((tx) => database.queue.nextDue(tx, 'orders', 'fresh'));
    await offer([ticket(1, soon + 9), ticket(2, 5), ticket(3, soon)]);
    assert.deepEqual([await nextDue(), await take(9), await nextDue(), await take(9)], [5, [2], soon, []]);
  });

  it('gives a ticket in the transaction that offered it, also after releasing it there', async () => {
    const { queue } = database;
    const id = 2 ** 52 + 1;
    const taken = await database.write(async (tx, now) => {
      await queue.offer(tx, [ticket(id, now)], now);
      const first = await queue.take(tx, 'orders', 'fresh', 5, now);
      await queue.release(tx, first);
      await queue.offer(tx, [ticket(id, now, { lane: 'retry' })], now);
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
      await database.queue.offer(tx, [ticket(2, 0, { lane: 'manual' })], now);
      await database.queue.take(tx, 'orders', 'fresh', 9, now);
      throw new Error('undone');
    });
    await assert.rejects(failing, /undone/);
    await offer([ticket(3, 0, { lane: 'manual' })]);
    assert.deepEqual([await take(9), await take(9, 'orders', 'manual')], [[1], [3]]);
  });
});
