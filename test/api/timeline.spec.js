const assert = require('node:assert/strict');
const { closeCase, reprocessCase, resendOperation } = require('../../dist/lib/cases/actions');
const { moveBacklog } = require('../../dist/lib/cases/backlog');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED } = require('../support/store/engine');
const { historyOn } = require('../support/store/history');

onEachDatabase('A record’s timeline', (store) => {
  let works, ask;
  beforeEach(async () => (ask = historyOn((works = await openClockwork(store)))));
  const timeline = (id) => ask(`operations/${id}/timeline`);
  const told = async (id) =>
    (await timeline(id)).events.map(({ type, action, attempt, status, user }) =>
      [action ?? type, attempt?.outcome, status, user].filter(Boolean).join(' '),
    );
  /** Stores records as children of an attempt under way. */
  function handOn(parent, route, payloads) {
    const plan = (payload) => route.plan({ record: { payload, headers: {}, properties: {} } }).arrivals;
    return works.commit('accept', { parent, arrivals: payloads.flatMap(plan) });
  }

  it('is the same from each operation, across an edit, a move and a resend', async () => {
    const route = await works.addRoute({ key: 'id' });
    await works.addRoute({ id: 'other', key: 'id' });
    await route.send({ id: 7, filler: 'only in the record' });
    await works.end(1, REFUSED);
    await reprocessCase(works, 1, { user: 'clerk', edit: () => ({ id: 8 }) });
    await works.end(2, REFUSED);
    await reprocessCase(works, 2, { route: 'other' });
    await works.end(3, COMPLETED);
    works.pass(1);
    await resendOperation(works, 3, { user: 'admin' });
    await works.end(4, BUSY);

    assert.deepEqual(await told(1), [
      'arrived',
      'attempt clarify',
      'opened',
      'edited clerk',
      'attempt clarify',
      'opened',
      'moved',
      'routed',
      'attempt completed',
      'ended completed',
      'resolved',
      'resent admin',
      'attempt retry',
      'pending retrying',
    ]);
    const first = await timeline(1);
    for (const id of [2, 3, 4]) assert.deepEqual(await timeline(id), first);
    assert.deepEqual([first.current.map(({ id }) => id), first.partial], [[4], false]);
    assert.doesNotMatch(JSON.stringify(first), /only in the record/);
    await assert.rejects(timeline(5), { code: 'operation-not-found' });
  });

  it('keeps a repeated delivery apart, and ends with the closing of a case', async () => {
    const route = await works.addRoute({ key: 'id', deliveryId: 'id' });
    for (const id of [7, 7]) await route.send({ id });
    await works.end(1, REFUSED);
    await closeCase(works, 1, { user: 'clerk' });
    assert.deepEqual(await told(1), ['arrived', 'attempt clarify', 'opened', 'closed clerk']);
    assert.deepEqual(await told(2), ['arrived', 'ended skipped']);
  });

  it('tells of a moved backlog', async () => {
    const route = await works.addRoute();
    await works.addRoute({ id: 'other' });
    await works.commit('setAutomation', { route: 'route', on: false });
    await route.send({});
    await moveBacklog(works, 'route', 'other');
    assert.deepEqual((await told(1)).slice(0, 2), ['arrived', 'moved']);
  });

  it('follows every part of a record that an edit has made readable', async () => {
    await (await works.addRoute({ key: 'id', each: 'items' })).send({});
    await reprocessCase(works, 1, { edit: () => ({ items: [{ id: 'a' }, { id: 'b' }] }) });
    const keys = async (id) => (await timeline(id)).current.map(({ key }) => key).join();
    assert.deepEqual([await keys(1), await keys(2), await keys(3)], ['a,b', 'a', 'b']);
    assert.deepEqual((await told(3)).slice(0, 3), ['arrived', 'opened', 'edited']);
  });

  it('is bounded for a large fan-out, of which each part has its own', async () => {
    const [first, second] = [await works.addRoute(), await works.addRoute({ id: 'lines', key: 'id' })];
    await first.send({});
    await handOn(
      1,
      second,
      [...Array(120).keys()].map((id) => ({ id: `line-${id}` })),
    );
    const whole = await timeline(1);
    assert.deepEqual([whole.current.length, whole.partial], [50, true]);
    assert.deepEqual(
      (await timeline(121)).current.map(({ key }) => key),
      [null, 'line-119'],
    );
  });

  it('begins with the arrival also after the clock was set back', async () => {
    const route = await works.addRoute();
    await works.end((await route.send({})).operation, COMPLETED);
    works.jump(-3_600_000);
    await works.end((await route.send({})).operation, COMPLETED);
    assert.deepEqual(await told(2), ['arrived', 'attempt completed', 'ended completed']);
  });
});
