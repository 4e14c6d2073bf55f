const assert = require('node:assert/strict');
const { callsOn } = require('../support/calls');
const { onEachDatabase } = require('../support/store/databases');
const { COMPLETED, REFUSED, addRoute, openEngine } = require('../support/store/engine');
const { until } = require('../support/wait');

const says = (reason) => ({ outcome: 'clarify', problem: { code: 'flow-says', class: 'flow', params: { reason } } });
const RESULTS = { done: COMPLETED, refused: REFUSED, skipped: { outcome: 'skipped', reason: 'Out of stock' } };
const target = ({ ends, reason }) => (reason ? says(reason) : RESULTS[ends]);

onEachDatabase('What the API reads', (store) => {
  let engine, ask, a, b;
  const ids = async (path, query) => (await ask(path, query)).items.map(({ id }) => id);

  beforeEach(async () => {
    engine = openEngine(store);
    ask = callsOn(engine);
    [a, b] = ['a', 'b'].map((id) => addRoute(engine, { id, key: 'id' }, target));
    const arrivals = [
      [a, { id: 'MÜLLER-1', ends: 'done' }],
      [b, { id: '100%', ends: 'refused' }],
      [a, { id: 'x_y', ends: 'skipped' }],
      [b, { id: 'MÜLLER-1', ends: 'done' }],
      [a, { id: 'K', reason: 'Customer C-17 is blocked' }],
      [a, { id: 'L', reason: 'Customer C-18 is blocked' }],
      [b, { id: '100%', ends: 'done' }],
      [a, { id: 'M', ends: 'never' }],
    ];
    for (const [route, payload] of arrivals) {
      const { operation } = await route.send(payload);
      await until(async () => (await ask(`operations/${operation}`)).status !== 'running' || payload.ends === 'never');
      const sentAt = Date.now();
      await until(() => Date.now() > sentAt);
    }
  });

  it('filters operations', async () => {
    const time = async (id) => (await ask(`operations/${id}`)).createdAt;
    const today = (await time(8)).slice(0, 10);
    for (const [query, expected] of [
      [{}, [8, 7, 6, 5, 4, 3, 2, 1]],
      [{ route: 'b' }, [7, 4, 2]],
      [{ route: 'no\0where' }, []],
      [{ status: 'completed' }, [4, 1]],
      [{ status: 'Clarification, completed', route: 'a' }, [6, 5, 1]],
      [{ status: 'queued,running', route: '' }, [8, 7]],
      [{ key: ' MU\u0308LLER-1 ' }, [4, 1]],
      [{ key: '100%', status: 'queued', route: 'b' }, [7]],
      [{ key: 'MÜLLER' }, []],
      [{ q: 'müll' }, [4, 1]],
      [{ q: '%' }, [7, 2]],
      [{ q: '_' }, [3]],
      [{ q: 'STOCK' }, [3]],
      [{ q: '#6' }, [6]],
      [{ q: 'müll', status: 'completed', route: 'a' }, [1]],
      [{ run: '1' }, []],
      [{ from: await time(3), to: await time(5) }, [5, 4, 3]],
      [{ from: await time(7), to: today }, [8, 7]],
      [{ to: '2001-01-01T00:00:00 01:00' }, []],
    ]) {
      assert.deepEqual(await ids('operations', query), expected, JSON.stringify(query));
    }
  });

  it('finds the operations of a run', async () => {
    const request = { route: 'a', trigger: 't', type: 'full', startedBy: 'person', force: false, cursorRules: {} };
    const { id: run } = await engine.commit('startRun', request);
    for (const ends of ['done', 'refused']) {
      const { arrivals } = a.plan({ record: { payload: { id: ends, ends }, headers: {}, properties: {} } });
      await engine.commit('storeRecords', { run, page: 0, request: 1, firstRequest: 1, arrivals, routes: [] });
      await a.send({ id: `live ${ends}`, ends });
    }
    await a.reaches({ completed: 3, clarification: 4 });
    assert.deepEqual(await ids('operations', { run }), [11, 9]);
    assert.deepEqual(await ids('operations', { run, status: 'completed' }), [9]);
    assert.deepEqual(await ids('operations', { run, status: 'clarification' }), [11]);
    assert.deepEqual(await ids('operations', { run, route: 'b' }), []);
    assert.deepEqual([await ids('runs', { route: 'a' }), await ids('runs', { route: 'b' })], [[run], []]);
    assert.equal((await ask('routes')).items[0].lastRun.counts.total, 2);
  });

  it('pages without gaps or repeats, and without an empty last page', async () => {
    async function pages(path, query) {
      const page = await ask(path, query);
      const rest = page.next ? await pages(path, { ...query, before: page.next }) : [];
      return [page.items.map(({ id }) => id).join(), ...rest];
    }
    assert.deepEqual(await pages('operations', { limit: 4 }), ['8,7,6,5', '4,3,2,1']);
    assert.deepEqual(await pages('operations', { limit: 2, status: 'completed,clarification' }), ['6,5', '4,2', '1']);
    assert.deepEqual(await pages('cases', { limit: 2 }), ['3,2', '1']);
    assert.deepEqual(await pages('cases', { limit: 1, cause: 'blocked' }), ['3', '2']);
  });

  it('shows the attempt under way, and what an operation waits for', async () => {
    const [{ attempt, outcome, endedAt }] = (await ask('operations/8')).attemptLog;
    assert.deepEqual([attempt, outcome, endedAt], [1, 'running', null]);
    assert.equal((await ask('operations/7')).waitsFor, 2);
    const [{ error, reply }] = (await ask('operations/2')).attemptLog;
    assert.deepEqual([error.code, reply.status], ['target-refused', 422]);
  });

  it('counts alike in the summary, the chart and the metrics', async () => {
    const counts = {
      queued: 1,
      running: 1,
      retrying: 0,
      waiting: 0,
      completed: 2,
      clarification: 3,
      failed: 0,
      skipped: 1,
    };
    const { operations, openCases } = await ask('summary');
    assert.deepEqual([operations, openCases], [counts, 3]);
    const charted = async (query, status) =>
      (await ask('operations/chart', query)).buckets.reduce((sum, bucket) => sum + bucket.counts[status], 0);
    for (const status in counts) assert.equal(await charted({}, status), counts[status]);
    assert.equal(await charted({ route: 'b', from: '0001-01-01', to: '9999-12-31' }, 'clarification'), 1);
    assert.equal(await charted({ status: 'skipped' }, 'completed'), 0);
    assert.equal(await charted({ to: '2001-01-01' }, 'completed'), 0);

    const metric = async (name) => Number((await ask('metrics')).split(`\ndispatch_${name} `)[1].split('\n')[0]);
    assert.equal(await metric('operations{route="a",name="a",status="clarification"}'), 2);
    assert.equal(await metric('open_cases{route="b",name="b"}'), 1);
    assert.equal(await metric('attempt_duration_seconds_bucket{route="a",name="a",le="+Inf"}'), 4);
    assert.ok((await metric('oldest_waiting_seconds{route="b",name="b"}')) > 0);
  });

  it('masks a secret that the flow has put into a reason', async () => {
    a.target = ({ password }) => ({ outcome: 'failed', reason: `${password} has expired` });
    await a.send({ id: 'N', password: 'hunter2' });
    await a.reaches({ failed: 1 });
    assert.equal((await ask('operations', { key: 'N' })).items[0].reason, '******** has expired');
  });

  it('groups and filters cases', async () => {
    const { items: groups } = await ask('cases/groups');
    assert.deepEqual(
      groups.map(({ cause, count }) => `${count}: ${cause}`),
      ['2: Customer C-18 is blocked', '1: The target refused the record with status 422.'],
    );
    assert.equal((await ask('cases/groups', { route: 'b' })).items.length, 1);
    await ask('cases/2/close');
    for (const [query, expected] of [
      [{ status: 'open' }, [3, 1]],
      [{ status: 'closed,open', route: 'a' }, [3, 2]],
      [{ cause: groups[0].group }, [3, 2]],
      [{ cause: groups[0].group, status: 'open', key: 'L' }, [3]],
      [{ cause: 'target-refused' }, [1]],
      [{ cause: 'customer c-17' }, [2]],
      [{ key: 'K' }, [2]],
      [{ q: '0%' }, [1]],
      [{ q: '#6' }, [3]],
    ]) {
      assert.deepEqual(await ids('cases', query), expected, JSON.stringify(query));
    }
  });
});
