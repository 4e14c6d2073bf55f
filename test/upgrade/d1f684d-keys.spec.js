const assert = require('node:assert/strict');
const { onEachDatabase } = require('../support/store/databases');
const { until } = require('../support/wait');
const { openRelease } = require('./open-d1f684d');
const { uuid } = require('./outside');

const small = (number) => uuid(number).toLowerCase();

onEachDatabase('The UUIDs in capitals of release d1f684d', (store) => {
  let world;
  const written = (route) => world.outside.bodiesOf(`${route}-write`);
  const send = async (route, body, id) => (await world.red.post(`/${route}`, body, id && { 'x-delivery-id': id })).body;

  async function checkKeyQueues() {
    await send('ordered', { id: small(20), number: 5 });
    await world.call('PUT', 'routes/ordered/automation', { on: true });
    await world.reach(`key=${small(20)}`, ...Array(5).fill('completed'));
    assert.deepEqual(
      written('ordered').map(({ record }) => record.number),
      [1, 2, 3, 4, 5],
    );
    for (const { key, record } of written('ordered')) assert.equal(key, record.id);

    assert.deepEqual(await world.statuses(`key=${uuid(21)}`), ['clarification', 'queued']);
    const [item] = await world.list(`cases?key=${small(21)}`);
    await world.call('POST', `cases/${item.id}/reprocess`);
    await world.reach(`key=${uuid(21)}`, 'failed', 'completed', 'completed');
    assert.deepEqual(
      written('ordered')
        .map(({ key }) => key)
        .slice(5),
      [uuid(21), small(21)],
    );
  }

  async function checkVersions() {
    const statuses = [];
    for (const [id, version] of [
      [small(22), 4],
      [uuid(22), 4],
      [small(23), 9],
      [small(23), 11],
    ])
      statuses.push((await send('versioned', { id, version })).status);
    assert.deepEqual(statuses, ['skipped', 'skipped', 'skipped', 'accepted']);
  }

  async function checkDeliveryIds() {
    for (const spelt of [uuid, small]) {
      assert.equal((await send('delivered', { id: spelt(24), again: true }, spelt(25))).status, 'duplicate');
      const list = [{ id: 'L-1', again: true }, { id: 'L-2' }];
      for (const body of [list, [{ id: 'L-2' }, { id: 'L-1' }]]) {
        const { items } = await send('listed', body, spelt(26));
        assert.deepEqual(
          items.map(({ status }) => status),
          ['duplicate', 'duplicate'],
        );
      }
    }
  }

  async function checkSearch() {
    for (const spelt of [uuid, small]) {
      for (const filter of [`key=${spelt(27)} / KIEL`, `search=${spelt(27)} / kiel`, `search=${spelt(22)}`])
        assert.deepEqual(await world.statuses(filter), ['completed'], filter);
    }
  }

  async function checkSourceKeys() {
    const first = await world.run('guids', {});
    assert.deepEqual([first.counts.unchanged, first.vanishedKeys, written('guids')], [3, [], []]);
    world.outside.sources['capitals-read'].pop();
    await world.run('guids', {});
    assert.deepEqual(written('guids'), [{ key: uuid(3), record: null }]);
  }

  /** The release took the former spelling for vanished, and its deletion was still to be sent. */
  async function checkRespeltKey() {
    await until(async () => (await world.card('respelt')).backlog === 0);
    const { counts, inStep } = await world.run('respelt', {});
    const { keys, source } = await world.card('respelt');
    assert.deepEqual([counts.unchanged, inStep, keys.delivered, source], [1, true, 1, 'in-step']);
    assert.deepEqual(written('respelt'), []);
  }

  it('go on as the same keys, and are one with those in small letters', async () => {
    world = await openRelease(store);
    await world.audit();
    await checkSearch();
    await checkKeyQueues();
    await checkVersions();
    await checkDeliveryIds();
    await checkSourceKeys();
    await checkRespeltKey();
    await world.audit();
  });

  it('keep their versions where there are many', async () => {
    const copies = (from, to, of) => `
      with recursive numbers (n) as (select 100 union all select n + 1 from numbers where n < 999)
      insert into lines (id, "sentAge", "sentVersion")
      select replace(id, '${from}', '${to}' || n), "sentAge", "sentVersion" from lines, numbers
      where id = 'versioned\n${of}'`;
    const both = [copies('ABCDEF23', 'ABCDE', uuid(23)), `${copies('abcdef23', 'abcde', small(23))} and n % 2 = 0`];
    world = await openRelease(store, both.join(';'));
    const { keyQueues } = await world.audit();
    const copied = keyQueues.filter(({ id }) => /\nabcde\d/i.test(id));
    assert.equal(copied.length, 900);
    for (const { id, sentVersion } of copied)
      assert.deepEqual([id, sentVersion.split('\n')[1]], [id.toLowerCase(), '10']);
  });
});
