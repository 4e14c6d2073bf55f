const assert = require('node:assert/strict');
const { onEachDatabase } = require('../support/store/databases');
const { openRelease } = require('./open-d1f684d');
const { uuid } = require('./outside');

onEachDatabase('A store of release d1f684d', (store) => {
  let world;
  const confirmed = (id) => world.outside.bodiesOf('signalled-confirm').filter((body) => body.id === id);
  const caseOn = async (route) => (await world.list(`cases?route=${route}&status=open`))[0];

  async function checkSignals() {
    const { red, reach, call } = world;
    await reach('key=S-retry', 'completed');
    await call('POST', `cases/${(await caseOn('signalled')).id}/reprocess`);
    await reach('key=S-case', 'failed', 'completed');
    await red.post('/signalled', { id: 'S-early' });
    await reach('key=S-early', 'completed');
    for (const id of ['S-wait', uuid(30)]) assert.deepEqual(await world.statuses(`key=${id}`), ['waiting']);
    assert.equal((await red.post('/shipped', { id: 'S-wait', parcel: 'P-S-wait' })).body.released, 1);
    await reach('key=S-wait', 'completed');
    for (const id of ['S-retry', 'S-case', 'S-early', 'S-wait']) {
      assert.deepEqual(
        confirmed(id).map(({ signal }) => signal.parcel),
        [`P-${id}`],
      );
    }
    assert.deepEqual([await world.statuses('key=K'), confirmed('K')], [['completed'], []]);
    assert.deepEqual(world.outside.bodiesOf('signalled-order'), [{ id: 'S-early' }]);

    assert.equal((await red.post('/shipped', { id: uuid(30).toLowerCase() })).body.released, 1);
    for (const [id, ...before] of [
      ['K', 'completed'],
      ['S-retry', 'completed'],
      ['S-case', 'failed', 'completed'],
    ]) {
      await red.post('/signalled', { id, version: 2 });
      await reach(`key=${id}`, ...before, 'waiting');
      assert.equal((await red.post('/shipped', { id, parcel: 'second' })).body.released, 1);
      await reach(`key=${id}`, ...before, 'completed');
      assert.equal(confirmed(id).at(-1).signal.parcel, 'second');
    }
  }

  async function checkOtherWaits() {
    const { red, reach, call } = world;
    await reach('route=timed', 'completed');
    const [approval, timeout] = [await caseOn('approved'), await caseOn('impatient')];
    assert.deepEqual([approval.error.code, timeout.error.code], ['approval', 'signal-timeout']);
    await call('POST', `cases/${approval.id}/approve`);
    await red.post('/shipped', { id: 'I-1' });
    for (const route of ['approved', 'impatient']) await reach(`route=${route}`, 'completed');
  }

  async function checkChildren() {
    const children = { 'list-of-one': 1, 'list-of-three': 3, 'same-msg': 1, 'split-lines': 3, 'uuid-child': 1 };
    for (const [route, count] of Object.entries(children)) {
      await world.reach(`route=${route}`, 'completed');
      assert.deepEqual(await world.statuses(`route=${route}-lines`), Array(count).fill('completed'), route);
      assert.deepEqual(world.outside.bodiesOf(`${route}-line`), []);
    }
  }

  async function checkParts() {
    await world.reach('route=parts', 'completed');
    const calls = world.outside.callsOf('parts-call');
    assert.deepEqual(calls.map(({ body }) => body.sku).sort(), ['A', 'B', 'C']);
    assert.equal(new Set(calls.map(({ headers }) => headers['idempotency-key'])).size, 3);
  }

  async function checkCasesWithPasswords() {
    for (const route of ['leak-large', 'leak-step']) {
      const { id, cause, operation } = await caseOn(route);
      assert.match(cause, /Nobody signs in with \*{8}/);
      for (const path of [`cases/${id}`, `operations/${operation}`, `cases?search=opensesame`, 'routes'])
        assert.doesNotMatch(JSON.stringify(await world.red.get(path)), /opensesame/, path);
      await world.call('POST', `cases/${id}/reprocess`);
      await world.reach(`route=${route}`, 'failed', 'completed');
      assert.deepEqual(world.outside.bodiesOf(`${route}-call`), [{ id: route, word: `opensesame-${route}` }]);
    }
  }

  it('goes on with its waits, signals, children and cases', async () => {
    world = await openRelease(store);
    await checkSignals();
    await checkOtherWaits();
    await checkChildren();
    await checkParts();
    await checkCasesWithPasswords();
    await world.audit();
  });
});
