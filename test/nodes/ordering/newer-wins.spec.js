// An older record of a key never replaces a newer one, whatever a person does with it.
const assert = require('node:assert/strict');
const { dispatch, fn, httpIn, node, result, route, rule, split, tab } = require('../../support/flows/flows');
const { onEachStore } = require('../../support/node-red/on-each-store');
const { until } = require('../../support/wait');

onEachStore('Newer wins', (world) => {
  const { http, behindRoute, send, ended, openCase, reprocess, automate, call, card } = world;
  const booked = () => world.target.booked().map(({ v }) => v);
  const reasonsOf = async (id, count) => (await ended(id, count)).map(({ status, reason }) => reason ?? status);
  const erp = () => [http('a', 200, 'end')];
  let count = 0;

  /** Version 1 has no type, and becomes a case at the dispatch. Returns the function that reprocesses it. */
  async function withUnmatched(properties, between = () => []) {
    const [d, id] = [`d${++count}`, `orders${count}`];
    const nodes = between(id);
    const rules = [rule('orders', 'type', 'order')];
    await world.red.deploy(
      tab(
        httpIn('/in', d),
        dispatch(d, rules, [[nodes[0]?.id ?? id]]),
        nodes,
        route(id, 'a', { key: 'id', ...properties }),
        erp(),
        result('end'),
      ),
    );
    await send({ id: 7, v: 1 });
    return { id, bringBack: async () => reprocess(await openCase(d), { payload: { id: 7, v: 1, type: 'order' } }) };
  }
  const SECOND = { id: 7, v: 2, type: 'order' };

  for (const [order, expected] of [
    ['latest', [2]],
    ['key', [1, 2]],
  ]) {
    it(`with ${order}, while version 2 waits and version 1 is reprocessed at the dispatch`, async () => {
      const { id, bringBack } = await withUnmatched({ order });
      await automate(id, false);
      await send(SECOND);
      await bringBack();
      await automate(id, true);
      await ended(id, 2);
      assert.deepEqual(booked(), expected);
    });

    it(`with ${order}, while version 2 waits and the key of version 1 is corrected`, async () => {
      const id = await behindRoute(erp(), { key: 'id', order });
      await automate(id, false);
      await send({ v: 1 }, SECOND);
      await reprocess(await openCase(id), { payload: { id: 7, v: 1 } });
      await automate(id, true);
      await ended(id, 3);
      assert.deepEqual(booked(), expected);
    });
  }

  it('with latest, once version 2 is booked, also through a hand-over', async () => {
    const { id, bringBack } = await withUnmatched({ order: 'latest' }, (to) => [fn('f', 'return msg', to)]);
    await send(SECOND);
    await ended(id);
    await bringBack();
    assert.deepEqual([await reasonsOf(id, 2), booked()], [['completed', 'superseded'], [2]]);
  });

  it('with key, asks before version 1 follows version 2', async () => {
    const { id, bringBack } = await withUnmatched({});
    await send(SECOND);
    await ended(id);
    await bringBack();
    const item = await openCase(id);
    assert.match(item.cause, /A newer record of this key has been sent already/);
    assert.deepEqual(booked(), [2]);
    await reprocess(item);
    await ended(id, 3);
    assert.deepEqual(booked(), [2, 1]);
  });

  it('with latest, among the parts of one list, of which a retry brings the earlier', async () => {
    const failsOnce = fn(
      'f',
      'if (msg.payload.v === 1 && msg.dispatch.attempt === 1) throw new Error("once"); return msg',
      'parts',
    );
    const nodes = [
      split('a', 'f'),
      failsOnce,
      route('parts', 'b', { key: 'id', order: 'latest' }),
      http('b', 200, 'end'),
    ];
    await world.through(nodes, [{ id: 7, v: 1 }, SECOND]);
    await ended('parts', 2);
    assert.deepEqual(booked(), [2]);
  });

  for (const order of ['key', 'latest']) {
    it(`with ${order}, when a message comes while a run’s page is on its way`, async () => {
      const id = `fed${++count}`;
      const page = Promise.withResolvers();
      world.target.answer = (_body, { url }) => (url.endsWith('?source') ? page.promise : 200);
      const source = [node('t', 'dispatch-trigger', { to: 'source' }), http('source', '', id, { ret: 'obj' })];
      await world.red.deploy(
        tab(httpIn('/in', id), source, route(id, 'a', { key: 'id', order }), erp(), result('end')),
      );
      await call('POST', `routes/${id}/runs`, { type: 'full' });
      await send(SECOND);
      await ended(id);
      page.resolve({
        body: [
          { id: 7, v: 1 },
          { id: 8, v: 3 },
        ],
      });
      assert.deepEqual(await reasonsOf(id, 3), ['completed', 'superseded', 'completed']);
    });
  }

  it('sends version 1 if the target has refused version 2', async () => {
    const { id, bringBack } = await withUnmatched({ order: 'latest' });
    world.target.answer = ({ v }) => (v === 2 ? 422 : 200);
    await send(SECOND);
    await call('POST', `cases/${(await openCase(id)).id}/close`, {});
    await bringBack();
    await ended(id, 2);
    assert.deepEqual(booked(), [1]);
  });

  it('lets no record that will not run supersede another', async () => {
    const first = Promise.withResolvers();
    world.target.answer = () => (world.target.calls.length === 1 ? first.promise : 200);
    const id = await behindRoute(erp(), { key: 'id', order: 'latest', schema: '{"required": ["v"]}' });
    await send({ id: 7, v: 'A' }, { id: 7 });
    await call('POST', `cases/${(await openCase(id)).id}/close`, {});
    first.resolve(503);
    assert.deepEqual([await reasonsOf(id, 2), booked()], [['completed', 'closed'], ['A']]);
  });

  describe('with a version', () => {
    const cancelled = { id: 7, v: 'cancelled', at: '2026-03-04T10:05:00Z' };
    const paid = { id: 7, v: 'paid', at: '2026-03-04T11:00:00+01:00' };

    for (const order of ['key', 'latest', 'none']) {
      for (const waits of [false, true]) {
        it(`skips a stale event under ${order}, while the newer one ${waits ? 'waits' : 'is booked'}`, async () => {
          const id = await behindRoute(erp(), { key: 'id', version: 'at', order });
          await automate(id, !waits);
          await send(cancelled);
          if (!waits) await ended(id);
          assert.equal((await world.red.post('/in', paid)).body.status, 'skipped');
          await automate(id, true);
          assert.deepEqual([await reasonsOf(id, 2), booked()], [['completed', 'stale'], ['cancelled']]);
        });
      }
    }

    it('compares numbers as numbers, sends equal ones, and opens a case for what it cannot compare', async () => {
      const id = await behindRoute(erp(), { key: 'id', version: 'v' });
      await send(...['9', 10, '10', 9.5].map((v) => ({ id: 7, v })), { id: 8, V: 1 }, { id: 9, v: '01/02/2026' });
      await ended(id, 6);
      await send({ id: 7, v: '2026-03-04' });
      const reasons = await reasonsOf(id, 7);
      assert.deepEqual(reasons.slice(3), ['stale', 'missing-version', 'unreadable-version', 'version-incomparable']);
      await reprocess(await openCase(id));
      await ended(id, 8);
      assert.deepEqual(booked(), ['9', 10, '10', '2026-03-04']);
    });
  });

  describe('when a flow is imported again under new ids', () => {
    const flowOf = (suffix, name) =>
      tab(
        httpIn('/in', `d${suffix}`),
        dispatch(`d${suffix}`, [rule('all')], [[`r${suffix}`]], { name: '', deliveryId: 'v' }),
        route(`r${suffix}`, 'a', { name, key: 'id' }),
        erp(),
        result('end'),
      );
    const post = async (v) => (await world.red.post('/in', { id: 7, v: `${count}.${v}` })).body.status;
    const sent = () => booked().map((v) => Number(v.split('.')[1]));

    /** The old route has booked 0, and 1 waits there. */
    async function importAgain(newName) {
      const [old, fresh] = [`old${++count}`, `new${count}`];
      await world.red.deploy(flowOf(old, `Orders ${count}`));
      await post(0);
      await ended(`r${old}`);
      await automate(`r${old}`, false);
      await post(1);
      await world.red.deploy(flowOf(fresh, newName ?? `Orders ${count}`));
      return { id: `r${fresh}`, move: () => call('POST', `routes/r${old}/backlog/move`, { to: `r${fresh}` }) };
    }

    it('carries order and delivery ids over', async () => {
      const { id, move } = await importAgain();
      assert.deepEqual([await post(2), await post(0)], ['accepted', 'duplicate']);
      const [waiting] = await world.operations(`route=${id}`);
      assert.ok((await world.red.get(`operations/${waiting.id}`)).waitsFor);
      assert.deepEqual(await move(), { count: 1 });
      await ended(id, 2);
      assert.deepEqual([await post(1), sent()], ['duplicate', [0, 1, 2]]);
    });

    it('holds a backlog that is moved to a paused route, ahead of that route’s newer records', async () => {
      const { id, move } = await importAgain('Renamed');
      await automate(id, false);
      await post(2);
      await move();
      assert.deepEqual([(await card(id)).counts.queued, sent()], [2, [0]]);
      await automate(id, true);
      await ended(id, 2);
      assert.deepEqual(sent(), [0, 1, 2]);
    });

    it('opens a case for a moved record that a newer one has overtaken', async () => {
      const { id, move } = await importAgain('Renamed again');
      await post(2);
      await ended(id);
      await move();
      assert.deepEqual([(await openCase(id)).error.code, sent()], ['newer-was-sent', [0, 2]]);
    });
  });

  it('moves a case along with the records that wait behind it', async () => {
    world.target.answer = ({ v }) => (v === 1 ? 422 : 200);
    const old = await behindRoute(erp(), { key: 'id' });
    await send({ id: 7, v: 1 }, SECOND);
    const before = await openCase(old);
    const id = await behindRoute(erp(), { key: 'id' });
    await call('POST', `routes/${old}/backlog/move`, { to: id });
    const moved = await openCase(id);
    assert.deepEqual([moved.cause, moved.previous, booked()], [before.cause, before.id, []]);
    world.target.answer = () => 200;
    await reprocess(moved);
    await ended(id, 3);
    assert.deepEqual(booked(), [1, 2]);
  });

  for (const [what, before] of Object.entries({
    'a key is set': {},
    'the key changes': { key: 'v' },
    'the order is switched on': { key: 'id', order: 'none' },
  })) {
    it(`puts waiting work in order when ${what}`, async () => {
      const id = `changed${++count}`;
      const deploy = (properties) =>
        world.red.deploy(tab(httpIn('/in', id), route(id, 'a', properties), erp(), result('end')));
      world.target.answer = ({ v }) => new Promise((resolve) => setTimeout(resolve, 120 - 40 * v, 200));
      await deploy(before);
      await automate(id, false);
      await send({ id: 7, v: 0 }, { id: 7, v: 1 });
      await deploy({ key: 'id' });
      await send(SECOND);
      await automate(id, true);
      const operations = await ended(id, 3);
      assert.deepEqual(
        [booked(), operations.map(({ key }) => key)],
        [
          [0, 1, 2],
          ['7', '7', '7'],
        ],
      );
      const starts = operations.map(({ attemptLog: [{ startedAt, endedAt }] }) => [startedAt, endedAt]).flat();
      assert.deepEqual(starts, starts.toSorted(), 'one at a time');
    });
  }

  it('says on a route’s card that it is retrying, and why', async () => {
    const id = await behindRoute([http('a', 503, 'end')], { retryDelay: 30 });
    await send({ n: 1 });
    const { count: waiting, cause } = await until(async () => (await card(id)).retrying);
    assert.deepEqual([waiting, cause], [1, 'The target answered with the error status 503.']);
  });
});
