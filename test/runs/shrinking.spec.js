// The guard against deletions holds for lists of any length, and for a source that is empty from the start.
const assert = require('node:assert/strict');
const { dispatch, rule } = require('../support/flows/flows');
const { syncedFlows } = require('../support/flows/synced-flows');
const { onEachStore } = require('../support/node-red/on-each-store');

const rows = (count) => Array.from({ length: count }, (_, index) => ({ id: `R${index + 1}` }));

onEachStore('A full run', (world) => {
  const sync = syncedFlows(world);
  const deploy = (trigger, route) => sync.deploy(route, sync.reader('list', { vanished: 'send', ...trigger }));
  const read = (count, on) => {
    sync.sources.list = rows(count);
    return sync.run({ type: 'full', trigger: 'list' }, on);
  };
  const accept = async (run) => {
    await world.call('POST', `cases/${run.case}/approve`, {});
    return sync.lastRun();
  };

  for (const [before, after, trigger, route] of [
    [12, 2],
    [12, 9],
    [2, 1],
    [12, 11, { shrinkLimit: 0 }],
    [200, 199, { shrinkLimit: '0' }],
    [12, 2, { vanished: 'report' }],
    [12, 2, { vanished: 'ignore' }],
    [12, 2, {}, { key: '' }],
  ]) {
    it(`of ${after} rows after ${before} is a case, with ${JSON.stringify({ ...trigger, ...route })}`, async () => {
      await deploy(trigger, route);
      await read(before);
      const run = await read(after);
      assert.deepEqual([run.status, run.error.code, run.counts.vanished], ['failed', 'source-shrunk', 0]);
      assert.deepEqual([sync.deleted(), (await sync.openCases()).length], [[], 1]);
      assert.equal((await accept(run)).status, 'completed');
      assert.equal(sync.deleted().length, trigger?.vanished || route ? 0 : before - after);
    });
  }

  for (const [before, after, trigger] of [
    [12, 11],
    [10, 8],
    [12, 13, { shrinkLimit: 0 }],
    [12, 0, { shrinkLimit: 100 }],
    [0, 0, { shrinkLimit: 100 }],
  ]) {
    it(`of ${after} rows after ${before} is none, with ${JSON.stringify({ ...trigger })}`, async () => {
      await deploy(trigger);
      await read(before);
      assert.deepEqual([(await read(after)).inStep, await sync.openCases()], [true, []]);
      assert.equal(sync.deleted().length, Math.max(0, before - after));
    });
  }

  describe('that has never read a record', () => {
    for (const [trigger, route] of [[], [{ vanished: 'ignore' }], [{}, { key: '' }]]) {
      it(`is one case until records come, with ${JSON.stringify({ ...trigger, ...route })}`, async () => {
        await deploy(trigger, route);
        for (const { status, inStep, error } of [await read(0), await read(0)])
          assert.deepEqual([status, inStep, error.code], ['failed', false, 'source-empty']);
        const [item, ...others] = await sync.openCases();
        assert.deepEqual([item.error.code, others], ['source-empty', []]);
        assert.deepEqual([(await read(1)).inStep, await sync.openCases()], [true, []]);
      });
    }

    it('is a case behind a dispatch, and beside a trigger that has read some', async () => {
      const on = `${sync.id}-dispatch`;
      sync.sources.other = rows(3);
      const readers = ['list', 'other'].flatMap((id) => sync.reader(id, {}, on));
      await sync.deploy({}, readers, dispatch(on, [rule('all')], [[sync.id]]));
      await sync.run({ trigger: 'other' }, on);
      assert.equal((await read(0, on)).error.code, 'source-empty');
      assert.equal((await world.card(sync.id)).source, 'unread');
    });

    it('is in step once a person has accepted that, for as long as the source stays empty', async () => {
      await deploy();
      await world.call('POST', `cases/${(await read(0)).case}/close`, {});
      await world.reprocess({ id: (await read(0)).case });
      assert.equal((await accept(await sync.lastRun())).inStep, true);
      assert.deepEqual([(await read(0)).inStep, await sync.openCases()], [true, []]);
      await read(1);
      assert.equal((await accept(await read(0))).inStep, true);
      assert.deepEqual([(await read(0)).inStep, sync.deleted()], [true, ['R1']]);
    });
  });
});
