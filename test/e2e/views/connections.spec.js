const assert = require('node:assert/strict');
const { numbered } = require('../../support/flows/connection-flows');
const { httpIn, node, route, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { startTarget } = require('../../support/servers/target');
const { button, dialog, useBrowser } = require('./visitor');

describe('Connections under Execution', () => {
  const visit = useBrowser();
  let red, erp;
  before(async () => {
    erp = await startTarget();
    const connection = { type: 'dispatch-connection', url: erp.url };
    red = await NodeRed.start();
    await red.deploy(
      tab(
        httpIn('/in', 'Orders'),
        route('Orders', 'post', { each: '$[*]' }),
        node('post', 'dispatch-call', { connection: 'erp', path: '/orders' }),
        { ...connection, id: 'erp', name: 'ERP', rate: 50, auth: 'bearer', credentials: { secret: 'sesame' } },
        { ...connection, id: 'shop', name: '<b>Shop</b>' },
      ),
    );
  });
  after(async () => {
    await red?.stop();
    erp?.close();
  });

  it('shows a refused sign-in with its backlog, and pauses and resumes', async () => {
    erp.answer = () => 401;
    await red.post('/in', numbered(12));
    const page = await visit(`${red.url}/dispatch/?view=execution`);
    const card = page.getByRole('region', { name: 'Connection ERP' });
    await card.getByText(/The sign-in has been refused since/).waitFor();
    await page
      .getByRole('region', { name: 'Orders' })
      .getByText(/1[12] records wait for ERP/)
      .waitFor();
    await page.getByRole('region', { name: 'Connection <b>Shop</b>' }).getByText('Not called yet').waitFor();

    await button(card, 'Pause').click();
    await dialog(page, 'Pause ERP')
      .getByLabel(/^Until/)
      .fill('2099-01-01T06:00');
    await button(dialog(page, 'Pause ERP'), 'Pause').click();
    await card.getByText(/Nothing is sent until/).waitFor();
    assert.equal(
      new Date((await red.get('connections')).items.find(({ id }) => id === 'erp').until).getFullYear(),
      2099,
    );
    erp.answer = () => 200;
    await button(card, 'Resume').click();
    await card.getByText('Answers', { exact: true }).waitFor();
    await page.getByRole('region', { name: 'Orders' }).getByText('12', { exact: true }).waitFor();
  });
});
