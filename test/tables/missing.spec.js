// A record that lacks an entry goes on once that is saved, by whatever way and at whatever moment.
const assert = require('node:assert/strict');
const { step } = require('../support/flows/flows');
const { lookUp, withTables } = require('../support/flows/table-flows');
const { until } = require('../support/wait');

withTables('A missing entry', (world) => {
  const { callNode, send, reaches, save, booked, groups } = world;
  const paying = (field, properties, map) =>
    world.deploy(
      [lookUp('a', 'order', [{ from: 'pay', table: world.table, ...field }], map), callNode('order')],
      properties,
    );
  const orders = (count, pay) => Array.from({ length: count }, (_, n) => ({ id: `${pay}${n}`, pay }));
  const cases = async () => (await world.red.get(`cases?route=${world.route}`)).items.toReversed();
  const actions = async ({ id }) => (await world.red.get(`cases/${id}`)).trail.map(({ action }) => action);

  it('is one group for each key, whose cases one entry resolves', async () => {
    await paying();
    await send(...orders(9, 'klarna'), ...orders(2, '4711'), ...orders(1, '4712'));
    await reaches({ clarification: 12 });
    assert.deepEqual(
      (await groups()).map(({ count, missing }) => [count, missing]),
      [9, 2, 1].map((count, at) => [
        count,
        [{ table: world.table, key: ['klarna', '4711', '4712'][at], mayEnter: true }],
      ]),
    );
    assert.equal((await save({ ' Klarna ': 'K1' })).continued, 9);
    await reaches({ completed: 9, clarification: 3 });
    assert.deepEqual(new Set(booked('order').map(({ pay }) => pay)), new Set(['K1']));
    const resolved = (await cases()).filter(({ status }) => status === 'resolved');
    assert.equal(resolved.length, 9);
    assert.deepEqual(await actions(resolved[0]), ['opened', 'entered']);
    await world.call('POST', `${world.pathOf()}/import`, { text: 'key,value\n4711,A\n4712,B' });
    await reaches({ completed: 12 });
  });

  it('takes up more records than one commit does', async () => {
    await paying({}, { each: '$[*]' });
    await send(orders(1200, 'bulk'));
    const counts = async () => (await world.card(world.route)).counts;
    await until(async () => (await counts()).clarification === 1200);
    assert.equal((await save({ bulk: 'B' })).continued, 1200);
    await until(async () => (await counts()).completed === 1200, 'all records', 30_000);
  });

  it('leaves no case open where the save races with the attempts that miss it', async () => {
    await paying();
    for (let round = 0; round < 20; round++) {
      const pay = `race${round}-`;
      const racers = orders(2, pay).map((order) => () => send(order));
      racers.splice(round % 3, 0, () => save({ [pay]: 'R' }));
      await Promise.all(racers.map((start) => start()));
    }
    await reaches({ completed: 40 });
    assert.equal(booked('order').length, 40);
  });

  it('keeps the order of a key, and repeats no write that came before the map', async () => {
    const map = lookUp('m', 'order', [{ from: 'pay', table: world.table }]);
    await world.deploy([callNode('a', 'm'), map, callNode('order')]);
    await save({ card: 'C' });
    await send({ id: 1, pay: 'klarna' }, { id: 1, pay: 'card' });
    await reaches({ clarification: 1, queued: 1 });
    await save({ klarna: 'K' });
    await reaches({ completed: 2 });
    assert.deepEqual(booked(), ['a', 'order', 'a', 'order']);
    assert.deepEqual(
      booked('order').map(({ pay }) => pay),
      ['K', 'C'],
    );
  });

  it('is named with all else that the record lacks, and what is left opens the next case', async () => {
    const fields = [
      { from: 'pay', table: world.table },
      { from: 'ship', table: world.other },
    ];
    await world.deploy([lookUp('a', 'order', fields), callNode('order')]);
    await send({ id: 1, pay: 'klarna', ship: 'dhl' });
    const first = await world.asks('entry-missing');
    assert.deepEqual(
      first.missing.map(({ key }) => key),
      ['klarna', 'dhl'],
    );
    await save({ dhl: 'D' }, world.other);
    const [, second] = await until(async () => (await cases()).length === 2 && cases());
    assert.deepEqual([second.previous, second.missing.map(({ key }) => key)], [first.id, ['klarna']]);
    await save({ klarna: 'K' });
    await world.completes();
    assert.deepEqual(booked('order'), [{ id: 1, pay: 'K', ship: 'D' }]);
  });

  it('matches in another letter case only while one entry does', async () => {
    await paying();
    await save({ Sepa: 'one', SEPA: 'two' });
    await send({ id: 1, pay: 'SEPA' }, { id: 2, pay: 'sepa' });
    await reaches({ completed: 1, clarification: 1 });
    await world.call('POST', `${world.pathOf()}/entries/delete`, { entries: [{ key: 'SEPA' }] });
    await reaches({ completed: 2 });
    assert.deepEqual(
      booked('order').map(({ pay }) => pay),
      ['two', 'one'],
    );
  });

  it('brings back no record that was closed, and a reprocessed or deferred one once', async () => {
    await paying();
    await send(...orders(3, 'x'));
    await reaches({ clarification: 3 });
    const [closed, reprocessed, deferred] = await cases();
    await world.call('POST', `cases/${closed.id}/close`, { note: 'A test order' });
    await world.call('POST', `cases/${deferred.id}/defer`, {});
    await world.reprocess(reprocessed);
    await until(async () => (await cases()).length === 4);
    assert.equal((await save({ x: 'X' })).continued, 2);
    await reaches({ failed: 1, completed: 2 });
    assert.deepEqual(
      booked('order')
        .map(({ id }) => id)
        .sort(),
      [reprocessed.key, deferred.key].sort(),
    );
  });

  it('lets no deferred record overwrite a newer one', async () => {
    await paying({}, { version: 'v' });
    await save({ card: 'C' });
    await send({ id: 1, v: 1, pay: 'klarna' });
    await world.call('POST', `cases/${(await world.asks('entry-missing')).id}/defer`, {});
    await send({ id: 1, v: 2, pay: 'card' });
    await reaches({ completed: 1, clarification: 1 });
    await save({ klarna: 'K' });
    await reaches({ completed: 1, skipped: 1 });
    assert.deepEqual(
      booked('order').map(({ v }) => v),
      [2],
    );
  });

  it('offers no input for a key that is a secret', async () => {
    await paying({ from: 'password' });
    await send({ id: 1, password: 'hunter2-hunter2' });
    const item = await world.asks('entry-missing');
    assert.deepEqual(item.missing, []);
    const shown = [item, await groups(), await world.red.get(`operations/${item.operation}`)];
    assert.doesNotMatch(JSON.stringify(shown), /hunter2/);
  });

  describe('that is waited for', () => {
    it('opens no case, also behind a step and through a deploy and a crash', async () => {
      const map = lookUp('m', 'order', [{ from: 'customer', table: world.table, missing: 'wait' }]);
      const nodes = [step('a', 'm'), map, callNode('order')];
      await world.deploy(nodes);
      await send({ id: 1, customer: 7 });
      const [waiting] = await reaches({ waiting: 1 });
      assert.match(waiting.explanation.message, /waits for an entry.*no entry for “7”/);
      assert.ok(Date.parse(waiting.waitsUntil) > Date.now());
      await world.redeploy(nodes);
      await world.crash();
      await save({ 7: 'D-7' });
      await world.completes();
      assert.deepEqual([booked('order'), await cases()], [[{ id: 1, customer: 'D-7' }], []]);
    });

    it('becomes a case at the limit, which names what is still missing and which the entry resolves', async () => {
      const fields = ['customer', 'payer'].map((from) => ({ from, table: world.table, missing: 'wait' }));
      await world.deploy([lookUp('a', 'order', fields, { waitLimit: 1 }), callNode('order')]);
      await send({ id: 1, customer: 7, payer: 8 });
      await until(async () => (await world.operations(`route=${world.route}`))[0].attempts === 1);
      await save({ 7: 'D-7' });
      await until(async () => (await groups())[0]?.missing[0].key === '8');
      await save({ 8: 'D-8' });
      await world.completes();
      assert.equal((await cases()).at(-1).status, 'resolved');
    });

    it('ends with its backlog', async () => {
      await paying({ missing: 'wait' });
      await send({ id: 1, pay: 'x' });
      await reaches({ waiting: 1 });
      await world.automate(world.route, false);
      await world.call('POST', `routes/${world.route}/backlog/close`, { note: 'Not needed' });
      assert.equal((await save({ x: 'X' })).continued, 0);
      await reaches({ failed: 1 });
    });
  });
});
