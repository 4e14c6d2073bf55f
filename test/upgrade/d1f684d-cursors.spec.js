const assert = require('node:assert/strict');
const { onEachDatabase } = require('../support/store/databases');
const { openRelease } = require('./open-d1f684d');

onEachDatabase('The cursors of release d1f684d', (store) => {
  async function checkOwnCursor({ card, run }) {
    assert.equal((await card('single')).cursor, '2026-03-03T00:00:00.000Z');
    const { since, counts } = await run('single', { trigger: 'changes' });
    assert.deepEqual([since, counts.total, counts.unchanged], ['2026-03-02T23:59:00.000Z', 1, 1]);
  }

  async function checkSharedCursor({ card, run, outside }) {
    outside.sources['north-read'].push({ id: 'N-late', changed: '2026-03-20T12:00:00.000Z' });
    for (const trigger of ['north', 'south']) assert.equal((await run('shared', { trigger })).since, null);
    const written = outside.bodiesOf('shared-write').map(({ key }) => key);
    assert.deepEqual(written.sort(), ['N-late', 'S1', 'S2', 'S3']);
    const { source, cursors } = await card('shared');
    assert.deepEqual(
      [source, cursors.map(({ value }) => value)],
      ['in-step', ['2026-03-20T12:00:00.000Z', '2026-03-21T00:00:00.000Z']],
    );
  }

  it('go on with their one trigger, and two triggers that shared one deliver what it has skipped', async () => {
    const world = await openRelease(store);
    assert.equal((await world.card('shared')).source, 'unread');
    await checkOwnCursor(world);
    await checkSharedCursor(world);
    await world.audit();
  });

  it('are told apart likewise once retention has removed the runs', async () => {
    const world = await openRelease(store, 'update operations set run = null; delete from runs');
    await checkOwnCursor(world);
    await checkSharedCursor(world);
  });
});
