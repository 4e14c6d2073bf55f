const assert = require('node:assert/strict');
const { until } = require('../../support/wait');
const { Shop, dashboard } = require('./shop');
const { button, dialog, openSidebar, row, useBrowser } = require('./visitor');

const customers = (...ids) => ids.map((id) => ({ id, changedAt: '2024-05-01T10:00:00.000Z' }));

describe('Execution', () => {
  const visit = useBrowser();
  let shop;
  const open = () => visit(`${shop.red.url}/dispatch/?view=execution`);
  const card = (page, name) => page.getByRole('region', { name, exact: true });
  const routeOf = async (id) => (await shop.red.get('routes')).items.find((route) => route.id === id);

  async function startRun(within, type = 'Full') {
    await button(card(within, 'Customers'), 'Start run').click();
    await within.getByRole('radio', { name: type }).check();
    await button(dialog(within), 'Start run').click();
    return dialog(within, /^Run #\d+/);
  }

  before(async () => (shop = await Shop.open({ flows: dashboard({ runs: ['execution'] }) })));
  afterEach(() => (shop.refusal = (record) => record.problem));
  after(() => shop?.close());

  it('starts a run, follows it into History, and clears its one failed record', async () => {
    shop.customers = customers('C1', 'C2', 'C3');
    shop.refusal = ({ id }) => id === 'C2' && 'The postcode is missing';
    await shop.order('unrelated');
    const page = await open();
    await card(page, 'Customers')
      .getByText(/At 03:00.*Europe\/Berlin/)
      .waitFor();
    assert.equal(await button(card(page, 'Orders'), 'Start run').count(), 0);

    const started = await startRun(page);
    await started.getByText(/3 records\s*2 completed\s*1 in Clarification/).waitFor();
    const [{ id }] = (await shop.red.get('runs')).items;
    await started.getByRole('heading', { name: `Run #${id}`, exact: true }).waitFor();
    await button(started, 'Open in History').click();
    await page.waitForURL(new RegExp(`view=history&run=${id}$`));
    await row(page, 'In Clarification').click();
    assert.equal(await page.locator('tbody tr').count(), 3);

    shop.refusal = () => undefined;
    await button(page, 'Open the case').click();
    await button(page, 'Reprocess').click();
    await page.getByText('The record has gone through').waitFor();
    assert.equal(shop.booked.filter((record) => record.id === 'C2').length, 1);
    assert.equal((await shop.red.get('summary')).openCases, 0);
  });

  it('accounts for unchanged records, and sends them when asked to', async () => {
    shop.customers = customers('U1', 'U2');
    const page = await open();
    for (const outcome of ['2 completed', '2 unchanged']) {
      await (await startRun(page)).getByText(outcome).waitFor();
      await button(page, 'Done').click();
    }
    await button(page, 'Start run').click();
    await page.getByLabel('Also send unchanged records').check();
    await button(dialog(page), 'Start run').click();
    await dialog(page).getByText('2 completed').waitFor();
    assert.equal(shop.booked.filter(({ id }) => id === 'U1').length, 2);
  });

  it('transfers pasted keys while automation is off, and names the one that is missing', async () => {
    shop.customers = customers('007', '008', '009');
    const page = await open();
    const automation = card(page, 'Customers').getByRole('switch');
    await automation.click();
    await card(page, 'Customers').getByText('Paused.').waitFor();
    await button(page, 'Transfer individually').click();
    await page.getByLabel('Business keys').fill('007\r\n 009;0404,\n');
    await button(page, 'Transfer 3 records').click();
    await dialog(page).getByText('2 completed').waitFor();
    await dialog(page)
      .getByText(/did not return this key:\s*0404/)
      .waitFor();
    assert.deepEqual(
      shop.booked
        .slice(-2)
        .map(({ id }) => id)
        .sort(),
      ['007', '009'],
    );
    await button(page, 'Done').click();
    await automation.click();
    await until(async () => (await routeOf('customers')).automation);
  });

  it('sets the cursor back, but not forward', async () => {
    shop.customers = customers('K1');
    const page = await open();
    await (await startRun(page, 'Incremental')).getByText('1 completed').waitFor();
    await button(page, 'Done').click();
    await button(page, 'Set back').click();
    await page.getByRole('textbox', { name: 'Cursor' }).fill('2025-01-01T00:00:00.000Z');
    await button(dialog(page), 'Set back').click();
    await dialog(page).getByRole('alert').waitFor();
    await page.getByRole('textbox', { name: 'Cursor' }).fill('2023-01-01T00:00:00.000Z');
    await button(dialog(page), 'Set back').click();
    await card(page, 'Customers').getByText('2023-01-01T00:00:00.000Z').waitFor();
  });

  it('shows each trigger’s cursor, and sets back or clears one alone', async () => {
    const branch = { ...shop.flows.find(({ id }) => id === 'nightly'), id: 'branch', name: 'Branch office' };
    await shop.red.deploy([...shop.flows, branch]);
    try {
      shop.customers = customers('K1');
      for (const [index, trigger] of ['nightly', 'branch'].entries()) {
        await until(
          async () =>
            (await shop.red.api('POST', 'routes/customers/runs', { type: 'incremental', trigger })).status < 300,
        );
        await until(async () => (await routeOf('customers')).cursors[index].value === '2024-05-01T10:00:00.000Z');
      }
      const page = await open();
      const cursor = (name) => card(page, 'Customers').getByRole('group', { name });
      await button(cursor('Branch office'), 'Set back').click();
      await dialog(page, /Customers · Branch office/)
        .getByRole('textbox')
        .fill('2022-01-01T00:00:00.000Z');
      await button(dialog(page), 'Set back').click();
      await cursor('Branch office').getByText('2022-01-01T00:00:00.000Z').waitFor();
      await button(cursor('nightly'), 'Set back').click();
      await dialog(page).getByRole('checkbox').check();
      await button(dialog(page), 'Set back').click();
      await cursor('nightly').getByRole('button').waitFor({ state: 'detached' });
      const { cursors } = await routeOf('customers');
      assert.deepEqual(
        cursors.map(({ value }) => value),
        [null, '2022-01-01T00:00:00.000Z'],
      );
    } finally {
      await shop.red.deploy(shop.flows);
    }
  });

  it('lets a clerk accept that a new source is empty', async () => {
    const copy = (of, id, to) => ({ ...shop.flows.find((node) => node.id === of), id, name: id, wires: [[to]] });
    const archive = [
      copy('nightly', 'weekly', 'read'),
      copy('crm', 'read', 'archive'),
      copy('customers', 'archive', 'end'),
    ];
    await shop.red.deploy([...shop.flows, ...archive]);
    try {
      shop.customers = [];
      const { body } = await shop.red.api('POST', 'routes/archive/runs', { type: 'full' });
      const id = await until(async () => (await shop.red.get(`runs/${body.id}`)).case);
      const page = await visit(`${shop.red.url}/dispatch/?view=clarification&case=${id}`);
      await button(page, 'Accept as empty').click();
      await button(dialog(page, 'Is this source really empty?'), 'Accept as empty').click();
      await page.getByText('A later full run has settled this.').waitFor();
      assert.equal((await shop.red.get(`cases/${id}`)).status, 'resolved');
    } finally {
      await shop.red.deploy(shop.flows);
    }
  });

  it('cancels a run', async () => {
    shop.customers = customers(...Array.from({ length: 40 }, (_, index) => `X${index}`));
    const answer = Promise.withResolvers();
    const underWay = [];
    shop.refusal = ({ id }) => underWay.push(id) && answer.promise;
    const page = await open();
    const started = await startRun(page);
    await started.getByText('40 waiting').waitFor();
    await until(() => underWay.length === 10, 'as many calls as the route’s concurrency allows');
    await button(started, 'Cancel run').click();
    await button(dialog(page, /^Cancel run/), 'Cancel run').click();
    await started.getByText('Cancelled', { exact: true }).waitFor();
    answer.resolve();
    await until(async () => (await routeOf('customers')).backlog === 0);
    const booked = shop.booked.map(({ id }) => id).filter((id) => id.startsWith('X'));
    assert.equal(booked.length, 10);
    assert.deepEqual(new Set(booked), new Set(underWay));
  });

  it('leads from a run to History in the sidebar and in the widget', async () => {
    const hosts = {
      sidebar: async () => {
        const sidebar = await openSidebar(await visit(shop.red.url));
        await button(sidebar, 'Execution').click();
        return sidebar;
      },
      widget: () => visit(`${shop.red.url}/dashboard/runs`),
    };
    for (const [name, show] of Object.entries(hosts)) {
      shop.customers = customers(name);
      const within = await show();
      await button(await startRun(within), 'Open in History').click();
      await row(within, name).getByText('Completed').waitFor();
    }
  });

  it('says that a target is down, and no more once it answers', async () => {
    shop.refusal = () => 503;
    for (let index = 0; index < 25; index++) await shop.order(`down-${index}`);
    const page = await open();
    const notice = card(page, 'Orders').getByRole('status');
    await notice.getByText(/^The target has been down since \d/).waitFor();
    assert.match(await notice.innerText(), /Work is held[^]*503/);
    assert.equal(await card(page, 'Returns').getByRole('status').count(), 0);
    shop.refusal = () => undefined;
    await notice.waitFor({ state: 'detached' });
    await until(async () => (await routeOf('orders')).backlog === 0);
  });

  it('closes the waiting work of a deleted route, which stays in History as Failed', async () => {
    await shop.red.api('PUT', 'routes/returns/automation', { on: false });
    for (const id of ['given-up-1', 'given-up-2']) await shop.order(id, { type: 'return' });
    await shop.red.deploy(shop.flows.filter(({ id }) => id !== 'returns'));
    const page = await open();
    await button(card(page, 'Returns'), 'Close waiting work').click();
    await dialog(page).getByText('2 waiting records will not be processed').waitFor();
    await button(dialog(page), 'Close waiting work').click();
    await page.getByText('2 records were closed.').waitFor();
    await card(page, 'Returns').waitFor({ state: 'detached' });
    const { items } = await shop.red.get('operations?route=returns');
    assert.deepEqual(
      items.map(({ key, status, reason, attempts }) => [key, status, reason, attempts]),
      ['given-up-2', 'given-up-1'].map((key) => [key, 'failed', 'closed', 0]),
    );
    await shop.red.deploy(shop.flows);
  });

  it('offers to send the work of a deleted route elsewhere', async () => {
    await shop.red.api('PUT', 'routes/returns/automation', { on: false });
    await shop.order('left-behind', { type: 'return' });
    await shop.red.deploy(shop.flows.filter(({ id }) => id !== 'returns'));
    const page = await open();
    await card(page, 'Returns').getByText('Gone', { exact: true }).waitFor();
    await button(page, 'Send to another route').click();
    await dialog(page).getByRole('combobox').selectOption('Orders');
    await button(page, 'Send').click();
    await page.getByText('1 record was sent to the other route.').waitFor();
    await until(() => shop.booked.some(({ id }) => id === 'left-behind'));
  });
});
