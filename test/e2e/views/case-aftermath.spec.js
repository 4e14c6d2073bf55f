// What the screens say once a person has decided.
const assert = require('node:assert/strict');
const { until } = require('../../support/wait');
const { Shop, adminAuth } = require('./shop');
const { button, dialog, row, signIn, useBrowser } = require('./visitor');

describe('After a clerk’s decision', () => {
  const visit = useBrowser();
  let shop;
  const post = async (path, body = {}) => assert.ok((await shop.red.api('POST', path, body)).status < 300, path);

  before(async () => (shop = await Shop.open({ settings: { adminAuth } })));
  after(() => shop?.close());

  async function open(search) {
    const page = await visit(`${shop.red.url}/dispatch/?${search}`);
    await signIn(page, 'clerk');
    return page;
  }

  it('a closed case says that its record has been resent', async () => {
    const { id, operation } = await shop.stuckOrder('closed');
    await post(`cases/${id}/close`);
    const page = await open(`view=clarification&case=${id}`);
    await page.getByText('It can be resent from History.').waitFor();
    await post(`operations/${operation}/resend`);
    await page.getByText('its record has since been sent again').waitFor();
    await page.getByText('Sent again by admin').waitFor();
  });

  it('a deferred case warns of overwriting, also after Reprocess has failed or succeeded', async () => {
    const { id } = await shop.stuckOrder('deferred');
    await shop.order('deferred');
    await post(`cases/${id}/defer`);
    const page = await open(`view=clarification&case=${id}`);
    await page.getByText('It may overwrite what they have booked.').waitFor();
    await button(page, 'Reprocess').click();
    await button(page, 'Open the new case').click();
    await page.getByText('If this one is sent, it may overwrite').waitFor();
    const next = await shop.caseOf('deferred', 'open');
    await post(`cases/${next.id}/reprocess`, { payload: { type: 'order', id: 'deferred' } });
    await page.getByText('The record has gone through.').waitFor();
    await page.getByText('goes to the target after later ones').waitFor();
  });

  it('“By cause” with “Only mine” counts and closes only mine', async () => {
    const problem = 'The warehouse is closed';
    await shop.stuckOrder('theirs', { problem });
    const mine = await shop.stuckOrder('mine', { problem });
    await post(`cases/${mine.id}/assign`, { to: 'clerk' });
    const page = await open('view=clarification');
    await page.getByLabel('Only mine').check();
    await button(page, 'By cause').click();
    await button(page, 'Close all').click();
    await button(page, 'Close 1 case').click();
    await page.getByText('1 of 1 case closed.').first().waitFor();
    const { items } = await shop.red.get('cases?status=open&cause=warehouse');
    assert.equal(items.length, 1);
    assert.notEqual(items[0].id, mine.id);
  });

  it('History says Rejected and Cancelled, and a case has a number of its own kind', async () => {
    await shop.red.deploy([
      ...shop.flows.map((node) => (node.id === 'orders' ? { ...node, wires: [['manager']] } : node)),
      { id: 'manager', z: 'tab', type: 'dispatch-step', wait: 'approval', wires: [['book']] },
    ]);
    await shop.order('refused');
    const { id, operation } = await shop.caseOf('refused', 'open');
    await shop.order('refused');
    const [behind] = await until(async () => {
      const { items } = await shop.red.get('operations?view=records&key=refused&status=queued');
      return items.length > 0 && items;
    });
    await post(`operations/${behind.id}/cancel`);
    const cases = await open(`view=clarification&q=C-${id}`);
    await row(cases, 'refused').getByText(`C-${id}`).click();
    await button(dialog(cases, `Case C-${id}`), new RegExp(` #${operation}$`)).waitFor();
    await post(`cases/${id}/close`);
    const history = await open('q=refused');
    await row(history, 'Rejected by admin').waitFor();
    assert.deepEqual(await history.locator('td.state').allInnerTexts(), ['Cancelled', 'Rejected']);
  });
});
