// The guides that build a flow on an empty canvas.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { eventually } = require('../../support/browser/editor');

async function identifyById(reader) {
  await reader.set({ 'Business key': 'id' });
  await reader.unfold('Intake');
  await reader.set({ 'Delivery id': 'id' });
}

async function takeRawPosts(reader, URL) {
  await reader.set({ Method: 'POST', URL });
  await reader.field('Do not parse request body').check();
}

async function orders(reader) {
  const { editor, page, red, tray, detail } = reader;
  await reader.newTab();
  const [webhook, dispatch] = await reader.row(['http in', 'dispatch']);
  await reader.edit(webhook, () => takeRawPosts(reader, '/inbox'));
  await reader.edit(dispatch, async () => {
    await reader.press('Add rule', tray);
    await page.keyboard.type(reader.value('My orders'));
    await reader.set({ Field: 'type', Value: 'order' });
    await reader.press('New target route', tray);
    await reader.field('Test message').fill(reader.blocks.shift());
    await reader.press('Test', tray);
    await eventually(() => editor.marks(), ['Selected']);
  });
  const route = (await editor.flows()).find(({ type, name }) => type === 'dispatch-route' && name === 'My orders');
  await reader.edit(route.id, () => identifyById(reader));
  await reader.edit(route.wires[0][0], async () => {
    await reader.set({ Name: 'Create order' });
    await reader.connect('the ERP', 'http://127.0.0.1:1880/erp');
    await reader.set({ Path: '/orders' });
  });
  await reader.deploy('My orders');
  await reader.picture('orders');

  const [first] = reader.blocks[0].split('\n');
  assert.equal((await reader.run()).split(reader.value('"status":"accepted"')).length, 4);
  await reader.openConsole();
  await reader.press('History');
  await page.getByRole('searchbox').fill(reader.value('1001'));
  await page.getByText('Exact matches for').waitFor();
  await reader.sees('1001', reader.label('Completed'));
  await reader.press('Clarification');
  await reader.openRow('1003');
  await detail.getByText('Customer nobody is unknown').first().waitFor();
  await reader.press('Edit and reprocess');
  await page.getByRole('textbox', { name: 'Customer', exact: true }).fill(reader.value('C-200'));
  await reader.press('Reprocess with changes');
  await reader.closePanel();
  await reader.openRow('1099');
  await detail.getByText('Has “the ERP” received it?').waitFor();
  await reader.press('It arrived');
  await reader.confirm('It arrived');
  await reader.closePanel();
  const { id } = (await red.get('cases')).items.find(({ key }) => key === '1003');
  const { record, edited } = await red.get(`cases/${id}`);
  assert.deepEqual([record.payload.customer, edited.payload.customer], ['nobody', 'C-200']);

  await reader.run(first);
  await reader.press('History');
  await reader.sees('1001', reader.label('Skipped'));
  await reader.run(first.replace('C-100', 'C-200'));
  await reader.sees('1001', 'In Clarification');
}

async function waits(reader) {
  const { detail, tray } = reader;
  await reader.newTab();
  const types = ['route', 'call', 'step', 'step', 'call'].map((type) => `dispatch-${type}`);
  const [webhook, route, create, sent, approval, confirm] = await reader.row(['http in', ...types]);
  await reader.edit(webhook, () => takeRawPosts(reader, '/big-orders'));
  await reader.edit(route, async () => {
    await reader.set({ Name: 'Big orders' });
    await identifyById(reader);
  });
  await reader.edit(create, async () => {
    await reader.set({ Name: 'Create order', Path: '/orders' });
    await reader.connect('My sales ERP', 'http://127.0.0.1:1880/sales-erp');
  });
  await reader.edit(sent, () => reader.set({ Name: 'Order sent', 'Wait for': 'A signal', Signal: 'booked' }));
  const [callback, signal] = await reader.row(['http in', 'dispatch-signal'], 220);
  await reader.edit(callback, () => takeRawPosts(reader, '/booked'));
  await reader.edit(signal, () => reader.set({ Signal: 'booked', Value: 'order' }));
  await reader.edit(approval, async () => {
    await reader.set({ Name: 'Approval', 'Wait for': 'Approval' });
    await reader.press('Add field', tray);
    await reader.set({ Label: 'Amount', Field: 'total' });
  });
  const Path = '/confirmations?document={{msg:signal.document}}';
  await reader.edit(confirm, () => reader.set({ Name: 'Confirm order', Connection: 'My sales ERP', Path }));
  await reader.deploy('Big orders');
  await reader.picture('waits');

  const [order] = reader.blocks;
  await reader.run();
  await reader.openConsole();
  await reader.press('History');
  await reader.sees('7001', reader.label('Waiting'));
  assert.ok((await reader.run()).includes(reader.value('"released":1')));
  await reader.press('Clarification');
  await reader.openRow('7001');
  await detail.getByText('Amount').first().waitFor();
  await reader.press('Approve');
  await reader.closePanel('Approved');
  await reader.press('History');
  await reader.sees('7001', reader.label('Completed'));
  const [{ id }] = (await reader.red.get('operations?key=7001')).items;
  assert.match(JSON.stringify(await reader.red.get(`operations/${id}`)), /confirmations\?document=SO-88/);
  await reader.run(order);
  await reader.sees('7001', reader.label('Skipped'));
}

async function sync(reader) {
  const { page } = reader;
  await reader.newTab();
  const types = ['trigger', 'call', 'route', 'call'].map((type) => `dispatch-${type}`);
  const [trigger, read, route, write] = await reader.row(types);
  await reader.edit(trigger, () =>
    reader.set({
      Schedule: '*/15 * * * *',
      'Change filter': 'changedAt',
      'Run type': 'Incremental: changes since the last run',
    }),
  );
  await reader.edit(read, async () => {
    await reader.set({ Name: 'Read CRM' });
    await reader.connect('My CRM', 'http://127.0.0.1:1880/crm');
    const Path = '/customers?since={{msg:run.since}}&after={{msg:run.page}}';
    await reader.set({ Method: 'GET', Path, 'Next page': 'next' });
  });
  await reader.edit(route, async () => {
    await reader.set({ Name: 'Contacts', 'Business key': 'number' });
    await reader.unfold('Intake');
    await reader.set({ 'Each of': 'customers' });
  });
  await reader.edit(write, async () => {
    await reader.set({ Name: 'Save contact' });
    await reader.connect('My mailing tool', 'http://127.0.0.1:1880/mailing');
    await reader.set({ Method: 'PUT', Path: '/contacts/{{number}}' });
  });
  await reader.deploy('Contacts');
  await reader.picture('sync');

  await reader.openConsole();
  await reader.press('Execution');
  const card = page.getByRole('region', { name: reader.value('Contacts'), exact: true });
  const says = (part, text) => eventually(async () => (await part.innerText()).replace(/\s+/g, ' '), new RegExp(text));
  async function runFully(outcome) {
    await reader.press('Start run', card);
    await page.getByRole('radio', { name: new RegExp(`^${reader.label('Full')}`) }).check();
    await reader.confirm('Start run');
    await says(page.getByRole('dialog'), outcome);
    await reader.confirm('Done');
  }
  // The schedule may have come due first.
  await runFully('24 (completed|unchanged) .*1 .*in Clarification');
  await says(card, reader.label('Not in step'));
  await reader.picture('sync-card', card);
  await runFully('24 unchanged');
}

async function files(reader) {
  await reader.run();
  await reader.newTab();
  const [folder, route, call] = await reader.row(['dispatch-folder', 'dispatch-route', 'dispatch-call']);
  await reader.edit(folder, () => reader.set({ Name: 'Order inbox', Folder: '/tmp/order-inbox', Files: '*.csv' }));
  await reader.edit(route, async () => {
    await reader.set({ Name: 'Partner orders', 'Business key': 'id' });
    await reader.unfold('Intake');
    await reader.set({ Format: 'CSV, as a list of records', 'Each of': '$', 'Delivery id': 'id' });
  });
  await reader.edit(call, async () => {
    await reader.set({ Name: 'Book order', Path: '/orders' });
    await reader.connect('Order ERP', 'http://127.0.0.1:1880/erp');
  });
  await reader.deploy('Partner orders');
  await reader.picture('files');

  await reader.run();
  await reader.openConsole();
  await reader.press('History');
  for (const key of ['3001', '3005']) await reader.sees(key, 'Completed');
  await reader.sees('3003', reader.label('In Clarification'));
  await eventually(() => fs.existsSync(reader.here('/tmp/order-inbox/done/orders.csv')), true);
  await reader.press('Clarification');
  await reader.openRow('3003');
  await reader.press('Edit and reprocess');
  await reader.page.getByRole('textbox', { name: 'Customer', exact: true }).fill(reader.value('C-200'));
  await reader.press('Reprocess with changes');
  await reader.closePanel();

  await reader.run();
  await reader.press('History');
  await reader.sees('3001', reader.label('Skipped'));
  await reader.sees('3003', 'Skipped');
  await reader.sees('3005', reader.label('In Clarification'));
  const [held] = (await reader.red.get('cases?status=open')).items;
  assert.match(JSON.stringify(held), /A different record has come under the delivery id/);
}

module.exports = { files, orders, sync, waits };
