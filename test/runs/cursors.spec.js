const assert = require('node:assert/strict');
const { dispatch, rule } = require('../support/flows/flows');
const { syncedFlows } = require('../support/flows/synced-flows');
const { onEachStore } = require('../support/node-red/on-each-store');
const { until } = require('../support/wait');

const day = (number) => `2026-03-${String(number).padStart(2, '0')}T00:00:00.000Z`;
const rows = (prefix, ...days) => days.map((number) => ({ id: prefix + number, at: day(number), seq: number }));
const MARCH = Array.from({ length: 31 }, (_, index) => index + 1);
const INCREMENTAL = { runType: 'incremental', changeFilter: 'at', overlap: 0 };

onEachStore('A trigger’s cursor', (world) => {
  const sync = syncedFlows(world);
  const run = (trigger, on) => sync.run({ trigger }, on);
  const put = (body) => world.red.api('PUT', `routes/${sync.id}/cursor`, body);
  const cursors = async (on = sync.id) =>
    Object.fromEntries((await world.card(on)).cursors.map(({ trigger, value }) => [trigger, value]));
  const deploy = (south = sync.reader('south', INCREMENTAL)) =>
    sync.deploy({}, sync.reader('north', INCREMENTAL), south);

  async function readBoth() {
    sync.sources = { north: rows('N', 10, 29), south: rows('S', 5) };
    await deploy();
    await run('north');
    await run('south');
  }

  for (const through of ['route', 'dispatch']) {
    it(`is its own, where two feed one ${through}`, async () => {
      const on = through === 'route' ? sync.id : `${sync.id}-dispatch`;
      const between = through === 'route' ? [] : dispatch(on, [rule('all')], [[sync.id]]);
      sync.sources = { north: rows('N', 29), south: rows('S', ...MARCH) };
      await sync.deploy({}, sync.reader('north', INCREMENTAL, on), sync.reader('south', INCREMENTAL, on), between);
      await run('north', on);
      assert.deepEqual(await cursors(on), { north: day(29), south: null });
      assert.equal((await run('south', on)).counts.completed, 31);
      sync.sources.north.push(...rows('N', 30));
      const { since, counts } = await run('north', on);
      assert.deepEqual([since, counts.completed, sync.written().length], [day(29), 1, 33]);
      assert.deepEqual([await cursors(on), (await world.card(on)).cursor], [{ north: day(30), south: day(31) }, null]);
    });
  }

  it('is not lost to a trigger with another change filter, or to one that reads in full', async () => {
    sync.sources = { north: rows('N', 10), south: rows('S', 20), nightly: rows('X', 30) };
    await deploy([
      ...sync.reader('south', { ...INCREMENTAL, changeFilter: 'seq' }),
      ...sync.reader('nightly', { changeFilter: 'at' }),
    ]);
    for (const trigger of ['north', 'south', 'nightly']) await run(trigger);
    assert.deepEqual(await cursors(), { north: day(10), south: 20, nightly: day(30) });
  });

  it('is set back and cleared alone, and must be named where there are two', async () => {
    await readBoth();
    for (const [body, code] of [
      [{ value: day(1) }, 'cursor-needs-trigger'],
      [{ value: null }, 'cursor-needs-trigger'],
      [{ value: null, trigger: 'east' }, 'trigger-has-no-cursor'],
      [{ value: day(6), trigger: 'south' }, 'cursor-forwards'],
    ]) {
      const answer = await put(body);
      assert.deepEqual([answer.status, answer.body.code], [400, code]);
    }
    await put({ value: day(6), trigger: 'north' });
    assert.deepEqual(await cursors(), { north: day(6), south: day(5) });
    await put({ value: null, trigger: 'south' });
    assert.deepEqual([(await run('north')).since, (await run('south')).since], [day(6), null]);
  });

  it('need not be named beside a trigger without a change filter', async () => {
    sync.sources = { north: rows('N', 10) };
    await deploy(sync.reader('nightly', {}, sync.id, 'north'));
    await run('north');
    await run('nightly');
    assert.equal((await world.card(sync.id)).cursor, day(10));
    assert.equal((await put({ value: day(2) })).body.cursor, day(2));
  });

  it('alone goes back when its run is cancelled, also while another trigger reads', async () => {
    await readBoth();
    const [target, source] = [Promise.withResolvers(), Promise.withResolvers()];
    sync.answer = () => target.promise;
    sync.sources = { north: rows('N', 30), south: source.promise };
    const first = await sync.start({ trigger: 'north' });
    await until(async () => (await cursors()).north === day(30));
    const second = await sync.start({ trigger: 'south' });
    await world.call('POST', `runs/${first.id}/cancel`, {});
    assert.deepEqual(await cursors(), { north: day(29), south: day(5) });
    assert.equal((await put({ value: null, trigger: 'south' })).body.code, 'run-under-way');
    assert.equal((await put({ value: day(28), trigger: 'north' })).status, 200);
    target.resolve(200);
    source.resolve(rows('S', 7));
    await sync.ended(second);
    assert.deepEqual(await cursors(), { north: day(28), south: day(7) });
  });

  it('is not passed to a trigger with a new id, and is there again when its own is back', async () => {
    await readBoth();
    await deploy([]);
    assert.deepEqual([await cursors(), (await world.card(sync.id)).cursor], [{ north: day(29) }, day(29)]);
    sync.sources.south = rows('S', 1, 5);
    await deploy(sync.reader('imported', { ...INCREMENTAL, name: 'south' }, sync.id, 'south'));
    const { since, counts } = await run('imported');
    assert.deepEqual([since, counts.completed, counts.unchanged], [null, 1, 1]);
    await deploy();
    assert.equal((await run('south')).since, day(5));
  });

  it('starts anew with another change filter', async () => {
    await readBoth();
    await deploy(sync.reader('south', { ...INCREMENTAL, changeFilter: 'seq' }));
    assert.deepEqual(await cursors(), { north: day(29), south: null });
    assert.equal((await put({ value: day(1), trigger: 'south' })).body.code, 'cursor-not-set');
    assert.equal((await run('south')).since, null);
    assert.deepEqual(await cursors(), { north: day(29), south: 5 });
  });
});
