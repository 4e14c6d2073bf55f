const assert = require('node:assert/strict');
const fs = require('node:fs');
const { call, dispatch, fn, httpIn, node, result, route, rule, tab } = require('../../support/flows/flows');
const { shareNodeRed } = require('../../support/node-red/shared-node-red');
const { until } = require('../../support/wait');

describe('The trigger node', () => {
  const world = shareNodeRed();
  let count = 0;

  /** The source is the target server. It is asked with `msg.run`, and answers `{records, next}`. */
  async function deploy(properties, ...more) {
    const id = `customers${++count}`;
    const flows = tab(
      httpIn('/start', 'trigger'),
      node('trigger', 'dispatch-trigger', { to: 'ask', ...properties }),
      fn('ask', 'return { payload: msg.run }', 'read'),
      call('read', world.target.url, 'page', { ret: 'obj' }),
      fn('page', 'return { payload: msg.payload.records, nextPage: msg.payload.next }', id),
      route(id, 'end', { key: 'id', attempts: 2 }),
      result('end'),
      more.flatMap((make) => make(id)),
    );
    // A later node stands in for an earlier one with its id.
    await world.red.deploy([...new Map(flows.map((each) => [each.id, each])).values()]);
    return id;
  }
  const start = (id, body = { type: 'full' }) => world.red.api('POST', `routes/${id}/runs`, body);
  const ended = (id) =>
    until(async () => {
      const run = await world.red.get(`runs/${id}`);
      return ['completed', 'failed'].includes(run.status) && run;
    });
  const twoPages = ({ page }) => ({
    body: page ? { records: [{ id: 2, at: 7 }] } : { records: [{ id: 1, at: 9 }], next: 'p2' },
  });

  it('reads every page when a message starts it, and passes the cursor to the next run', async () => {
    world.target.answer = twoPages;
    const id = await deploy({ runType: 'incremental', changeFilter: 'at', overlap: '0' });
    const { body } = await world.red.post('/start', {});
    assert.equal((await ended(body.runs[0])).counts.completed, 2);
    await ended((await start(id, { type: 'incremental' })).body.id);
    const asked = world.target.calls.map(({ body: { since, page } }) => [since, page]);
    assert.deepEqual(asked, [
      [null, null],
      [null, 'p2'],
      [9, null],
      [9, 'p2'],
    ]);
  });

  it('starts on its schedule', async () => {
    world.target.answer = twoPages;
    const id = await deploy({ schedule: '* * * * * *', timezone: 'Europe/Berlin' });
    const run = await until(async () => (await world.red.get(`runs?route=${id}`)).items.at(-1));
    assert.equal((await ended(run.id)).startedBy, 'schedule');
  });

  it('takes records that come one by one from a Split, and an empty page there', async () => {
    world.target.answer = ({ page }) => ({
      body: page ? { records: [] } : { records: [{ id: 1 }, { id: 2 }], next: 2 },
    });
    const id = await deploy(
      {},
      () => fn('page', 'return { payload: msg.payload.records, nextPage: msg.payload.next }', 'split'),
      (to) => node('split', 'split', { arraySplt: 1, to }),
    );
    const run = await ended((await start(id)).body.id);
    assert.deepEqual([run.status, run.counts.completed, world.target.calls.length], ['completed', 2, 2]);
  });

  it('fails the run, and keeps the cursor, where the slower of two sources throws', async () => {
    world.target.answer = () => ({ body: { records: [{ id: 1, at: 9 }] } });
    const id = await deploy({ changeFilter: 'at', to: ['ask', 'slow'] }, (to) =>
      fn('slow', 'await new Promise((r) => setTimeout(r, 100)); throw new Error("boom")', to),
    );
    const run = await ended((await start(id)).body.id);
    assert.deepEqual(
      [run.status, (await world.red.get('routes')).items.find((each) => each.id === id).cursor],
      ['failed', null],
    );
  });

  it('fails a run that had ended, and sets the cursor back, where a failure comes late', async () => {
    const twice = 'setTimeout(() => node.error("boom", msg), 300); return { payload: [{ id: 1, at: 9 }] }';
    const id = await deploy({ changeFilter: 'at', overlap: '0' }, (to) => fn('ask', twice, to));
    const { id: run } = (await start(id)).body;
    await until(async () => (await world.red.get(`runs/${run}`)).status === 'failed');
    assert.equal((await world.red.get('routes')).items.find((each) => each.id === id).cursor, null);
  });

  it('reads a file by lines through a CSV node, with or without a last newline', async () => {
    const filename = `${world.red.userDir}/customers.csv`;
    for (const ending of ['', '\n']) {
      fs.writeFileSync(filename, `id,name\n1,A\n2,B${ending}`);
      const id = await deploy(
        {},
        () => node('ask', 'file in', { filename, filenameType: 'str', format: 'lines', to: 'csv' }),
        (to) => node('csv', 'csv', { spec: 'rfc', hdrin: true, multi: 'one', sep: ',', skip: '0', to }),
      );
      const run = await ended((await start(id)).body.id);
      assert.deepEqual([run.status, run.counts.total, run.counts.completed], ['completed', 2, 2]);
    }
  });

  const failures = {
    'an error status': [
      () => ({ status: 500, body: { records: [] } }),
      /source answered with status 500.*asked for 2 times/,
    ],
    'an error in a node': [() => ({ body: 'null' }), /node “page” reported an error/],
    'a page that is no list': [() => ({ body: { records: { id: 1 } } }), /expected a list/],
    'a source that ignores the page': [() => ({ body: { records: [{ id: 1 }], next: 2 } }), /repeats an earlier one/],
    silence: [() => new Promise(() => undefined), /within 1 s/],
  };
  for (const [kind, [answer, message]] of Object.entries(failures)) {
    it(`fails the run on ${kind}`, async () => {
      world.target.answer = answer;
      const run = await ended((await start(await deploy(kind === 'silence' ? { timeout: 1 } : {}))).body.id);
      assert.equal(run.status, 'failed');
      assert.match(run.error.message, message);
    });
  }

  it('shows a reading that a crash cut off as failed, and lets the next one cover it', async () => {
    world.target.answer = (run) => (run.page ? new Promise(() => undefined) : twoPages(run));
    const id = await deploy({ changeFilter: 'at' });
    const { body: cutOff } = await start(id, { type: 'incremental' });
    await until(() => world.target.calls.length === 2);
    await world.red.kill();
    world.target.answer = twoPages;
    await world.red.launch();
    assert.equal((await ended(cutOff.id)).error.code, 'reading-cut-off');
    const next = await ended((await start(id, { type: 'incremental' })).body.id);
    assert.deepEqual([next.since, next.counts.completed, next.counts.unchanged], [null, 1, 1]);
  });

  it('offers no run on a route that a dispatch feeds', async () => {
    const id = await deploy({}, (target) => dispatch('d', [rule('all')], [[target]]));
    assert.equal((await start(id)).body.code, 'fed-by-dispatch');
  });
});
