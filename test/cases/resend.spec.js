const assert = require('node:assert/strict');
const { closeCase, deferCase, reprocessCase, resendOperation } = require('../../dist/lib/cases/actions');
const { audit } = require('../support/store/audit');
const { openClockwork } = require('../support/store/clockwork');
const { onEachDatabase } = require('../support/store/databases');
const { COMPLETED, REFUSED } = require('../support/store/engine');

onEachDatabase('Resend and Defer', (store) => {
  let works;
  beforeEach(async () => (works = await openClockwork(store)));
  const sent = () => works.begun.map(({ record }) => JSON.parse(record).payload.v);
  const book = () => works.during(100, () => COMPLETED);
  const listed = async () =>
    (await audit(store.location)).operations.filter((operation) => operation.listed).map(({ id }) => id);

  it('resends a closed record under a new idempotency key, past its delivery id, and only once', async () => {
    const route = await works.addRoute({ key: 'id', deliveryId: 'v' });
    await route.send({ id: 7, v: 1 });
    await assert.rejects(resendOperation(works, 1), { code: 'operation-not-ended' });
    await works.end(1, REFUSED);
    await closeCase(works, 1);
    assert.equal((await resendOperation(works, 1)).origin, 1);
    await book();
    assert.equal(new Set(works.begun.map(({ idempotencyKey }) => idempotencyKey)).size, 2);
    await assert.rejects(resendOperation(works, 1), { code: 'operation-replaced' });
    assert.deepEqual([await listed(), (await route.send({ id: 7, v: 1 })).status], [[2], 'duplicate']);
  });

  for (const order of ['key', 'latest']) {
    async function twoVersions() {
      const route = await works.addRoute({ key: 'id', order });
      for (const v of [1, 2]) {
        await route.send({ id: 7, v });
        await book();
      }
    }

    it(`asks before it resends an older record, under ${order}`, async () => {
      await twoVersions();
      assert.equal((await resendOperation(works, 1)).reason, 'newer-was-sent');
      await reprocessCase(works, 1);
      await book();
      assert.deepEqual(sent(), [1, 2, 1]);
    });

    it(`ends a bulk resend at the newest record, under ${order}`, async () => {
      await twoVersions();
      for (const id of [1, 2]) await resendOperation(works, id, {}, true);
      await book();
      assert.deepEqual(sent().slice(2), order === 'key' ? [1, 2] : [2]);
    });
  }

  it('lets “created” go before a deferred “paid”, and then books that', async () => {
    const route = await works.addRoute({ key: 'id' });
    for (const v of ['paid', 'created']) await route.send({ id: 7, v });
    await works.end(1, REFUSED);
    assert.equal((await deferCase(works, 1, { user: 'clerk' })).status, 'open');
    await book();
    await reprocessCase(works, 1);
    await book();
    assert.deepEqual([sent(), await works.openCases(), await listed()], [['paid', 'created', 'paid'], [], [2, 3]]);
  });

  it('refuses to defer a case that holds up nothing', async () => {
    await (await works.addRoute()).send({ v: 1 });
    await works.end(1, REFUSED);
    await assert.rejects(deferCase(works, 1), { code: 'case-holds-nothing' });
  });
});
