const assert = require('node:assert/strict');
const { httpIn, result, route, tab } = require('../../support/flows/flows');
const { NodeRed } = require('../../support/node-red/node-red');
const { button, useBrowser } = require('./visitor');

describe('Execution, while the flows are stopped', () => {
  const visit = useBrowser();
  let red;
  after(() => red?.stop());

  it('shows each route as stopped with the reason, and offers no way to give its work up', async () => {
    const flows = tab(httpIn('/orders', 'Orders'), route('Orders', 'end'), route('Returns', 'end'), result('end'));
    red = await NodeRed.start({ flows });
    await red.api('PUT', 'routes/Orders/automation', { on: false });
    assert.equal((await red.post('/orders', {})).status, 202);
    await red.kill();
    red.options.env = { NODE_RED_ENABLE_SAFE_MODE: 'true' };
    await red.launch('safe mode');

    const page = await visit(`${red.url}/dispatch/?view=execution`);
    for (const name of ['Orders', 'Returns']) {
      const card = page.getByRole('region', { name, exact: true });
      await card.getByText('Stopped', { exact: true }).waitFor();
      await card.getByText('Node-RED is in safe mode').waitFor();
    }
    assert.equal(await page.getByText('deleted or disabled').count(), 0);
    assert.equal(await button(page, 'Close waiting work').count(), 0);
  });
});
