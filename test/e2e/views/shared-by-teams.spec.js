const assert = require('node:assert/strict');
const { ofTeam, openCompany } = require('../../support/flows/company');
const { call, dispatch, gather, httpIn, result, route, rule, tab } = require('../../support/flows/flows');
const { until } = require('../../support/wait');
const { button, row, signIn, useBrowser } = require('./visitor');

const flows = (url) =>
  tab(
    httpIn('/in', 'door'),
    dispatch('door', [rule('order', 'type', 'order'), rule('pay', 'type', 'pay')], [['orders'], ['pay']]),
    route('orders', 'join', { name: 'Orders', team: 'sales', key: 'id' }),
    route('pay', 'join', { name: 'Payroll', team: 'hr', key: 'id' }),
    gather('join', 2, 'archive'),
    route('archive', 'send', { name: 'Archive', team: 'sales' }),
    call('send', url, 'end'),
    result('end'),
  );

describe('The screens of a team that shares a dispatch and a Join', () => {
  const visit = useBrowser();
  let company;
  before(async () => {
    company = await openCompany({ users: { sam: ofTeam('sales') }, flows });
    company.target.answer = (body) => ({ status: 422, body });
    await company.red.post('/in', { type: 'pay', id: 'Salary' });
    await company.red.post('/in', { type: 'order', id: '4711' });
    await until(async () => (await company.red.get('cases')).items.length > 0);
  });
  after(() => company.close());

  it('say what they leave out, and offer no edit of it', async () => {
    const page = await visit(`${company.red.url}/dispatch/?view=history`);
    await signIn(page, 'sam', 'secret');
    await row(page, '4711').click();
    await page.getByText("came through a dispatch or route that is not your team's").waitFor();
    await page.goto(`${company.red.url}/dispatch/?view=clarification`);
    await row(page, 'Archive').click();
    await page.getByText('This record holds data of another team').waitFor();
    assert.equal(await button(page, /^Edit/).count(), 0);
    assert.doesNotMatch(await page.content(), /Salary/);
  });
});
