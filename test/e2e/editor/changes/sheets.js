const assert = require('node:assert/strict');
const fs = require('node:fs');
const { eventually, onTab, tab } = require('../../../support/browser/editor');
const { complaints, orders, route, shop } = require('./flows');

const TYPES = ['order', 'invoice', 'credit', 'despatch', 'catalogue'];
const ROUTES = ['North', 'South', 'East', 'West', 'Overseas', 'Archive', 'Audit'];
const ROWS = Array.from({ length: 200 }, (_, index) => {
  const [supplier, type] = [`S-${Math.floor(index / 5)}`, TYPES[index % 5]];
  return { name: `${supplier} ${type}`, output: ROUTES[index % ROUTES.length], supplier, type };
});

module.exports = (suite) => {
  const outcome = ({ page }) => page.innerText('#dispatch-sheet-outcome');

  async function importCells(editor, lines) {
    await editor.page.fill('#dispatch-sheet-cells', lines.join('\n'));
    await editor.button('Import the cells').click();
  }

  async function importFile(editor, buffer) {
    const [chooser] = await Promise.all([
      editor.page.waitForEvent('filechooser'),
      editor.button('Import a file…').click(),
    ]);
    await chooser.setFiles({ name: 'rules.csv', mimeType: 'text/csv', buffer });
  }

  it('imports 200 rules, sorts the sheet, imports it again, and every message still reaches its route', async () => {
    const editor = await suite.show([
      tab('tab'),
      ...onTab('tab', [
        { id: 'hook', type: 'http in', url: '/in', method: 'post', wires: [['suppliers']] },
        { id: 'suppliers', type: 'dispatch', each: '$[*]' },
        { id: 'end', type: 'dispatch-result' },
        ...ROUTES.map((name) => ({ ...route(name, 'end'), key: 'name' })),
      ]),
    ]);
    async function sendAll() {
      await editor.close();
      await editor.deploy();
      await eventually(async () => (await suite.red.post('/in', ROWS)).status, 202);
      const { items } = await suite.red.get('operations?limit=400');
      const reached = items.filter(({ parent }) => parent !== null).map(({ key, route }) => `${key} → ${route}`);
      assert.deepEqual(reached.sort(), ROWS.map(({ name, output }) => `${name} → ${output}`).sort());
    }

    await editor.open('suppliers');
    await editor.tab('Sheet');
    await importCells(editor, ['RULE\toutput\tsupplier\ttype', ...ROWS.map((row) => Object.values(row).join('\t'))]);
    await eventually(
      () => outcome(editor),
      /Changes: 207[^]*Rule S-39 catalogue added[^]*“Audit” will be wired to the route “Audit”/,
    );
    await sendAll();
    const ports = await editor.ports('suppliers');

    await editor.open('suppliers');
    await editor.tab('Sheet');
    const [download] = await Promise.all([
      editor.page.waitForEvent('download'),
      editor.button('Export as CSV').click(),
    ]);
    const [head, ...lines] = fs
      .readFileSync(await download.path(), 'utf8')
      .trimEnd()
      .split(/\r?\n/);
    const sorted = [head, ...lines.sort().reverse()];
    await importFile(editor, Buffer.from(sorted.join('\r\n')));
    await eventually(() => outcome(editor), 'The sheet changes nothing.');

    // Without the column of rule numbers, the rules take the order of the rows, and the ports shift.
    await importFile(editor, Buffer.from(sorted.map((line) => line.replace(/^[^,]*,/, '')).join('\r\n')));
    await editor.page.getByText('All 200 messages would go where they went').waitFor();
    await sendAll();
    const sortedPorts = await editor.ports('suppliers');
    assert.notDeepEqual(sortedPorts, ports);
    assert.deepEqual(sortedPorts.toSorted(), ports.toSorted());
  });

  it('names a bad cell, keeps transforms, replays a change before Done, and gives a new output no old wire', async () => {
    const transforms = [{ target: 'msg', name: 'topic', value: 'sales' }];
    const flows = shop({
      d: { id: 'sheet', rules: [{ ...orders, transforms }, complaints] },
      hook: { wires: [['sheet']] },
    });
    const editor = await suite.show(flows);
    await suite.red.post('/in', { type: 'complaint' });
    await editor.open('sheet');
    await editor.tab('Sheet');
    await importCells(editor, ['Rule;Output;type;total', 'orders;orders;order;>= lots']);
    await eventually(() => outcome(editor), /row 2.*total/i);

    const changed = 'Rule;Output;type\ncomplaints;Rückfrage;complaint\norders;orders;order';
    await importFile(editor, Buffer.from(changed, 'latin1'));
    await eventually(() => outcome(editor), /not UTF-8 text. Choose another "Character set of the file"/);
    await editor.page.getByLabel('Character set of the file').selectOption('windows-1252');
    await importFile(editor, Buffer.from(changed, 'latin1'));
    await editor.page.getByText('Desk → a case').waitFor();
    assert.match(await outcome(editor), /now sends to “Rückfrage” instead of “complaints”/);
    assert.match(await editor.page.innerText('#dispatch-wiring'), /removes the wires of these outputs: complaints/);
    assert.ok((await editor.page.locator('#dispatch-sheet-outcome > ul').boundingBox()).height > 30);
    await editor.button('Undo import').click();
    assert.equal(await editor.page.innerText('#dispatch-wiring'), '');

    await importCells(editor, [changed]);
    await eventually(() => outcome(editor), /Imported/);
    await editor.close();
    assert.deepEqual(await editor.ports('sheet'), [['Rückfrage'], ['orders', 'ERP']]);
    assert.deepEqual((await editor.saved('sheet')).rules[1], { ...orders, transforms });
  });
};
