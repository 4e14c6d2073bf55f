const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { example } = require('../support/flows/examples');
const { branch, delay, dispatch, fn, httpIn, node, result, route, rule, tab } = require('../support/flows/flows');
const { csvOf, filesIn, folderNode } = require('../support/flows/folder-flows');
const { NodeRed, scratchFolder } = require('../support/node-red/node-red');
const { startTarget } = require('../support/servers/target');
const { until } = require('../support/wait');

const CSV = { format: 'csv', each: '$', key: 'id' };
const LATER = 'Promise.resolve().then(() => new Promise((go) => setTimeout(go, 300))).then(() => node.send(msg));';

// A file must rest for some seconds, so all the flows work side by side, each on a folder of its own.
describe('The drop folder node', () => {
  let red, root, target;
  const at = (...names) => path.join(root, ...names);
  const drop = (folder, name, text) => {
    fs.mkdirSync(at(folder), { recursive: true });
    fs.writeFileSync(at(folder, name), text);
  };
  const moved = (folder, to, count = 1) => until(() => filesIn(root, folder, to).length >= count, `${folder}/${to}`);
  const rowsOf = async (id) => (await red.get(`operations?route=${id}&limit=500`)).items.reverse();
  const alert = (topic, folder) =>
    until(() => target.calls.find(({ body }) => body.topic === topic && body.path === at(folder))?.body, topic);
  async function reasonIn(folder, name) {
    await until(() => filesIn(root, folder, 'refused').includes(name), `${name} to be refused`);
    return fs.readFileSync(at(folder, 'refused', `${name}.reason.txt`), 'utf8');
  }

  before(async () => {
    [root, target] = [scratchFolder(), await startTarget()];
    const inbox = (id, to) => folderNode(`${id}-inbox`, id, to);
    for (const folder of ['plain', 'rows', 'slow', 'dropped', 'failing', 'unwired', 'late'])
      drop(folder, 'a.csv', csvOf('a', 2));
    drop('plain', 'broken.csv', 'id,article\n"1,2\n');
    drop('plain', 'large.csv', csvOf('large', 5000));
    for (const name of ['a', 'b', 'c']) drop('runs', `${name}.csv`, csvOf(name, 2));
    const flows = tab(
      [inbox('plain', 'plain'), route('plain', 'end', CSV), result('end')],
      [inbox('rows', 'text'), fn('text', 'msg.payload = String(msg.payload); return msg;', 'csv')],
      [node('csv', 'csv', { hdrin: true, multi: 'one', sep: ',', temp: '', to: 'rules' })],
      [dispatch('rules', [rule('all')], [['rows']]), route('rows', 'end', { key: 'id' })],
      [inbox('slow', 'wait'), delay('wait', 500, 'later'), fn('later', LATER, 'slow'), route('slow', 'end', CSV)],
      [inbox('dropped', 'sieve'), branch('sieve', 'filename', [['other.csv', 'plain']])],
      [inbox('failing', 'check'), fn('check', 'throw new Error("No such partner")', 'plain')],
      [inbox('late', 'late'), route('late', 'end', CSV)],
      [inbox('unwired', []), inbox('missing', 'found'), route('found', 'end', CSV)],
      [
        inbox('runs', 'trigger'),
        node('trigger', 'dispatch-trigger', { vanished: 'ignore', shrinkLimit: 100, to: 'runs' }),
      ],
      [route('runs', 'end', { format: 'csv', key: 'id' })],
      [
        httpIn('/watch', ['names', 'answer']),
        node('answer', 'http response'),
        fn('names', 'return [msg.payload.map((filename) => ({ filename }))];', 'watch'),
      ],
      [node('watch', 'dispatch-trigger', { vanished: 'ignore', shrinkLimit: 100, to: 'read' })],
      [node('read', 'file in', { filename: 'filename', filenameType: 'msg', format: '', to: 'watched' })],
      [route('watched', 'end', { format: 'csv', key: 'id' })],
      [node('alerts', 'dispatch-clarification', { wires: [['flat'], []] })],
      [fn('flat', 'return { payload: { ...msg.payload, topic: msg.topic } };', 'tell')],
      [node('tell', 'http request', { method: 'POST', url: target.url })],
    );
    red = await NodeRed.start({
      flows: [...flows, ...example('Drop folder')],
      settings: { fileWorkingDirectory: root, dispatch: { maxMessageBytes: 20_000 } },
    });
    await red.admin('POST', 'inject/drop-press', {});
  });
  after(async () => {
    await red?.stop();
    target.close();
    fs.rmSync(root, { recursive: true });
  });

  it('raises an alert for a file that is written to after it was taken', async () => {
    await moved('late', 'done');
    fs.appendFileSync(at('late', 'done', 'a.csv'), 'a-2,A2,2\n');
    assert.match(await reasonIn('late', 'a.csv'), /up to line 3 are stored/);
    await until(() => target.calls.some(({ body }) => body.path === at('late') && body.file === 'a.csv'), 'the alert');
    assert.equal((await rowsOf('late')).length, 2);
  });

  it('announces a missing folder, and that it is back', async () => {
    const { code, routeName } = await alert('folder-failed', 'missing');
    assert.deepEqual([code, routeName], ['folder-missing', 'found']);
    drop('missing', 'a.csv', csvOf('a', 1));
    await alert('folder-recovered', 'missing');
  });

  it('stores each row with its file’s name, and then moves the file', async () => {
    await moved('plain', 'done');
    const rows = (await rowsOf('plain')).filter(({ key }) => key);
    const details = await Promise.all(rows.map(({ id }) => red.get(`operations/${id}`)));
    assert.deepEqual(
      details.map(({ key, record }) => `${key} ${record.properties.filename}`),
      ['a-0 a.csv', 'a-1 a.csv'],
    );
  });

  it('refuses a file that is unreadable, too large, dropped or fails, and says why', async () => {
    assert.match(await reasonIn('plain', 'broken.csv'), /No record could be read/);
    assert.match(await reasonIn('plain', 'large.csv'), /20000 bytes/);
    assert.match(await reasonIn('dropped', 'a.csv'), /reached no dispatch or route. “sieve” has not/);
    assert.match(await reasonIn('failing', 'a.csv'), /failed at “check”.*No such partner/);
    assert.equal((await alert('file-refused', 'failing')).file, 'a.csv');
  });

  it('leaves files where they are while it is not wired', async () => {
    assert.equal((await alert('folder-failed', 'unwired')).code, 'folder-reaches-no-route');
    assert.deepEqual(filesIn(root, 'unwired'), ['a.csv']);
  });

  it('waits for nodes that take their time', async () => {
    await moved('slow', 'done');
    assert.equal((await rowsOf('slow')).length, 2);
  });

  it('takes the same file for a duplicate, also in parts and behind a dispatch', async () => {
    await moved('rows', 'done');
    for (const folder of ['plain', 'rows']) drop(folder, 'a.csv', csvOf('a', 2));
    await Promise.all([moved('plain', 'done', 2), moved('rows', 'done', 2)]);
    const reasons = async (id) => (await rowsOf(id)).filter(({ key }) => key).map(({ reason }) => reason);
    for (const id of ['plain', 'rules']) assert.deepEqual(await reasons(id), [null, null, 'duplicate', 'duplicate']);
    assert.equal((await rowsOf('rows')).length, 2);
  });

  it('gives each of several files a run of its own, whose rows keep its name', async () => {
    await moved('runs', 'done', 3);
    const files = ['a', 'b', 'c'].map((name) => at('runs', 'done', `${name}.csv`));
    await red.post('/watch', files);
    for (const id of ['runs', 'watched']) {
      await until(async () => (await rowsOf(id)).length === 6);
      const details = await Promise.all((await rowsOf(id)).map((row) => red.get(`operations/${row.id}`)));
      assert.deepEqual(
        details.map(({ key, record }) => `${key} ${path.basename(record.properties.filename)}`),
        ['a-0 a.csv', 'a-1 a.csv', 'b-0 b.csv', 'b-1 b.csv', 'c-0 c.csv', 'c-1 c.csv'],
      );
      assert.equal(new Set(details.map(({ run }) => run)).size, 3);
    }
  });

  it('books two orders of its example, and hands the third to a clerk', async () => {
    await moved('order-inbox', 'done');
    const rows = async () => (await rowsOf('drop-orders')).map(({ key, status }) => `${key} ${status}`).join();
    await until(async () => (await rows()) === '3001 completed,3003 clarification,3005 completed', 'its rows to end');
  });
});
