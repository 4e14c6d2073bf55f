// A case follows its record through dispatch and routes.
const assert = require('node:assert/strict');
const { dispatch, fn, httpIn, result, route, rule, split, tab } = require('../../support/flows/flows');
const { onEachStore } = require('../../support/node-red/on-each-store');
const { until } = require('../../support/wait');

onEachStore('A case', (world) => {
  const { http, behindRoute, send, ended, openCase, reprocess, automate, call } = world;
  const caseNow = ({ id }) => world.red.get(`cases/${id}`);
  const reaches = (item, status) => until(async () => (await caseNow(item)).status === status && caseNow(item));
  const actionsOf = ({ trail }) => trail.map(({ action }) => action).join();
  let count = 0;

  /** Deploys a dispatch for orders, and sends it a record without a type. */
  async function unmatched(between, payload = {}, key = 'id') {
    const [d, id] = [`d${++count}`, `orders${count}`];
    const nodes = between(id);
    const wires = [[nodes[0]?.id ?? id]];
    await world.red.deploy(
      tab(
        httpIn('/in', d),
        dispatch(d, [rule('orders', 'type', 'order')], wires),
        nodes,
        route(id, 'a', { key }),
        http('a', 'by-body', 'end'),
        result('end'),
      ),
    );
    await send({ id: 4711, ...payload });
    const item = await openCase(d);
    return { id, item, mend: () => reprocess(item, { payload: { id: 4711, type: 'order', ...payload } }) };
  }

  for (const [way, between] of Object.entries({
    directly: () => [],
    'through a Function': (to) => [fn('f', 'return msg', to)],
  })) {
    it(`carries its route’s key, and is resolved only when that route is through, reached ${way}`, async () => {
      const reply = Promise.withResolvers();
      const { item, mend } = await unmatched(between);
      assert.equal(item.key, '4711');
      world.target.answer = () => reply.promise;
      await mend();
      await until(() => world.target.calls.length === 1);
      await ended(item.route, 2);
      assert.equal((await caseNow(item)).status, 'reprocessing');
      reply.resolve(200);
      await reaches(item, 'resolved');
    });

    it(`leads to a linked case with its trail if the target refuses, reached ${way}`, async () => {
      const { id, item, mend } = await unmatched(between, { status: 422 });
      await mend();
      const next = await caseNow(await openCase(id));
      assert.deepEqual([next.previous, actionsOf(next)], [item.id, 'opened,edited,superseded,opened']);
      assert.equal((await caseNow(item)).next, next.id);
    });
  }

  it('waits for all parts, and links the case of each that fails', async () => {
    const lines = [200, 422, 404].map((status) => ({ status }));
    const { id, item, mend } = await unmatched(
      (to) => [fn('f', 'return { payload: msg.payload.lines }', 's'), split('s', to)],
      { lines },
      '',
    );
    await mend();
    await ended(id, 3);
    const { items } = await world.red.get(`cases?route=${id}`);
    assert.deepEqual(
      items.map(({ previous }) => previous),
      [item.id, item.id],
    );
    assert.equal((await caseNow(item)).status, 'superseded');
  });

  it('says so if its record was only skipped', async () => {
    const id = await behindRoute(
      [fn('a', 'return msg', 'skip'), result('skip', { outcome: 'skipped', reason: 'test order' })],
      { key: 'id' },
    );
    await send({});
    const item = await openCase(id);
    await reprocess(item, { payload: { id: 1 } });
    assert.equal((await reaches(item, 'resolved')).trail.at(-1).skipped, 'test order');
  });

  it('is closed with the waiting work that its record has become', async () => {
    const id = await behindRoute([http('a', 'by-body', 'end')], { key: 'id', retryDelay: 60 });
    await send({ id: 1, status: 422 });
    const item = await openCase(id);
    await reprocess(item, { payload: { id: 1, status: 503 } });
    await until(async () => (await world.card(id)).retrying);
    await automate(id, false);
    await call('POST', `routes/${id}/backlog/close`, {});
    await reaches(item, 'closed');
  });
});
