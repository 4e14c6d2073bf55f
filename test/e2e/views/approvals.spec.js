const assert = require('node:assert/strict');
const { until } = require('../../support/wait');
const { Shop, adminAuth } = require('./shop');
const { button, dialog, row, signIn, useBrowser } = require('./visitor');

describe('Steps at the clerk’s screens', () => {
  const visit = useBrowser();
  let shop;
  const bookingsOf = (key) => shop.booked.filter(({ id }) => id === key).length;

  before(async () => {
    shop = await Shop.open({ settings: { adminAuth } });
    const step = { type: 'dispatch-step', z: 'tab' };
    await shop.red.deploy([
      ...shop.flows.map((node) => (node.id === 'orders' ? { ...node, wires: [['stock']] } : node)),
      { ...step, id: 'stock', name: 'Stock', wait: 'signal', signal: 'in stock', wires: [['manager']] },
      { ...step, id: 'manager', name: 'Manager', wait: 'approval', wires: [['book']] },
      { id: 'callback', z: 'tab', type: 'http in', url: '/stock', method: 'post', wires: [['signal']] },
      { id: 'signal', z: 'tab', type: 'dispatch-signal', signal: 'in stock', value: 'id', wires: [[]] },
    ]);
  });
  after(() => shop?.close());

  async function open(search) {
    const page = await visit(`${shop.red.url}/dispatch/?${search}`);
    await signIn(page, 'clerk');
    return page;
  }

  async function awaitingApproval(key, fields) {
    await shop.order(key, fields);
    await shop.red.post('/stock', { id: key });
    const page = await open(`view=clarification&case=${(await shop.caseOf(key, 'open')).id}`);
    return dialog(page, /^Case/);
  }

  async function headingsOf(key, reason) {
    const page = await open(`q=${key}`);
    await row(page, key).getByText(reason).click();
    const events = page.getByRole('list', { name: 'What happened' }).locator('> li > .row:first-child strong');
    await events.first().waitFor();
    return (await events.allInnerTexts()).slice(2);
  }
  const TO_APPROVAL = ['Reached “Stock”', 'Reached “Manager”', 'Approval requested'];

  it('say what a record waits for', async () => {
    await shop.order('patient');
    const headings = await headingsOf('patient', /step “Stock” for the signal “in stock” for “patient”. Time limit/);
    assert.deepEqual(headings, ['Reached “Stock”', 'Waiting']);
  });

  async function endWait(key, action, title) {
    await shop.order(key);
    const page = await visit(`${shop.red.url}/dispatch/?q=${key}`);
    await signIn(page, 'admin');
    await row(page, key).getByText('Time limit').click();
    await button(page, action).click();
    await dialog(page, title).getByLabel('Note').fill('Agreed by phone');
    await button(dialog(page, title), action).click();
    const timeline = page.getByRole('list', { name: 'What happened' });
    await timeline.getByText('Agreed by phone').waitFor();
    return timeline;
  }

  it('cancel a record that waits', async () => {
    const timeline = await endWait('void', 'Cancel record', 'Cancel this record?');
    await timeline.getByText('Cancelled by admin').waitFor();
    assert.equal(await button(timeline.page(), 'Cancel record').count(), 0);
  });

  it('let a record go on without its signal', async () => {
    const timeline = await endWait('hurried', 'Go on now', 'Go on without waiting?');
    await timeline.getByText('Wait ended early by admin').waitFor();
    assert.equal((await shop.caseOf('hurried', 'open')).error.code, 'approval');
  });

  it('approve one order', async () => {
    const detail = await awaitingApproval('wanted');
    await detail.getByText('Stock → Manager').waitFor();
    assert.equal(await button(detail, 'Reprocess').count(), 0);
    await button(detail, 'Approve').click();
    await detail.getByText('Approved by clerk').waitFor();
    const headings = await headingsOf('wanted', 'Approved by clerk.');
    assert.deepEqual(headings, [...TO_APPROVAL, 'Approved', 'Successful', 'Completed']);
    assert.equal(bookingsOf('wanted'), 1);
  });

  it('reject another', async () => {
    const detail = await awaitingApproval('refused');
    await button(detail, 'Reject').click();
    await button(dialog(detail.page(), 'Reject this record?'), 'Reject').click();
    await detail.getByText('Rejected by clerk').waitFor();
    assert.deepEqual(await headingsOf('refused', 'Rejected by clerk.'), [...TO_APPROVAL, 'Rejected']);
    assert.equal(bookingsOf('refused'), 0);
  });

  it('do not call an approved record gone through, and begin it again after it has failed', async () => {
    const detail = await awaitingApproval('unlucky', { problem: 'No such customer' });
    await button(detail, 'Approve').click();
    await detail.getByText('History shows what became of it').waitFor();
    const failed = await shop.caseOf('unlucky', 'open');
    const page = await open(`view=clarification&case=${failed.id}`);
    await button(page, 'Begin again').click();
    await button(dialog(page, 'Begin again?'), 'Begin again').click();
    await page.getByText('has gone on as far as an approval').waitFor();
    await until(async () => (await shop.caseOf('unlucky', 'open')).error.code === 'approval');
  });
});
