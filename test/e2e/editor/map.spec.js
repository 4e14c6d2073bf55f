const assert = require('node:assert/strict');
const { editorSuite, eventually, onTab, tab } = require('../../support/browser/editor');
const { startTarget } = require('../../support/servers/target');
const { button, openSidebar } = require('../views/visitor');

const order = {
  id: 4711,
  created_at: '2026-03-31T23:30:00Z',
  gateway: 'klarna',
  customer: { name: '<img src=x onerror=alert(1)>' },
  line_items: [
    { sku: 'A', price: '1.50' },
    { sku: 'B', price: '2.0051' },
  ],
};

describe('the editor: the map', () => {
  const suite = editorSuite({ onePage: true });
  let erp;
  before(async () => (erp = await startTarget()));
  after(() => erp.close());

  const shop = (route, map, { call, connection } = {}) => [
    tab('tab'),
    ...onTab('tab', [
      { id: 'in', type: 'http in', url: '/orders', method: 'post', wires: [[route]] },
      { id: route, type: 'dispatch-route', key: 'id', wires: [['map']] },
      { id: 'map', type: 'dispatch-map', wires: [['book']], ...map },
      { id: 'book', type: 'dispatch-call', connection: 'erp', path: '/orders', wires: [[]], ...call },
    ]),
    ...(connection === null
      ? []
      : [{ id: 'erp', type: 'dispatch-connection', name: 'ERP', url: erp.url, ...connection }]),
  ];
  const resultText = ({ page }) => page.locator('#dispatch-map-output').textContent();
  const result = async (editor) => JSON.parse(await resultText(editor));
  const row = ({ page }, index) => page.locator('.dispatch-map-row').nth(index);
  const pick = ({ page }, field) =>
    page.locator('#dispatch-map-outline').getByRole('button', { name: field, exact: true }).click();

  it('builds a map from a stored record and a sample of the target, and live traffic gets what it showed', async () => {
    const editor = await suite.show(shop('Orders', {}));
    const { page } = editor;
    assert.deepEqual(await editor.marker('map'), ['The map has no fields.']);
    await eventually(async () => (await suite.red.post('/orders', order)).status, 202);
    await suite.red.api('POST', 'tables/payment/entries', { entries: [{ key: 'klarna', value: 'KL' }] });
    await editor.open('map');
    await page.locator('#dispatch-map-outline').getByText('klarna').waitFor();

    await editor.button('From a sample').click();
    const sample = { createdAt: '31.01.2026', payment: 'PP', internal: 'x', lines: [{ sku: 'X', price: '9.90' }] };
    await page.getByLabel('Sample of the target').fill(JSON.stringify(sample));
    await editor.button('Propose fields').click();
    await page.getByText('Proposed: 5. With a source: 3.').waitFor();
    await row(editor, 1).getByText('The field needs a source').waitFor();
    await row(editor, 1).getByLabel('Field', { exact: true }).click();
    await pick(editor, 'gateway');
    await editor.button('Remove those without a source').click();
    await pick(editor, 'customer.name');

    await editor.button('Type, table and more', row(editor, 1)).click();
    await row(editor, 1).getByLabel('Table', { exact: true }).pressSequentially('pay');
    await row(editor, 1).getByText('The table “pay” has no entry for “klarna”.').waitFor();
    await page.keyboard.type('ment');
    await row(editor, 0).getByText('Date DD.MM.YYYY').click();
    await row(editor, 0).getByLabel('Pattern').fill('DD.MM.YYYY Europe/Berlin');
    const expected = {
      createdAt: '01.04.2026',
      payment: 'KL',
      lines: [
        { sku: 'A', price: '1.50' },
        { sku: 'B', price: '2.01' },
      ],
      name: order.customer.name,
    };
    await eventually(() => result(editor), expected);
    await page.locator('#dispatch-map-verdict').getByText('Complete').waitFor();
    await editor.close();

    assert.doesNotMatch(JSON.stringify(await editor.saved('map')), /klarna/);
    await eventually(
      async () => (await suite.red.get('draft')).changes[0]?.text,
      /Field added: createdAt ← created_at/,
    );
    await editor.deploy();
    await eventually(async () => (await suite.red.post('/orders', { ...order, id: 4712 })).status, 202);
    await eventually(() => erp.calls.map(({ body }) => body), [expected]);
  });

  it('follows a pasted record into XML, reorders by keyboard, and keeps the record if asked', async () => {
    const editor = await suite.show(shop('Pasted', { format: 'xml' }));
    const { page } = editor;
    await editor.open('map');
    await page.getByLabel('Source record').fill('{"sku": ');
    await eventually(() => resultText(editor), /JSON.*line 1/);
    await page.getByLabel('Source record').fill('sku;price\nA;1,5\nB;2');
    await page.getByLabel('Keep this record in the flow').check();
    await editor.button('Fields').click();
    await pick(editor, '$[*].sku');
    await pick(editor, '$[*].price');
    await editor.button('Move: drag, or use the arrow keys', row(editor, 1)).press('ArrowUp');
    await eventually(
      () => resultText(editor),
      /<Record>\n {2}<rows>\n {4}<price>1,5<\/price>\n {4}<sku>A<\/sku>\n {2}<\/rows>\n {2}<rows>/,
    );
    await editor.close();
    assert.match((await editor.saved('map')).sample, /^sku;price/);
    assert.deepEqual(await editor.marker('map'), []);
  });

  it('leaves the fields of a map that was written by hand as they are', async () => {
    const fields = [
      { to: 'a', value: 5, as: 'number', pattern: 0 },
      { to: 'b', value: null },
      { to: 'c', from: 'c', optional: false },
    ];
    const editor = await suite.show(shop('Written', { fields }));
    await editor.open('map');
    await editor.close();
    assert.deepEqual((await editor.saved('map')).fields, fields);
  });

  async function restore(editor, snapshot, asks = false) {
    const sidebar = await openSidebar(editor.page);
    const tray = editor.page.locator('.dispatch-tray');
    await button(sidebar, 'Snapshots').click();
    await button(sidebar, `Snapshot #${snapshot}`).click();
    await button(tray, 'Restore as draft').click();
    await tray.locator('.notice').first().waitFor();
    const said = (await tray.locator('.notice').allTextContents()).join();
    if (asks) await button(tray, 'Restore the rest').click();
    await button(tray, 'Review draft').waitFor();
    await editor.button('Done').click();
    await editor.page.locator('.red-ui-tray').waitFor({ state: 'detached' });
    return said;
  }

  it('restores a map, a call and a connection, with the secrets that are there now', async () => {
    const headers = (key, tenant) => [
      { name: 'x-api-key', value: key },
      { name: 'x-tenant', value: tenant },
    ];
    const active = async () => (await suite.red.get('snapshots')).items.find((each) => each.active).id;
    const fields = [{ to: 'a', from: 'id' }];
    const editor = await suite.show(
      shop('Restored', { fields }, { call: { expect: [404] }, connection: { headers: headers('old-key', 'north') } }),
    );
    await eventually(async () => JSON.stringify(await suite.red.get(`snapshots/${await active()}`)), /north/);
    const snapshot = await active();
    await suite.show(
      shop('Restored', { fields: [{ to: 'b', from: 'id' }] }, { connection: { headers: headers('new-key', 'south') } }),
    );
    await restore(editor, snapshot);
    assert.deepEqual((await editor.saved('map')).fields, fields);
    assert.equal((await editor.saved('book')).wires.length, 2);
    assert.deepEqual((await editor.saved('erp')).headers, headers('new-key', 'north'));

    await suite.show(shop('Restored', { fields }, { call: { connection: '' }, connection: null }));
    assert.match(await restore(editor, snapshot, true), /Connection ERP has \*{8} where a secret was/);
    assert.deepEqual(await editor.page.evaluate(() => RED.nodes.node('erp').users.map(({ id }) => id)), ['book']);
    assert.equal((await editor.saved('erp')).z || undefined, undefined);
    await editor.act('undo');
    assert.deepEqual([await editor.saved('erp'), (await editor.saved('book')).connection], [undefined, '']);
  });
});
