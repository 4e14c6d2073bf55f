const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { dispatch, fn, httpIn, node, rawIn, result, route, rule, step, tab } = require('../support/flows/flows');
const { csvOf, filesIn, folderNode } = require('../support/flows/folder-flows');
const { chosenDatabases } = require('../support/needs');
const { NodeRed, scratchFolder } = require('../support/node-red/node-red');
const { emptySchema } = require('../support/store/postgres');
const { until } = require('../support/wait');

const CSV = { format: 'csv', each: '$' };
const TEXT = { 'content-type': 'text/csv' };
const PATIENCE = 120_000;
const FAIL_ONCE = 'if (msg.dispatch.attempt === 1) throw new Error("once"); return msg;';

for (const kind of chosenDatabases) {
  describe(`A large file, on ${kind}`, function () {
    this.timeout(300_000);
    let red, root, schema, flows;
    const many = kind === 'SQLite' ? 10_001 : 700;
    const at = (...names) => path.join(root, ...names);
    const countsOf = async (id) => (await red.get('routes')).items.find((each) => each.id === id).counts;
    const totalOf = async (id) => Object.values(await countsOf(id)).reduce((sum, count) => sum + count, 0);
    const newest = async (id) => (await red.get(`operations?route=${id}&limit=1`)).items[0];
    const completes = (id, count) => until(async () => (await countsOf(id)).completed === count, id, PATIENCE);
    async function killOnceStoring(id) {
      await until(() => newest(id), 'the first row', PATIENCE);
      await red.kill();
    }

    before(async function () {
      schema = kind === 'PostgreSQL' ? await emptySchema(this) : undefined;
      root = scratchFolder();
      for (const name of ['inbox', 'json', 'moving']) fs.mkdirSync(at(name));
      const keyed = (id, properties) => route(id, 'end', { key: 'id', ...properties });
      const read = (id, to) => node(id, 'file in', { filename: 'payload.path', filenameType: 'msg', format: '', to });
      flows = tab(
        [result('end'), rawIn('/plain', 'plain'), keyed('plain', { ...CSV, deliveryId: 'header:x-id' })],
        [rawIn('/killed', 'killed'), keyed('killed', CSV), rawIn('/early', 'early'), keyed('early', CSV)],
        [folderNode('inbox', at('inbox'), 'rules'), keyed('zeros'), keyed('others')],
        [dispatch('rules', [rule('zero', 'quantity', '0'), rule('other')], [['zeros'], ['others']], CSV)],
        [httpIn('/job', 'job'), route('job', 'read'), read('read', ['rows', 'flaky']), keyed('rows', CSV)],
        [fn('flaky', FAIL_ONCE, 'end')],
        [httpIn('/named', 'named'), route('named', 'fetch'), read('fetch', 'by-name'), keyed('handed', CSV)],
        [rawIn('/mended', 'mended'), keyed('mended', CSV)],
        [
          rawIn('/held', 'held'),
          dispatch('held', [rule('slow', 'id', 'held-350'), rule('other')], [['slow'], ['quick']], CSV),
        ],
        [keyed('quick'), route('slow', 'hold', { key: 'id' }), step('hold', 'end', { wait: 'time', seconds: 3600 })],
        [folderNode('json', at('json'), 'whole'), dispatch('whole', [rule('all')], [['orders']], { timeout: 2 })],
        [keyed('orders', { each: 'orders' })],
        [folderNode('moving', at('moving'), 'deployed'), keyed('deployed', CSV)],
        [dispatch('by-name', [rule('all')], [['handed']])],
      );
      red = await NodeRed.start({ flows, env: { DISPATCH_DATABASE: schema?.location ?? '' } });
    });
    after(async () => {
      await red?.stop();
      await schema?.remove();
      if (root) fs.rmSync(root, { recursive: true });
    });

    it('stores no row of one that passes the limit, or is broken at its end', async () => {
      const { status, body } = await red.post('/plain', csvOf('many', 100_001), TEXT);
      assert.deepEqual([status, body.code, await totalOf('plain')], [413, 'too-many-rows', 0]);
      const broken = await red.post('/plain', `${csvOf('broken', 3000)}"1,2`, TEXT);
      assert.deepEqual([broken.status, broken.body.code, await totalOf('plain')], [400, 'broken-csv', 1]);
    });

    it('answers for each row, and knows a repeat, also of rows that are all alike', async () => {
      const text = `id,article\n${'same,A\n'.repeat(1001)}`;
      const send = async () => (await red.post('/plain', text, { ...TEXT, 'x-id': 'one' })).body.items;
      const [first, second] = [await send(), await send()];
      assert.equal(new Set(first.map(({ operation }) => operation)).size, 1001);
      assert.ok(first.every(({ status }) => status === 'accepted'));
      assert.deepEqual(
        second,
        first.map(({ operation }) => ({ operation, status: 'duplicate' })),
      );
    });

    it('is stored once, with its name, by an attempt that is repeated', async () => {
      const rows = kind === 'SQLite' ? 50_000 : 1100;
      fs.writeFileSync(at('list.csv'), csvOf('list', rows));
      await red.post('/job', { path: at('list.csv') });
      await completes('job', 1);
      await completes('rows', rows);
      const last = await red.get(`operations/${(await newest('rows')).id}`);
      assert.deepEqual(
        [(await newest('job')).attempts, await totalOf('rows'), last.key, last.record.properties.filename],
        [2, rows, `list-${rows - 1}`, at('list.csv')],
      );
    });

    it('is split by the route behind a dispatch that takes it whole', async () => {
      const rows = kind === 'SQLite' ? 10_001 : 1500;
      fs.writeFileSync(at('whole.csv'), csvOf('whole', rows));
      await red.post('/named', { path: at('whole.csv') });
      await completes('handed', rows);
      await completes('by-name', 1);
    });

    it('is split behind a dispatch that has parsed it, with its list inside', async () => {
      const orders = Array.from({ length: many }, (_, id) => ({ id }));
      fs.writeFileSync(at('json', 'orders.json'), JSON.stringify({ orders }));
      await completes('orders', many);
      await completes('whole', 1);
    });

    it('is reprocessed, alone or in bulk, and resent, once its setting is mended', async () => {
      const sizes = { one: many, bulk: 450, again: 450, killed: 3000 };
      const cases = {};
      for (const [name, rows] of Object.entries(sizes)) {
        await red.post('/mended', `${csvOf(name, rows)}End\n`, TEXT);
        cases[name] = await newest('mended');
      }
      const statusOf = async (name) => (await red.get(`cases/${cases[name].case}`)).status;
      const resolves = (name) => until(async () => (await statusOf(name)) === 'resolved', name, PATIENCE);
      await red.deploy(flows.map((each) => (each.id === 'mended' ? { ...each, skipRows: '-1' } : each)));
      assert.equal((await red.get(`cases/${cases.one.case}/outlook`)).cause, null);

      assert.equal((await red.api('POST', `cases/${cases.one.case}/reprocess`, {})).status, 200);
      await resolves('one');
      await completes('mended', many);
      await red.api('POST', 'cases/reprocess', { ids: [cases.bulk.case] });
      await resolves('bulk');
      await red.api('POST', `cases/${cases.again.case}/close`, {});
      await red.api('POST', `operations/${cases.again.id}/resend`, {});
      await completes('mended', many + 900);

      const asked = red.api('POST', `cases/${cases.killed.case}/reprocess`, {}).catch(() => undefined);
      await until(async () => (await statusOf('killed')) !== 'open', 'the first part', PATIENCE);
      await red.kill();
      await asked;
      await red.launch();
      await resolves('killed');
      await completes('mended', many + 3900);
    });

    it('keeps its case open, once reprocessed, until a row in its middle has ended', async () => {
      await red.post('/held', `${csvOf('held', 700)}End\n`, TEXT);
      const { case: id } = await newest('held');
      const statusOf = async () => (await red.get(`cases/${id}`)).status;
      await red.deploy(flows.map((each) => (each.id === 'held' ? { ...each, skipRows: '-1' } : each)));
      await red.api('POST', 'cases/reprocess', { ids: [id] });
      await completes('quick', 699);
      await until(async () => (await newest('slow')).status === 'waiting', 'the wait');
      assert.equal(await statusOf(), 'reprocessing');
      await red.api('POST', `operations/${(await newest('slow')).id}/release`, {});
      await until(async () => (await statusOf()) === 'resolved', 'the case');
    });

    it('is stored once although a deploy comes in the middle of it', async () => {
      fs.writeFileSync(at('moving', 'a.csv'), csvOf('moving', 5000));
      await until(() => newest('deployed'), 'the first row', PATIENCE);
      await red.deploy(flows);
      await until(() => filesIn(root, 'moving', 'done').length === 1, 'the file to be moved', PATIENCE);
      await completes('deployed', 5000);
      assert.equal(await totalOf('deployed'), 5000);
    });

    it('has all its rows or none after a crash, although nobody sends it again', async () => {
      const posts = [red.post('/killed', csvOf('killed', 8000), TEXT).catch(() => 'unanswered')];
      await sleep(100);
      posts.push(red.post('/early', csvOf('early', 100_000), TEXT).catch(() => 'unanswered'));
      await killOnceStoring('killed');
      assert.deepEqual(await Promise.all(posts), ['unanswered', 'unanswered']);
      await red.launch();
      await until(async () => (await totalOf('killed')) === 8000, 'the other rows', PATIENCE);
      assert.equal(await totalOf('early'), 0);
    });

    it('goes from a folder through a dispatch once, across a crash, and History counts its rows', async () => {
      fs.writeFileSync(at('inbox', 'Orders 1.csv'), csvOf('order', 7000));
      await killOnceStoring('zeros');
      assert.ok(filesIn(root, 'inbox').includes('Orders 1.csv'));
      await red.launch();
      await until(() => filesIn(root, 'inbox', 'done').length === 1, 'the file to be moved', PATIENCE);
      assert.deepEqual(await Promise.all(['rules', 'zeros', 'others'].map(totalOf)), [7000, 1000, 6000]);

      const [{ file }] = (await red.get('operations?search=orders 1.CSV&limit=1')).items;
      const { name, counts, unstored } = await red.get(`files/${file.id}`);
      const total = Object.values(counts).reduce((sum, count) => sum + count);
      assert.deepEqual([name, total, unstored], ['Orders 1.csv', 7000, 0]);
      const { items } = await red.get(`operations?file=${file.id}&view=records&route=zeros&limit=2`);
      assert.deepEqual(
        items.map(({ key }) => key),
        ['order-6993', 'order-6986'],
      );
      assert.deepEqual((await red.get(`operations?file=${file.id}&key=list-1`)).items, []);
    });
  });
}
