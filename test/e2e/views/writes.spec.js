const assert = require('node:assert/strict');
const { fn, node, rawIn, route } = require('../../support/flows/flows');
const { startTarget } = require('../../support/servers/target');
const { Shop } = require('./shop');
const { button, dialog, row, useBrowser } = require('./visitor');

describe('Recorded writes at the clerk’s screens', () => {
  const visit = useBrowser();
  let shop, erp;
  const callsOf = (key) => erp.calls.filter(({ body }) => body.id === key);
  const pathsOf = (key) => callsOf(key).map(({ url }) => url);

  /** It drops the first connection of an order that is `cutOff`, and refuses a payment above 1,000. */
  function answer({ id, cutOff, total }, { url }) {
    if (id === 'garbled' && url === '/orders')
      return { status: 201, headers: { 'content-type': 'application/json' }, body: '{"id":' };
    if (cutOff && callsOf(id).length === 1) throw new Error('Cut off');
    if (url !== '/orders' && total > 1000) return { status: 422, body: 'Above the credit limit' };
    return { status: 201, headers: { 'content-type': 'application/json' }, body: { id: `E-${id}` } };
  }

  before(async () => {
    erp = await startTarget(answer);
    const write = (id, name, path, to) => node(id, 'dispatch-call', { name, connection: 'books', path, to });
    const flows = [
      { id: 'books', type: 'dispatch-connection', name: 'the ERP', url: erp.url },
      rawIn('/sales', 'Sales'),
      route('Sales', 'create', { key: 'id' }),
      rawIn('/lines', 'Lines'),
      route('Lines', 'parts', { key: 'id' }),
      fn('parts', 'return [msg.payload.lines.map((payload) => ({ payload }))];', 'line'),
      write('line', 'Add line', '/lines'),
      write('create', 'Create order', '/orders', 'pay'),
      write('pay', 'Book payment', '/payments/{{msg:reply.id}}'),
    ];
    shop = await Shop.open({ flows });
  });
  after(async () => {
    await shop?.close();
    erp.close();
  });

  const open = (search) => visit(`${shop.red.url}/dispatch/?${search}`);
  async function stuck(id, fields, path = '/sales') {
    await shop.red.post(path, { id, ...fields });
    return shop.caseOf(id, 'open');
  }
  const openCase = (item) => open(`view=clarification&case=${item.id}`);
  async function choose(page, label) {
    await button(page, label).click();
    await button(dialog(page, label), label).click();
  }
  const goneThrough = (page) => page.getByText('The record has gone through').waitFor();

  it('ask whether an order has arrived, and go on with the reply that the clerk gives', async () => {
    const page = await openCase(await stuck('4711', { cutOff: true }));
    await page
      .getByText(/“Create order” for 4711 was sent at \d+:\d\d, and no answer came. Has “the ERP” received it\?/)
      .waitFor();
    await page.locator('.cause-box').getByText('What was sent').click();
    await page.locator('.cause-box').getByText(`POST ${erp.url}/orders`).waitFor();
    await button(page, 'It arrived').click();
    await page.getByLabel('The reply that was lost').fill('{"id": "typed"}');
    await button(dialog(page, 'It arrived'), 'It arrived').click();
    await goneThrough(page);
    assert.deepEqual(pathsOf('4711'), ['/orders', '/payments/typed']);

    const history = await open('q=4711');
    await row(history, '4711').click();
    const timeline = history.getByRole('list', { name: 'What happened' });
    await timeline.getByText('Arrival confirmed').waitFor();
    await timeline
      .getByRole('listitem')
      .filter({ hasText: /^Create order.*Not sent again/ })
      .waitFor();
    await timeline.getByText('What was sent').last().click();
    await timeline.getByText(`POST ${erp.url}/payments/typed`).waitFor();
    await history.getByRole('list', { name: 'Sent so far' }).getByText('A person has said that it arrived').waitFor();
  });

  it('ask the same after an answer that cannot be read', async () => {
    const page = await openCase(await stuck('garbled'));
    await page.getByText(/and the answer does not say whether it was booked. Has “the ERP” received it\?/).waitFor();
    await page.getByRole('list', { name: 'Sent so far' }).getByText('Unclear answer').waitFor();
    await button(page, 'It arrived').click();
    await page.getByLabel('The reply that was lost').fill('{"id": "seen"}');
    await button(dialog(page, 'It arrived'), 'It arrived').click();
    await goneThrough(page);
    assert.deepEqual(pathsOf('garbled'), ['/orders', '/payments/seen']);
  });

  it('send it again', async () => {
    const page = await openCase(await stuck('lost', { cutOff: true }));
    await choose(page, 'Send it again');
    await goneThrough(page);
    assert.deepEqual(pathsOf('lost'), ['/orders', '/orders', '/payments/E-lost']);
  });

  it('show what an edit would change in an order that has arrived, and keep the old one', async () => {
    const { id } = await stuck('edited', { total: 24_000 });
    await shop.red.api('POST', `cases/${id}/reprocess`, { payload: { id: 'edited', total: 240 } });
    const page = await openCase(await shop.caseOf('edited', 'open'));
    await page.getByText('so the ERP has the old version').waitFor();
    const changes = await page.locator('.cause-box :is(del, ins)').allTextContents();
    assert.deepEqual(changes, ['24000', '240']);
    await choose(page, 'Keep the old version');
    await goneThrough(page);
    await page.getByText('Left as it was sent').waitFor();
    assert.deepEqual(pathsOf('edited'), ['/orders', '/payments/E-edited', '/payments/E-edited']);
  });

  it('ask about a line that an edit has taken out after it was sent', async () => {
    const lines = [{ id: 'kept line' }, { id: 'dropped line' }, { id: 'dear line', total: 5000 }];
    const { id } = await stuck('shortened', { lines }, '/lines');
    await shop.red.api('POST', `cases/${id}/reprocess`, { payload: { id: 'shortened', lines: lines.slice(0, 1) } });
    const page = await openCase(await shop.caseOf('shortened', 'open'));
    await page.locator('.cause-box').getByText('"dropped line"').waitFor();
    await choose(page, 'I have removed it');
    await goneThrough(page);
    for (const line of lines) assert.deepEqual(pathsOf(line.id), ['/lines']);
  });

  it('make a ticked call anew', async () => {
    const page = await openCase(await stuck('deleted', { total: 5000 }));
    await button(page, 'Choose what to send again').click();
    assert.equal(await page.getByRole('checkbox', { name: 'Book payment' }).count(), 0);
    await page.getByRole('checkbox', { name: 'Create order' }).check();
    await button(page, 'Reprocess and send again').click();
    await button(page, 'Open the new case').waitFor();
    assert.deepEqual(pathsOf('deleted'), ['/orders', '/payments/E-deleted', '/orders', '/payments/E-deleted']);
  });

  it('pass questions by among mixed causes, and answer them as a group', async () => {
    const keys = ['first', 'second'];
    for (const key of keys) await stuck(key, { cutOff: true });
    await shop.stuckOrder('refused');
    const page = await open('view=clarification');
    for (const key of [...keys, 'refused']) await page.getByLabel(`Select ${key}`).check();
    await button(page, 'Reprocess').click();
    await page.getByText('2 cases ask about something that may be booked already, and are passed by').waitFor();
    await button(page, 'Reprocess 1 case').click();
    await page.getByText('0 of 1 record went through').waitFor();
    for (const key of keys) assert.deepEqual(pathsOf(key), ['/orders']);

    await button(page, 'By cause').click();
    await button(page, 'Send all again').click();
    await button(page, 'Send 2 again').click();
    await page.getByText('2 of 2 records went through').waitFor();
    for (const key of keys) assert.deepEqual(pathsOf(key), ['/orders', '/orders', `/payments/E-${key}`]);
  });

  it('confirm a whole group, and take the reply that then turns out to be needed', async () => {
    await stuck('third', { cutOff: true });
    const page = await open('view=clarification&by=cause');
    await button(page, 'All arrived').click();
    await button(page, 'Confirm that 1 has arrived').click();
    await page.getByText('Confirmed: 0 of 1 record went through').waitFor();
    await page
      .locator('.bulk')
      .getByRole('button', { name: /^Case C-/ })
      .click();
    await button(page, 'Enter the reply').click();
    await page.getByLabel('The reply to “Create order”').fill('{"id": 12345678901234567890}');
    await button(page, 'Reprocess with this reply').click();
    await goneThrough(page);
    assert.deepEqual(pathsOf('third'), ['/orders', '/payments/12345678901234567890']);
  });
});
