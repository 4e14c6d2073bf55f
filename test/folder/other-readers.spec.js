const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { workbook } = require('../document/formats/files');
const { dispatch, fn, node, rawIn, result, route, rule, signal, step, tab } = require('../support/flows/flows');
const { filesIn, folderNode } = require('../support/flows/folder-flows');
const { NodeRed, scratchFolder } = require('../support/node-red/node-red');
const { until } = require('../support/wait');

const BYTES = { 'content-type': 'application/octet-stream' };
const TEXT = { 'content-type': 'text/csv' };
const SKIPPED = { format: 'csv', each: '$', noMatch: 'skip' };
const ANSWER = 'msg.payload = { rows: msg.payload.length, to: msg.dispatch?.to }; return msg;';

describe('A file, on its other ways,', () => {
  let red, root;
  const drop = (folder, name, content) => fs.writeFileSync(path.join(root, folder, name), content);
  const moved = (folder, count) => until(() => filesIn(root, folder, 'done').length === count, `${folder}/done`);
  const listed = async (id) => (await red.get(`operations?route=${id}&limit=50`)).items;
  const erase = async (search, dryRun = true) => (await red.api('POST', 'erase', { search, dryRun })).body;
  const sheet = workbook([
    ['id', 'email'],
    ['A-1', 'ann@example.org'],
    ['A-2', 'bob@example.org'],
  ]);

  before(async () => {
    root = scratchFolder();
    for (const folder of ['paid', 'stock', 'names']) fs.mkdirSync(path.join(root, folder));
    const inMode = (mode) => [
      rawIn(`/${mode}`, mode),
      dispatch(mode, [rule('all')], [['count']], { mode, format: 'xlsx' }),
    ];
    const flows = tab(
      [
        result('end'),
        fn('count', ANSWER, 'answer'),
        node('answer', 'http response'),
        ...inMode('forward'),
        ...inMode('lookup'),
      ],
      [folderNode('paid-in', 'paid', 'paid'), signal('paid', [], { value: 'id', each: '$', format: 'xlsx' })],
      [rawIn('/orders', 'orders'), route('orders', 'wait', { key: 'id' })],
      [step('wait', 'end', { wait: 'signal', signal: 'paid', value: 'id' })],
      [folderNode('stock-in', 'stock', 'trigger'), route('stock', 'end', { format: 'csv', key: 'id' })],
      [node('trigger', 'dispatch-trigger', { vanished: 'ignore', ignoreFields: 'changed', to: 'stock' })],
      [rawIn('/sheets', 'sheets'), route('sheets', 'end', { format: 'xlsx', each: '$', sheet: 'Other' })],
      [folderNode('names-in', 'names', 'names'), route('names', 'end', { format: 'csv', each: '$' })],
      [
        rawIn('/rows', 'rows'),
        dispatch('rows', [rule('none', 'id', '-')], [['end']], {
          ...SKIPPED,
          searchFields: [{ name: 'E-mail', field: 'email' }],
        }),
      ],
    );
    red = await NodeRed.start({ flows, settings: { fileWorkingDirectory: root } });
  });
  after(async () => {
    await red?.stop();
    if (root) fs.rmSync(root, { recursive: true });
  });

  it('is looked up or forwarded as a workbook', async () => {
    assert.deepEqual((await red.post('/lookup', sheet, BYTES)).body, { rows: 2, to: 'all' });
    assert.deepEqual((await red.post('/forward', sheet, BYTES)).body, { rows: sheet.length });
  });

  it('gives a signal for each row, from a folder', async () => {
    await red.post('/orders', { id: 'A-2' });
    drop('paid', 'a.xlsx', sheet);
    await moved('paid', 1);
    await until(async () => (await listed('orders'))[0].status === 'completed', 'the order to go on');
  });

  it('is not sent again by a run for an ignored heading in another letter case', async () => {
    drop('stock', '1.csv', 'ID,Count,CHANGED\nA,1,2026-01-01\nB,1,2026-01-01\n');
    drop('stock', '2.csv', 'ID,Count,CHANGED\nA,1,2026-01-02\nB,2,2026-01-02\n');
    await moved('stock', 2);
    const sent = (await listed('stock')).filter(({ reason }) => reason !== 'unchanged');
    assert.deepEqual(sent.map(({ key }) => key).sort(), ['A', 'B', 'B']);
  });

  it('is refused if it is a row that was appended by name, but not if it is a header alone', async () => {
    drop('names', 'a.csv', 'name,city\nAnn,Ulm\n');
    drop('names', 'b.csv', 'name,city\nCy,Rom\n');
    await moved('names', 2);
    drop('names', 'a.csv', 'Bob,Bonn\n');
    drop('names', 'b.csv', 'name,city\n');
    await moved('names', 3);
    assert.match(fs.readFileSync(path.join(root, 'names/refused/a.csv.reason.txt'), 'utf8'), /may be the rest/);
  });

  it('is erased by a value in a workbook that has become a case, and named if that cannot be opened', async () => {
    await red.post('/sheets', sheet, BYTES);
    const [item] = await listed('sheets');
    await red.api('POST', `cases/${item.case}/close`, {});
    assert.equal((await erase('nobody@example.org')).operations, 0);
    assert.equal((await erase('ann@example.org', false)).operations, 1);
    await red.post('/sheets', sheet.subarray(0, -40), BYTES);
    const [broken, ...others] = await listed('sheets');
    assert.deepEqual(
      [(await erase('ann@example.org')).doubtful.map(({ operation }) => operation), others],
      [[broken.id], []],
    );
    await red.api('POST', `cases/${broken.case}/close`, {});
    await erase(`#${broken.id}`, false);
  });

  it('is waited for by an erasure while it is being stored', async () => {
    const rows = Array.from({ length: 20_000 }, (_, index) => `row-${index},x`);
    const storing = red.post('/rows', ['id,email', ...rows, 'last,ann@example.org'].join('\n'), TEXT);
    await until(async () => (await listed('rows')).length > 0, 'the first row', 120_000);
    const { operations, left } = await erase('ann@example.org', false);
    await storing;
    assert.deepEqual([operations, left, (await erase('ann@example.org')).operations], [1, 0, 0]);
  });
});
