const assert = require('node:assert/strict');
const { ofTeam, openCompany } = require('../../support/flows/company');
const { call, fn, httpIn, node, result, route, tab } = require('../../support/flows/flows');
const { until } = require('../../support/wait');
const { button, dialog, row, signIn, useBrowser } = require('./visitor');

const SOURCE =
  'return { payload: Array.from({ length: flow.get("size") ?? 30 }, (_, n) => ({ id: "A" + n, refuse: n === 0 })) }';
const flows = (url) =>
  tab(
    httpIn('/orders', 'orders'),
    route('orders', 'send', {
      name: 'Orders',
      team: 'sales',
      key: 'id',
      searchFields: [{ name: 'E-mail', field: 'email' }],
    }),
    route('shop', 'send', { name: 'Web shop', team: 'sales', expectEvery: 1 }),
    httpIn('/pay', 'pay'),
    route('pay', 'send', { name: 'Payroll', team: 'hr', key: 'id' }),
    httpIn('/size', 'size'),
    fn('size', 'flow.set("size", msg.payload.size); return msg', 'trigger'),
    node('trigger', 'dispatch-trigger', { name: 'Price list', to: 'source' }),
    fn('source', SOURCE, 'articles'),
    route('articles', 'send', { name: 'Articles', team: 'sales', key: 'id' }),
    call('send', url, 'end'),
    result('end'),
  );

describe('A team’s screens', () => {
  const visit = useBrowser();
  let company;
  const card = (page, name) => page.getByRole('region', { name, exact: true });

  async function open(view) {
    const page = await visit(`${company.red.url}/dispatch/?view=${view}`);
    await signIn(page, 'sam', 'secret');
    return page;
  }
  async function runWith(size) {
    const [id] = (await company.red.post('/size', { size })).body.runs;
    await until(async () => ['completed', 'failed'].includes((await company.red.get(`runs/${id}`)).status));
  }

  before(async () => {
    company = await openCompany({ users: { sam: ofTeam('sales'), kim: ofTeam('sales'), pat: ofTeam('hr') }, flows });
    await company.red.post('/pay', { id: 'Salary', refuse: true });
    for (const id of ['4711', '4712'])
      await company.red.post('/orders', { id, email: 'a@example.org', refuse: id === '4712' });
  });
  after(() => company?.close());

  it('let a clerk take a case, comment on it and pass it on, and show no other team’s', async () => {
    const page = await open('clarification');
    await row(page, '4712').getByText('0 min').waitFor();
    assert.equal(await page.getByText(/Salary|Payroll/).count(), 0);
    await row(page, '4712').click();
    await button(page, 'Take it').click();
    await button(page, 'Add a comment').click();
    await page.getByRole('textbox', { name: 'Comment' }).fill('Asked the <b>customer</b>');
    await button(dialog(page, 'Add a comment'), 'Save').click();
    await page.getByText('Asked the <b>customer</b>').waitFor();
    await button(page, 'Assign…').click();
    const choice = dialog(page, 'Assign this case').getByRole('combobox');
    await choice.selectOption('kim');
    assert.deepEqual(await choice.locator('option').allInnerTexts(), ['admin', 'kim', 'sam']);
    await button(dialog(page, 'Assign this case'), 'Assign').click();
    await page.getByText('Assigned to kim').waitFor();
    await page.keyboard.press('Escape');
    await row(page, '4712').getByText('Owner: kim').waitFor();
    await page.getByLabel('Only mine').check();
    await row(page, '4712').waitFor({ state: 'detached' });
  });

  it('erase after a preview, name what has not ended, and leave a trace', async () => {
    const page = await open('history&q=a@example.org');
    await page.getByText('Erasure of personal data').click();
    await button(page, 'Erase records…').click();
    await button(page, 'Preview').click();
    await page.getByText(/This will be erased:\s*1 History entry, 0 cases/).waitFor();
    await page.getByText(/1 History entry stays.*Case C-\d+\s*Orders/).waitFor();
    await page.getByRole('list', { name: 'Records that will be erased' }).getByText('a@example.org').waitFor();
    await button(page, 'Erase for good').click();
    await button(page, 'Done').click();
    await page
      .getByRole('list', { name: 'Latest erasures' })
      .getByText(/by sam/)
      .waitFor();
    await row(page, '4711').waitFor({ state: 'detached' });
  });

  it('say that a case has gone to another team, and offer no link to it', async () => {
    const { red, as } = company;
    await red.post('/orders', { id: 'astray', refuse: true });
    const { id } = await until(async () => (await red.get('cases?status=open&key=astray')).items[0]);
    await as('admin', 'POST', `cases/${id}/reprocess`, { route: 'pay' });
    await until(async () => (await red.get(`cases/${id}`)).next);
    const page = await open(`clarification&case=${id}`);
    await page.getByText('The record has become a new case with another team.').waitFor();
    assert.equal(await button(page, /new case/i).count(), 0);
  });

  it('show a silent sender, and whether a route is in step with its source', async () => {
    for (const size of [30, 29, 2]) await runWith(size);
    const page = await open('execution');
    await card(page, 'Web shop')
      .getByText(/No message has come since/)
      .waitFor();
    const figures = /Not in step\s*28 delivered\s*0 waiting\s*1 in Clarification\s*0 closed\s*1 vanished/;
    await card(page, 'Articles').getByText(figures).waitFor();
    await page
      .getByRole('group', { name: 'Run #2' })
      .getByText(/Incomplete.*1 still in Clarification.*has vanished from the source:\s*A29/)
      .waitFor();
    await page.getByRole('group', { name: 'Run #3' }).getByRole('button', { name: /^Case/ }).click();
    await button(page, 'Accept the loss').waitFor();
    await button(page, 'Accept the loss').click();
    await button(dialog(page, /really gone/), 'Accept the loss').click();
    await page.getByText('A later full run has settled this.').waitFor();
    assert.equal((await company.red.get('routes/articles/vanished')).items.length, 28);
  });
});
