const assert = require('node:assert/strict');
const { closeCase, reprocessCase, resendOperation } = require('../../dist/lib/cases/actions');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED } = require('../support/store/engine');
const { historyOn } = require('../support/store/history');

onEachDatabase('The reason in a row of History', (store) => {
  let works, ask;
  beforeEach(async () => (ask = historyOn((works = await openClockwork(store)))));
  const rows = async (language) => (await ask('operations', { view: 'records' }, language)).items.reverse();
  const reasons = async (language) => (await rows(language)).map(({ explanation }) => explanation?.message);
  const REFUSAL = 'The target refused the record with status 422.';

  it('says who skipped a record, whatever word the flow chose', async () => {
    const route = await works.addRoute({ key: 'id', deliveryId: 'id' });
    for (const id of [1, 2, 3, 1]) await route.send({ id });
    const skippedBy = { id: 'end', type: 'dispatch-result', name: 'Test orders' };
    await works.end(1, { outcome: 'skipped', reason: 'condition' });
    await works.end(2, { outcome: 'skipped', reason: 'Out of stock', skippedBy });
    await works.end(3, { outcome: 'skipped', reason: 'duplicate' });
    assert.deepEqual(await reasons(), [
      'Skipped by the flow.',
      'Skipped by “Test orders”. Out of stock',
      'Skipped by the flow. duplicate',
      'Delivered twice: it repeats #1.',
    ]);
  });

  it('says what a record waits behind, and the cause of a case', async () => {
    const route = await works.addRoute({ key: 'id' });
    for (const id of ['a', 'a', 'b', 'b']) await route.send({ id });
    await works.end(3, REFUSED);
    assert.deepEqual(await reasons(), [
      undefined,
      'Waits for an earlier record with the same key (#1).',
      REFUSAL,
      'Waits behind case C-1, which has the same key.',
    ]);
    assert.equal((await reasons('de'))[3], 'Wartet hinter Klärfall C-1 mit demselben Schlüssel.');
    await closeCase(works, 1, { user: 'clerk' });
    assert.equal((await reasons())[2], `Closed by clerk. ${REFUSAL}`);
  });

  it('says that the route is busy, paused or gone', async () => {
    const route = await works.addRoute({ concurrency: 1 });
    for (const id of [1, 2]) await route.send({ id });
    assert.equal((await reasons())[1], 'Waits for its turn.');
    await works.commit('setAutomation', { route: 'route', on: false });
    assert.equal((await reasons())[1], 'The route is paused.');
    route.remove();
    assert.equal((await reasons())[1], 'The route has been deleted or disabled.');
  });

  it('gives the last error of a retry, and says when the target is down', async () => {
    const route = await works.addRoute({ attempts: 100, retryDelay: 10_000 });
    await route.send({});
    await works.end(1, BUSY);
    assert.deepEqual(await reasons(), ['Try 1 failed. The target answered with the error status 503.']);
    await works.during(200_000, () => BUSY);
    assert.match((await reasons())[0], /^The target is down\..* 503\.$/);
    await works.during(700_000, () => COMPLETED);
    assert.match((await reasons())[0], /^Went through at try \d+\.$/);
  });

  it('has one green row for a record that was booked after two reprocesses, also once it is resent', async () => {
    await (await works.addRoute({ key: 'id' })).send({ id: 7 });
    for (const id of [1, 2]) {
      await works.end(id, REFUSED);
      await reprocessCase(works, id);
    }
    await works.end(3, COMPLETED);
    assert.deepEqual(await reasons(), ['Went through after case C-2.']);
    await resendOperation(works, 3, { user: 'clerk' });
    await works.end(4, COMPLETED);
    assert.deepEqual(await reasons(), ['Sent again by clerk.']);
    const { operations, records } = await ask('summary');
    assert.deepEqual([operations.completed, operations.failed, records.completed, records.failed], [2, 2, 1, 0]);
  });
});
