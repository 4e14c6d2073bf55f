const assert = require('node:assert/strict');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { REFUSED } = require('../support/store/engine');

onEachDatabase('The lease of a bulk action', (store) => {
  let works;
  beforeEach(async () => {
    works = await openClockwork(store);
    const route = await works.addRoute();
    for (const id of [1, 2]) {
      await route.send({ id });
      await works.end(id, REFUSED);
    }
    await works.commit('startBulk', { action: 'close', ids: [1, 2], actor: {}, owner: 'crashed' });
  });
  const adopt = (owner) => works.commit('adoptBulk', { id: 1, owner, alone: false });
  const step = (owner, position) =>
    works.commit('advanceBulk', { id: 1, owner, position, work: [{ id: position + 1 }] });

  it('passes to one other instance when it has run out, and then bars the first', async () => {
    assert.equal(await adopt('second'), undefined);
    works.pass(15_001);
    assert.deepEqual([(await adopt('second')).owner, await adopt('third')], ['second', undefined]);
    assert.equal(await step('crashed', 0), undefined);
    assert.equal((await step('second', 0)).done, 1);
    assert.equal(await step('second', 0), undefined);
  });

  it('allows no step after a cancellation', async () => {
    await works.commit('cancelBulk', { id: 1 });
    assert.deepEqual([await step('crashed', 0), await adopt('second')], [undefined, undefined]);
    assert.equal((await works.openCases()).length, 2);
  });

  it('keeps it from retention, however long nobody has worked on it', async () => {
    works.pass(60_000);
    await works.prune(1000, 100);
    assert.equal((await adopt('second')).status, 'running');
  });
});
