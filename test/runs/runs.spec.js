const assert = require('node:assert/strict');
const { reprocessCase } = require('../../dist/lib/cases/actions');
const { compileField } = require('../../dist/lib/document/fields/field');
const { Runs } = require('../../dist/lib/runs/runs');
const { onEachDatabase } = require('../support/store/databases');
const { BUSY, COMPLETED, REFUSED, addRoute, openEngine } = require('../support/store/engine');
const { until } = require('../support/wait');

const ago = (seconds) => new Date(Date.now() - seconds * 1000).toISOString();

onEachDatabase('Runs', (store) => {
  /** A source with two records a page, in the order of their ids, which filters as a database would. */
  function setUp(records, { overlap = 60_000, settings } = {}) {
    const engine = openEngine(store, settings);
    const runs = new Runs(engine);
    const route = addRoute(engine, { key: 'id' });
    const source = { records, beforePage: () => undefined, asked: 0 };
    async function answer(page) {
      source.asked += 1;
      const failure = await source.beforePage(page.token);
      if (failure) return page.end(failure);
      const { since } = page.run;
      const left = source.records.filter(({ id, at }) => (since === null || at >= since) && id > (page.token ?? ''));
      page.next = left.length > 2 && left[1].id;
      await page.store({ record: { payload: structuredClone(left.slice(0, 2)), headers: {}, properties: {} } }, false);
      page.end(COMPLETED);
    }
    const trigger = {
      id: 'trigger',
      timezone: 'UTC',
      runType: 'incremental',
      changeFilter: compileField('at'),
      overlap,
    };
    const rest = { timeout: 30_000, vanished: 'report', shrinkLimit: 20, routesBehind: () => [] };
    runs.add({ ...trigger, ...rest, routes: () => ['route'], ask: (page) => void answer(page) });
    const start = (request) => runs.start({ route: 'route', startedBy: 'person', ...request });
    const ended = ({ id }) =>
      until(async () => {
        const found = await engine.read('runById', id);
        return ['completed', 'failed'].includes(found.status) && found;
      });
    const sent = () => route.payloads().map(({ id, version = '' }) => id + version);
    return { engine, runs, route, source, start, ended, sent, run: async (request) => ended(await start(request)) };
  }
  const fiveRecords = () => ['A', 'B', 'C', 'D', 'E'].map((id, index) => ({ id, at: ago(9000 - index * 1000) }));

  it('transfer every page, skip what has not changed, and send it again when forced', async () => {
    const { run, source, sent } = setUp(fiveRecords());
    const first = await run({ type: 'full' });
    assert.deepEqual([first.pages, first.counts.completed], [3, 5]);
    source.records[1].version = 2;
    const second = await run({ type: 'full' });
    assert.deepEqual([second.counts.completed, second.counts.skipped, second.unchanged], [1, 4, 4]);
    assert.equal(sent().at(-1), 'B2');
    assert.equal((await run({ type: 'full', force: true })).counts.completed, 5);
  });

  describe('never skip a record', () => {
    it('with a timestamp equal to the cursor', async () => {
      const at = ago(3600);
      const { run, source, sent } = setUp([{ id: 'A', at }], { overlap: 0 });
      await run();
      source.records.push({ id: 'B', at });
      assert.equal((await run()).since, at);
      assert.deepEqual(sent(), ['A', 'B']);
    });

    for (const [kind, high, late] of [
      ['time', ago(10), ago(40)],
      ['number', 12, 11],
    ]) {
      it(`that is committed late, marked by a ${kind}`, async () => {
        const { run, source, sent } = setUp([{ id: 'A', at: high }]);
        await run();
        source.records.push({ id: 'B', at: late });
        await run();
        assert.deepEqual(sent(), ['A', 'B']);
      });
    }

    it('that changes during the run, on a page that has been read', async () => {
      const { run, source, sent } = setUp(fiveRecords(), { overlap: 0 });
      source.beforePage = (token) => {
        if (token !== 'B') return;
        Object.assign(source.records[0], { version: 2, at: ago(-1) });
        Object.assign(source.records[4], { at: ago(-2) });
        source.beforePage = () => undefined;
      };
      await run();
      await run();
      assert.equal(sent().at(-1), 'A2');
    });

    it('after one with a timestamp far in the future', async () => {
      const { run, source, sent } = setUp([{ id: 'A', at: '2099-01-01T00:00:00.000Z' }]);
      await run();
      source.records.push({ id: 'B', at: ago(0) });
      await run();
      assert.deepEqual(sent(), ['A', 'B']);
    });

    it('behind a page that failed', async () => {
      const { run, route, source, sent } = setUp(
        fiveRecords().map((record, index) => ({ ...record, at: ago(1000 * (index + 1)) })),
      );
      source.beforePage = (token) => token && BUSY;
      const failed = await run();
      assert.deepEqual(
        [failed.status, failed.problem.code, (await route.state()).cursors],
        ['failed', 'page-failed', undefined],
      );
      source.beforePage = () => undefined;
      await run();
      assert.deepEqual(sent().sort(), ['A', 'B', 'C', 'D', 'E']);
    });

    it('of a run that was cancelled', async () => {
      const { engine, runs, route, start, run, sent } = setUp(fiveRecords());
      await engine.flush();
      await engine.commit('setAutomation', { route: 'route', on: false });
      const { id } = await start({ startedBy: 'message' });
      await until(async () => (await engine.read('runById', id)).status === 'processing');
      await runs.cancel(id);
      await route.reaches({ skipped: 5, queued: 0 });
      await run();
      assert.deepEqual(sent().sort(), ['A', 'B', 'C', 'D', 'E']);
    });
  });

  it('keep their cursor over a restart', async () => {
    const records = fiveRecords();
    const before = setUp(records);
    await before.run();
    await before.engine.close();
    const { counts, unchanged } = await setUp(records).run();
    assert.deepEqual([counts.completed, unchanged], [0, 1]);
  });

  it('send only the keys asked for, changed or not, name those missing, and leave the cursor alone', async () => {
    const { run, route, sent } = setUp([
      { id: '007', at: ago(5) },
      { id: '7', at: ago(5) },
    ]);
    for (let times = 0; times < 2; times++) assert.deepEqual((await run({ keys: '007; 0815' })).missingKeys, ['0815']);
    assert.deepEqual(sent(), ['007', '007']);
    assert.equal((await route.state()).cursors, undefined);
  });

  it('do not pile a second reading on the first, and start once for each scheduled time', async () => {
    const { start, ended, source } = setUp([]);
    const gate = Promise.withResolvers();
    source.beforePage = () => gate.promise;
    const scheduled = (scheduledFor) => start({ startedBy: 'schedule', scheduledFor });
    const first = await scheduled(1000);
    assert.equal(await scheduled(2000), null);
    await assert.rejects(start(), { code: 'run-under-way' });
    gate.resolve();
    await ended(first);
    assert.equal(await scheduled(2000), null);
    assert.equal((await scheduled(3000)).status, 'reading');
  });

  it('let a newer state supersede a case, and count a reprocessed record once', async () => {
    const { engine, run, route, source, ended } = setUp(fiveRecords().slice(0, 2));
    route.target = () => REFUSED;
    const first = await run({ type: 'full' });
    route.target = () => COMPLETED;
    await reprocessCase(engine, 1);
    await route.reaches({ completed: 1 });
    source.records[1].version = 2;
    await run({ type: 'full' });
    const { counts } = await ended(first);
    assert.deepEqual([counts.completed, counts.skipped, counts.failed, counts.clarification], [1, 1, 0, 0]);
  });

  it('wait with the next page while half the store’s room is taken', async () => {
    const { start, ended, route, source } = setUp(fiveRecords(), { settings: { maxWaiting: 4 } });
    route.target = () => undefined;
    const run = await start();
    await until(() => source.asked === 2 && route.attempts.length === 2);
    assert.equal((await route.send({ id: 'live' })).status, 'accepted');
    await route.reaches({ running: 3, queued: 0 });
    assert.equal(source.asked, 2);
    route.target = () => COMPLETED;
    for (const attempt of route.attempts) attempt.end(COMPLETED);
    assert.equal((await ended(run)).counts.completed, 5);
  });

  it('fail, with their records stored, where no record has a change marker', async () => {
    const { run, route } = setUp([{ id: 'A', at: 'yesterday' }]);
    assert.equal((await run()).problem.code, 'no-change-marker');
    await route.reaches({ completed: 1 });
  });
});
