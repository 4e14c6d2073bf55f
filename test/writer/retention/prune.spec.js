const assert = require('node:assert/strict');
const { closeCase, reprocessCase } = require('../../../dist/lib/cases/actions');
const { closeBacklog, moveBacklog } = require('../../../dist/lib/cases/backlog');
const { audit, inStore } = require('../../support/store/audit');
const { openClockwork } = require('../../support/store/clockwork');
const { onEachDatabase } = require('../../support/store/databases');
const { COMPLETED, REFUSED } = require('../../support/store/engine');

const DAY = 86_400_000;

onEachDatabase('Retention', (store) => {
  let works;
  beforeEach(async () => (works = await openClockwork(store)));
  const ids = async (table = 'operations') => (await audit(store.location))[table].map(({ id }) => id);
  /** Lets days pass, and returns the operations that are left. */
  async function after(days) {
    works.pass(days * DAY);
    while ((await works.prune(30 * DAY, 3)).behind);
    return ids();
  }

  it('removes finished work with all that hangs on it, thirty days after its end', async () => {
    const route = await works.addRoute({ key: 'id', deliveryId: 'id' });
    for (const id of [1, 2, 3, 1]) await route.send({ id });
    await works.end(1, COMPLETED);
    await works.end(2, REFUSED);
    await closeCase(works, 1);
    works.pass(10 * DAY);
    await works.end(3, COMPLETED);
    assert.deepEqual(await after(19.9), [1, 2, 3, 4]);
    assert.deepEqual(await after(0.2), [3]);
    assert.equal((await route.send({ id: 3 })).status, 'duplicate');
    await after(31);
    const { totals, routes, ...tables } = await audit(store.location);
    assert.deepEqual(Object.values(tables).flat(), []);
    assert.deepEqual([totals[0].ids.operations, routes.length], [5, 1]);
  });

  it('keeps an open case with those before it, and removes them thirty days after it has ended', async () => {
    const route = await works.addRoute();
    await route.send('first');
    await works.end(1, REFUSED);
    await reprocessCase(works, 1, { edit: () => 'edited' });
    assert.deepEqual(await after(100), [1, 2]);
    await works.end(2, REFUSED);
    assert.deepEqual(
      [await after(100), await ids('cases')].map((left) => left.toSorted()),
      [
        [1, 2],
        [1, 2],
      ],
    );
    await reprocessCase(works, 2);
    await works.end(3, COMPLETED);
    assert.deepEqual(await after(29), [1, 2, 3]);
    assert.deepEqual(await after(2), []);
  });

  it('keeps waiting work, and the finished operations through which its line runs', async () => {
    const route = await works.addRoute({ key: 'id', schema: { required: ['total'] } });
    for (const more of [{ total: 1 }, {}, { total: 3 }]) await route.send({ id: 'A', ...more });
    await closeCase(works, 1);
    assert.deepEqual(await after(100), [1, 2, 3]);
    await works.end(1, COMPLETED);
    assert.deepEqual(await after(31), [3]);
  });

  it('keeps a record while one of the operations that share it is unfinished', async () => {
    await works.addRoute();
    const leaf = { route: 'route', status: 'queued' };
    const between = { route: 'route', status: 'completed', children: [leaf] };
    await works.commit('accept', { arrivals: [{ ...between, record: '{"payload":1}', children: [between] }] });
    await works.end(3, REFUSED);
    assert.deepEqual(await after(100), [1, 2, 3]);
    await closeCase(works, 1);
    assert.deepEqual(await after(31), []);
  });

  it('remembers a hand-over while its parent, or one that stands in for it, may repeat it', async () => {
    const first = await works.addRoute({ id: 'first' });
    await works.addRoute({ id: 'second' });
    await works.addRoute({ id: 'next' });
    const child = { name: '0 key', former: { occurrence: 0, place: ' key' } };
    const handOver = async (parent) => {
      const arrivals = [{ route: 'next', status: 'queued', record: '{"payload":1}', child }];
      return (await works.commit('accept', { arrivals, parent }))[0].status;
    };
    await first.send(1);
    assert.equal(await handOver(1), 'accepted');
    await works.end(2, COMPLETED);
    first.remove();
    await works.end(1, { outcome: 'unknown' });
    await after(100);
    await moveBacklog(works, 'first', 'second');
    await after(100);
    assert.equal(await handOver(3), 'duplicate');
    await works.end(3, COMPLETED);
    assert.deepEqual(await after(31), []);
  });

  it('leaves a run its counts, and removes it with its last operation, but neither cursor nor version', async () => {
    await works.addRoute({ key: 'id' });
    const cursorRules = { field: 'n', overlap: 0 };
    async function run(...keys) {
      const request = { route: 'route', trigger: 't', type: 'full', startedBy: 'schedule', force: false, cursorRules };
      const { id } = await works.commit('startRun', request);
      const arrivals = keys.map((key) => ({ route: 'route', status: 'queued', record: '{}', key }));
      await works.commit('storeRecords', { run: id, page: 0, request: 1, firstRequest: 1, arrivals, routes: [] });
      return works.commit('endReading', { run: id, pages: 1, cursorRules });
    }
    await works.commit('setCursor', { route: 'route', trigger: 't', expected: null, cursor: { field: 'n', value: 7 } });
    await run('A', 'B');
    await run();
    await works.end(1, COMPLETED);
    await works.end(2, REFUSED);
    await works.commit('startBulk', { action: 'close', ids: [], actor: {}, owner: 'one' });
    assert.deepEqual([await after(31), await ids('runs')], [[2], [1]]);
    assert.equal((await works.read('runById', 1)).counts.completed, 1);
    assert.equal(await works.read('bulkById', 1), undefined);
    await closeCase(works, 1);
    assert.deepEqual([await after(31), await ids('runs')], [[], []]);
    assert.equal((await works.read('allRoutes'))[0].cursors.t.value, 7);
    assert.equal((await run('A')).unchanged, 1);
  });

  it('forgets the live values of an MQTT topic, but not its retained one', async () => {
    const route = await works.addRoute();
    async function publish(topic, occasion) {
      const published = { topic, occasion, digest: 'value', part: 0, hasPayload: true };
      return (await works.commit('accept', { ...route.plan({ record: { payload: 1 } }), published }))[0].status;
    }
    const live = ['a', 'b', 'c', 'd'];
    for (const topic of live) await publish(topic, 'live');
    await publish('state', 'replay');
    await after(29);
    assert.equal(await publish('a', 'replay'), 'skipped');
    await after(2);
    const statuses = [];
    for (const topic of [...live, 'state']) statuses.push(await publish(topic, 'replay'));
    assert.deepEqual(statuses, ['skipped', 'accepted', 'accepted', 'accepted', 'skipped']);
  });

  it('does not look again at what it has had to keep', async () => {
    const route = await works.addRoute({ key: 'missing' });
    for (let id = 0; id < 20; id++) await route.send({ id });
    await after(31);
    works.pass(100 * DAY);
    assert.equal((await works.prune(30 * DAY, 1)).behind, false);
    const retentionHolds = await inStore(store.location, (tx) => tx.selectFrom('retentionHolds').selectAll().execute());
    assert.deepEqual(
      retentionHolds.map(({ endedAt }) => endedAt),
      Array(20).fill(null),
    );
  });

  it('empties the queue of a route whose backlog was closed', async () => {
    const route = await works.addRoute();
    route.remove();
    for (const id of [1, 2, 3, 4]) await works.commit('accept', route.plan({ record: { payload: id } }));
    await closeBacklog(works, 'route');
    await after(31);
    assert.equal((await works.read('allRoutes'))[0].lanes.fresh, 0);
  });
});
