// A UUID is one key in any letter case, and a target still gets it as its record writes it.
const assert = require('node:assert/strict');
const { randomUUID } = require('node:crypto');
const { dispatch, httpIn, route, rule, signal, step } = require('../../support/flows/flows');
const { syncedFlows } = require('../../support/flows/synced-flows');
const { onEachStore } = require('../../support/node-red/on-each-store');
const { until } = require('../../support/wait');

onEachStore('A UUID in capitals and in small letters', (world) => {
  const sync = syncedFlows(world);
  let small, capital, mixed;
  beforeEach(() => {
    small = `abcdef${randomUUID().slice(6)}`;
    [capital, mixed] = [small.toUpperCase(), small.replace('abc', 'ABC')];
  });
  const found = async (filter) => (await world.operations(`route=${sync.id}&${filter}`)).length;
  const endings = async (count) => (await world.ended(sync.id, count)).map(({ status, reason }) => reason ?? status);

  it('has one order, which a case holds up, and is found in any spelling', async () => {
    await sync.deploy();
    sync.answer = () => 422;
    await world.send({ id: capital });
    const item = await world.openCase(sync.id);
    sync.answer = () => 200;
    await world.send({ id: small }, { id: mixed }, { id: 'abc' });
    await until(() => sync.keysSeen().includes('abc'));
    for (const key of [small, capital, mixed]) {
      assert.deepEqual([await found(`key=${key}`), await found(`search=${key}`)], [3, 3]);
      assert.equal((await world.red.get(`cases?key=${key}`)).items[0].id, item.id);
    }
    await world.reprocess(item);
    await world.ended(sync.id, 5);
    assert.deepEqual(sync.keysSeen(), [capital, 'abc', capital, small, mixed]);
  });

  it('has one version, also as part of a key whose other parts keep their case', async () => {
    await sync.deploy({ key: ['id', 'store'], version: 'version' });
    await world.send(
      { id: capital, store: 'KIEL', version: 5 },
      { id: small, store: 'KIEL', version: 4 },
      { id: small, store: 'kiel', version: 3 },
    );
    assert.deepEqual(await endings(3), ['completed', 'stale', 'completed']);
    assert.deepEqual([await found(`key=${mixed} / KIEL`), await found(`search=${capital} / KIEL`)], [2, 3]);
  });

  it('is one delivery id, and the same key under it', async () => {
    await sync.deploy({ deliveryId: 'delivery' });
    await world.send(
      { id: capital, delivery: `{${capital}}` },
      { id: small, delivery: `{${small}}` },
      { id: 'A', delivery: 'd-1' },
      { id: 'A', delivery: 'D-1' },
    );
    assert.deepEqual(await endings(4), ['completed', 'duplicate', 'completed', 'completed']);
  });

  it('is one value of a signal', async () => {
    const waiting = (id, value) => [
      httpIn(`/${id}`, id),
      route(id, `${id}-step`, { key: 'id' }),
      step(`${id}-step`, 'end', { wait: 'signal', signal: 'paid', value }),
    ];
    await sync.deploy({}, waiting('by-key'), waiting('by-job', 'job'), [
      httpIn('/paid', 'paid'),
      signal('paid', [], { value: 'id' }),
    ]);
    await world.red.post('/by-key', { id: capital });
    await world.red.post('/by-job', { id: 1, job: mixed });
    await until(async () => (await world.operations('status=waiting')).length === 2);
    assert.equal((await world.red.post('/paid', { id: small.replace('def', 'DEF') })).body.released, 2);
  });

  it('becomes one key when the route gets that key while work waits', async () => {
    await sync.deploy({ key: '' });
    await world.automate(sync.id, false);
    await world.send({ id: small }, { id: capital });
    await sync.deploy({ order: 'latest' });
    await world.automate(sync.id, true);
    assert.deepEqual([await endings(2), sync.keysSeen()], [['superseded', 'completed'], [capital]]);
  });

  describe('in runs', () => {
    const others = ['a', 'b', 'c', 'd', 'e'].map((id) => ({ id }));
    const read = (...rows) => {
      sync.sources.list = [...others, ...rows];
      return sync.run();
    };

    it('has not vanished when the source respells it, and is deleted as it was last sent', async () => {
      await sync.deploy({}, sync.reader('list', { vanished: 'send' }));
      await read({ id: small });
      const respelt = await read({ id: capital });
      assert.deepEqual([respelt.vanishedKeys, (await world.card(sync.id)).keys.delivered], [[], 6]);
      assert.deepEqual([(await read()).vanishedKeys, sync.deleted()], [[capital], [capital]]);
      await world.call('POST', `operations/${(await world.operations(`key=${small}`)).at(-1).id}/resend`, {});
      await until(() => sync.deleted().length === 2);
      assert.deepEqual([sync.deleted()[1], await found(`key=${small}`)], [capital, 4]);
    });

    it('is not deleted once the source has it again, even as a record that is invalid', async () => {
      await sync.deploy({ schema: '{"maxProperties":1}' }, sync.reader('list', { vanished: 'send' }));
      await read({ id: capital });
      sync.answer = () => ({ status: 503, headers: { 'retry-after': '1' } });
      sync.sources.list = others;
      const deleting = await sync.start({});
      await until(async () => (await found('status=retrying')) === 1);
      await read({ id: small, invalid: true });
      sync.answer = () => 200;
      assert.deepEqual([(await sync.ended(deleting)).counts.completed, sync.deleted()], [0, [capital]]);
    });

    it('is reported as the source writes it, and is a case if the source has both spellings', async () => {
      await sync.deploy({}, sync.reader('list'));
      await read({ id: capital });
      await read();
      assert.deepEqual((await world.red.get(`routes/${sync.id}/vanished`)).items, [capital]);
      await read({ id: capital }, { id: small });
      assert.equal((await world.openCase(sync.id)).error.code, 'key-not-unique');
    });

    for (const through of ['route', 'dispatch']) {
      it(`is transferred by a key typed in the other, through a ${through}`, async () => {
        const on = through === 'route' ? sync.id : `${sync.id}-dispatch`;
        const [second, unknown] = [randomUUID(), `ABCDEF${randomUUID().slice(6)}`];
        const between = through === 'route' ? [] : dispatch(on, [rule('all')], [[sync.id]]);
        await sync.deploy({}, sync.reader('list', {}, on), between);
        sync.sources.list = [{ id: capital }, { id: second }];
        await sync.run({}, on);
        const { counts, missingKeys } = await sync.run({ keys: [small, mixed, second.toUpperCase(), unknown] }, on);
        assert.deepEqual(sync.asked('list').at(-1).keys, [capital, second, unknown]);
        assert.deepEqual([counts.completed, missingKeys], [2, [unknown]]);
      });
    }
  });
});
